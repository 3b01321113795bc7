title: A Poisson rate under a lognormal prior
data:
  x: ~ poisson(4, size=6)
model:
  parameters: {r: {min: 0}}
  likelihood: x_i ~ poisson(r)
  prior: r ~ lognormal(0.5, 0.4)
text: The data are {{ x }}.
parts:
  mean: {ask: posterior_mean}
  interval: {ask: credible_interval}
  evidence: {ask: marginal_likelihood}
