title: The centre and spread of a Laplace sample
data:
  x: ~ laplace(10, 2, size=9, decimals=1)
model:
  parameters: {m: {}, b: {min: 0}}
  likelihood: x_i ~ laplace(m, b)
text: The data are {{ x }}.
parts:
  centre: {ask: estimate, of: m}
  spread: {ask: estimate, of: b}
