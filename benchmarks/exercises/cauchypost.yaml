title: Cauchy location (Gelman 2.11)
data:
  x: ~ cauchy(3, 1, size=5, decimals=1)
model:
  parameters: {theta: {}}
  likelihood: x_i ~ cauchy(theta, 1)
  prior: theta ~ normal(0, 5)
text: The readings are {{ x }}.
parts:
  mean: {ask: posterior_mean}
  ci: {ask: credible_interval}
  prob: {prompt: 'Find the posterior probability that $\theta > 3$.', answer: posterior_mean(theta > 3)}
  mode: {ask: estimate, method: map}
