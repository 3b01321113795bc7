title: A mixture of two normals
data:
  kind: ~ bernoulli(0.4, size=20)
  x: ~ normal(1 + 4*kind_i, 1, decimals=1)
model:
  parameters: {w: {min: 0, max: 1}, a: {}, b: {min: a}}
  likelihood: x_i ~ mixture([w, 1 - w], [normal(a, 1), normal(b, 1)])
text: The data are {{ x }}.
parts:
  weight: {ask: estimate, of: w}
  lower: {ask: estimate, of: a}
  upper: {ask: estimate, of: b}
