title: The end of a uniform
data:
  top: ~ uniform(5, 20)
  x: ~ uniform(0, top, size=8, decimals=2)
model:
  parameters: {theta: {min: 0}}
  likelihood: x_i ~ uniform(0, theta)
  prior: theta ~ pareto(2, 3)
text: The sample is {{ x }}.
parts:
  mle: {ask: estimator}
  bias: {ask: bias}
  mse: {ask: mse}
  var: {ask: variance, method: moments}
  post: {ask: posterior_distribution}
