title: A line with Laplace errors
data:
  x: [1, 2, 3.5, 4, 6, 7.5, 9]
  y: ~ laplace(2 + 0.8*x_i, 1, decimals=2)
model:
  parameters: {a: {}, b: {}}
  likelihood: y_i ~ laplace(a + b*x_i, 1)
text: The inputs {{ x }} gave {{ y }}.
parts:
  intercept: {ask: estimate, of: a}
  slope: {ask: estimate, of: b}
