title: Horse kicks
data:
  m: ~ uniform(0.6, 2)
  x: ~ poisson(m, size=200)
files: {kicks.csv: [x]}
model:
  parameters: {lambda: {min: 0}}
  likelihood: x_i ~ poisson(lambda)
text: The file has deaths by horse kick for 200 corps-years.
parts:
  ll: {ask: log_likelihood}
  eq: {ask: equation}
  derive: {ask: estimator, working: true, points: 3}
  crlb: {ask: cramer_rao, of: exp(-lambda)}
  ci: {ask: confidence_interval, of: exp(-lambda)}
