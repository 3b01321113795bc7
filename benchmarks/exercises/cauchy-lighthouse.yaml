title: The lighthouse
data:
  m: ~ uniform(-2, 4)
  x: ~ cauchy(m, 1, size=7, decimals=2)
model:
  parameters: {theta: {}}
  likelihood: x_i ~ cauchy(theta, 1)
  prior: theta ~ normal(0, 10)
text: Flashes are seen at {{ x }}.
parts:
  score: {ask: derivative}
  mle: {ask: estimate}
  info: {ask: fisher_information}
  mean: {ask: posterior_mean}
  ci: {ask: credible_interval}
