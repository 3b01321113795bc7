title: Ticks on sheep
data:
  x: ~ negative_binomial(2, 0.25, size=82)
files: {ticks.csv: [x]}
model:
  parameters: {r: {min: 0}, p: {min: 0, max: 1}}
  likelihood: x_i ~ negative_binomial(r, p)
text: The file has the ticks on 82 sheep.
parts:
  momf: {ask: estimator, method: moments, of: p}
  mle: {ask: estimate}
  se: {ask: standard_error}
  aic: {ask: aic}
