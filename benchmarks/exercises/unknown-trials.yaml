title: A binomial with an unknown number of trials
data:
  x: ~ binomial(30, 0.4, size=5)
model:
  parameters: {n: {min: 1, integer: true}}
  likelihood: x_i ~ binomial(n, 0.4)
text: The data are {{ x }}.
parts:
  trials: {ask: estimate}
