title: Midge wings
data:
  x: ~ normal(1.8, 0.13, size=9, decimals=2)
model:
  parameters: {mu: {}, sigma: {min: 0}}
  likelihood: x_i ~ normal(mu, sigma)
  prior: ["mu ~ normal(1.9, 0.5)", "sigma ~ cauchy(0, 1)"]
text: The wing lengths are {{ x }}.
parts:
  post: {ask: posterior}
  mean: {ask: posterior_mean}
  ci: {ask: credible_interval, of: mu}
  prob: {prompt: Find the posterior probability that $\mu > 1.8$., answer: posterior_mean(mu > 1.8)}
