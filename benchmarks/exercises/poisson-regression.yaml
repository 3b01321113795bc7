title: Insurance claims
data:
  x: ~ uniform(0, 3, size=120, decimals=2)
  n: ~ integers(1, 9, size=120)
  y: ~ poisson(n_i*exp(-0.8 + 0.4*x_i))
files: {claims.csv: [x, n, y]}
model:
  parameters: {a: {}, b: {}}
  likelihood: y_i ~ poisson(n_i*exp(a + b*x_i))
text: The file has a risk score x, exposure n and claims y.
parts:
  eq: {ask: equation, of: b}
  info: {ask: fisher_information}
  mle: {ask: estimate}
  ci: {ask: confidence_interval, of: b, by: profile}
