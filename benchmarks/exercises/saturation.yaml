title: A curve that levels off
data:
  x: [0.5, 1, 2, 4, 8, 16]
  y: ~ normal(10*x_i/(2 + x_i), 0.4, decimals=2)
model:
  parameters: {v: {min: 0}, k: {min: 0}, s: {min: 0}}
  likelihood: y_i ~ normal(v*x_i/(k + x_i), s)
text: The inputs {{ x }} gave {{ y }}.
parts:
  top: {ask: estimate, of: v}
  half: {ask: estimate, of: k}
  error: {ask: standard_error, of: k}
