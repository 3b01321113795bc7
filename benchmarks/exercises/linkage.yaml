title: Genetic linkage
data:
  t0: ~ uniform(0.3, 0.7)
  c: ~ multinomial([1/2 + t0/4, (1 - t0)/4, (1 - t0)/4, t0/4], size=197)
model:
  parameters: {theta: {min: 0, max: 1}}
  likelihood: c ~ multinomial([1/2 + theta/4, (1 - theta)/4, (1 - theta)/4, theta/4])
  prior: theta ~ beta(1, 1)
text: The counts are {{ c }}.
parts:
  eq: {ask: equation}
  mle: {ask: estimate}
  se: {ask: standard_error}
  mean: {ask: posterior_mean}
  var: {ask: posterior_variance}
