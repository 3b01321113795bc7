title: Counts with extra zeros
data:
  present: ~ bernoulli(0.6, size=25)
  count: ~ poisson(3, size=25)
  x: present_i*count_i
model:
  parameters: {p: {min: 0, max: 1}, r: {min: 0}}
  likelihood: if(x_i = 0, 1 - p, 0) + p*exp(-r)*r^x_i/x_i!
text: The data are {{ x }}.
parts:
  share: {ask: estimate, of: p}
  rate: {ask: estimate, of: r}
  bic: {ask: bic}
