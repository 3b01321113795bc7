title: Two kinds of driver
data:
  z: ~ bernoulli(0.4, size=120)
  x: ~ poisson(1.5 + 4.5*z_i)
model:
  parameters: {w: {min: 0, max: 1}, a: {min: 0}, b: {min: a}}
  likelihood: x_i ~ mixture([w, 1 - w], [poisson(a), poisson(b)])
files: {poismix.csv: [x]}
text: Claims of 120 drivers are in the file.
parts:
  w: {ask: estimate, of: w}
  b: {ask: estimate, of: b}
  se: {ask: standard_error, of: b}
