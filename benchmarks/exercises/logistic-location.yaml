title: Logistic, chi-squared and F samples
data:
  x: ~ logistic(5, 1.5, size=30, decimals=2)
  y: ~ chi_squared(6, size=12, decimals=2)
  w: ~ f(5, 8, size=40, decimals=3)
model:
  parameters: {m: {}, s: {min: 0}, k: {min: 0}, d: {min: 0}}
  likelihood: ["x_i ~ logistic(m, s)", "y_j ~ chi_squared(k)", "w_l ~ f(5, d)"]
text: The samples are x = {{ x }}; y = {{ y }}; and w = {{ w }}.
parts:
  mle: {ask: estimate}
  se: {ask: standard_error, of: m}
  ci: {ask: confidence_interval, of: k}
