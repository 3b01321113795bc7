title: The shape and rate of a gamma sample
data:
  x: ~ gamma(3, 0.5, size=12, decimals=2)
model:
  parameters: {a: {min: 0}, b: {min: 0}}
  likelihood: x_i ~ gamma(a, b)
text: The data are {{ x }}.
parts:
  moments: {ask: estimate, method: moments, of: a}
  shape: {ask: estimate, of: a}
  interval: {ask: confidence_interval, of: a, by: profile}
  aic: {ask: aic}
