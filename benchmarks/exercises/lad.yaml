title: Least absolute deviations
data:
  x: ~ uniform(0, 10, size=21, decimals=2)
  y: ~ laplace(2 + 0.7*x_i, 1, decimals=2)
model:
  parameters: {a: {}, b: {}, s: {min: 0}}
  likelihood: y_i ~ laplace(a + b*x_i, s)
files: {lad.csv: [x, y]}
text: Fit a line with Laplace errors.
parts:
  a: {ask: estimate, of: a}
  b: {ask: estimate, of: b}
  s: {ask: estimate, of: s}
