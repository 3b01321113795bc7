title: Midge wings (Hoff 6)
data:
  x: ~ normal(1.8, 0.13, size=9, decimals=2)
model:
  parameters: {mu: {}, v: {min: 0}}
  likelihood: x_i ~ normal(mu, variance=v)
  prior: ["mu ~ normal(1.9, 0.95)", "v ~ inverse_gamma(0.5, 0.005)"]
text: The wing lengths are {{ x }}.
parts:
  mean: {ask: posterior_mean, of: mu}
  ci: {ask: credible_interval, of: mu}
  sd: {ask: credible_interval, of: sqrt(v)}
  prob: {prompt: 'Find the posterior probability that $\mu > 1.8$.', answer: posterior_mean(mu > 1.8)}
