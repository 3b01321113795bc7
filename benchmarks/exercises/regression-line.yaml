title: A straight line
data:
  x: ~ uniform(0, 10, size=500, decimals=2)
  y: ~ normal(2 + 0.8*x_i, 3, decimals=2)
files: {line.csv: [x, y]}
model:
  parameters: {a: {}, b: {}, sigma: {min: 0}}
  likelihood: y_i ~ normal(a + b*x_i, sigma)
text: The file has 500 pairs.
parts:
  derive: {ask: estimator, of: b, working: true}
  mle: {ask: estimate}
  var: {ask: variance, of: b}
  ci: {ask: confidence_interval, of: a + 5*b}
