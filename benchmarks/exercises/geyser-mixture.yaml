title: Old Faithful
data:
  z: ~ bernoulli(0.62, size=150)
  x: ~ normal(54 + 26*z_i, 6, decimals=0)
files: {geyser.csv: [x]}
model:
  parameters: {w: {min: 0, max: 1}, a: {}, b: {min: a}, s: {min: 0}}
  likelihood: x_i ~ mixture([w, 1 - w], [normal(a, s), normal(b, s)])
text: The file has 150 waiting times.
parts:
  step: {ask: em_step, at: {w: 0.5, a: 50, b: 75, s: 10}, steps: 1}
  mle: {ask: estimate}
  bic: {ask: bic}
