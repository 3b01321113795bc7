title: Muon decay
data:
  u: ~ uniform(0, 1, size=50, decimals=4)
  x: round((-1 + sqrt(1 - 0.5*(2 - 0.5 - 4*u_i)))/0.5, 3)
files: {muons.csv: [x]}
model:
  parameters: {alpha: {min: -1, max: 1}}
  likelihood: (1 + alpha*x_i)/2
text: The cosines, between -1 and 1, are in the file.
parts:
  mom: {ask: estimator, method: moments}
  var: {ask: variance, method: moments}
  mle: {ask: estimate}
  crlb: {ask: cramer_rao, at: {alpha: 0.5}}
  se: {ask: standard_error}
