title: Double exponential errors
data:
  x: ~ laplace(10, 2, size=15, decimals=2)
model:
  parameters: {mu: {}, b: {min: 0}}
  likelihood: x_i ~ laplace(mu, b)
text: The readings are {{ x }}.
parts:
  ll: {ask: log_likelihood}
  loc: {ask: estimator, of: mu}
  mle: {ask: estimate}
  var: {ask: variance, estimator: median(x), at: {mu: 10, b: 2}}
  lr: {ask: likelihood_ratio, hypothesis: {mu: 9}}
