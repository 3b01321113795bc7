title: Gamma by moments and likelihood (Rice 8.4)
data:
  x: ~ gamma(1.8, 2, size=200, decimals=3)
model:
  parameters: {alpha: {min: 0}, lambda: {min: 0}}
  likelihood: x_i ~ gamma(alpha, lambda)
files: {gammafit.csv: [x]}
text: Rainfall of 200 storms.
parts:
  mom: {ask: estimator, method: moments, of: alpha}
  fit: {ask: estimate}
  info: {ask: fisher_information}
  se: {ask: standard_error, of: alpha}
