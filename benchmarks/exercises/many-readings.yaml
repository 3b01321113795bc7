title: Two thousand readings near a million
data:
  x: ~ normal(1000000, 5, size=2000, decimals=1)
model:
  parameters: {mu: {}}
  likelihood: x_i ~ normal(mu, 5)
  prior: mu ~ normal(999990, 10)
text: The data are {{ x }}.
parts:
  mean: {ask: posterior_mean}
  variance: {ask: posterior_variance}
