title: Speed of light
data:
  x: ~ normal(26, 5, size=20, decimals=1)
model:
  parameters: {mu: {}, v: {min: 0}}
  likelihood: x_i ~ normal(mu, variance=v)
  prior: ["mu ~ normal(20, variance=v/2)", "v ~ inverse_gamma(3, 40)"]
text: The readings are {{ x }}.
parts:
  mu: {ask: posterior_distribution, of: mu}
  v: {ask: posterior_distribution, of: v}
  var: {ask: posterior_variance, of: mu}
  pred: {ask: predictive, of: 30}
  evidence: {ask: marginal_likelihood}
