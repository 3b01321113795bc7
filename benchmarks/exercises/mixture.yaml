title: Geyser eruptions
data:
  z: ~ bernoulli(0.6, size=60)
  x: ~ normal(2.2 + 2*z_i, 0.5, decimals=2)
model:
  parameters: {w: {min: 0, max: 1}, a: {}, b: {min: a}, s: {min: 0}}
  likelihood: x_i ~ mixture([w, 1 - w], [normal(a, s), normal(b, s)])
files: {mixture.csv: [x]}
text: The durations of 60 eruptions are in the file.
parts:
  w: {ask: estimate, of: w}
  a: {ask: estimate, of: a}
  b: {ask: estimate, of: b}
  aic: {ask: aic}
