title: Weibull lifetimes, some censored
data:
  x: ~ weibull(2, 10, size=10, decimals=2)
  c: [12, 12, 15]
model:
  parameters: {k: {min: 0}, s: {min: 0}}
  likelihood:
    - x_i ~ weibull(k, s)
    - c_j ~ weibull(k, s, censored="right")
text: Failures came at {{ x }}, and others outlived {{ c }}.
parts:
  shape: {ask: estimate, of: k}
  error: {ask: standard_error, of: s}
  test: {ask: p_value, hypothesis: {k: 1}}
