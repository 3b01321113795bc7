title: A normal mean under a Laplace prior
data:
  x: ~ normal(1.5, 2, size=8, decimals=1)
model:
  parameters: {mu: {}}
  likelihood: x_i ~ normal(mu, 2)
  prior: mu ~ laplace(0, 1)
text: The data are {{ x }}.
parts:
  mode: {ask: estimate, method: map}
  mean: {ask: posterior_mean}
  interval: {ask: credible_interval}
