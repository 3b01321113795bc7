title: Heavy-tailed returns
data:
  x: ~ student_t(4, 0.05, 1.2, size=250, decimals=2)
files: {returns.csv: [x]}
model:
  parameters: {nu: {min: 0}, m: {}, s: {min: 0}}
  likelihood: x_i ~ student_t(nu, m, s)
text: The file has 250 daily returns.
parts:
  mle: {ask: estimate}
  se: {ask: standard_error, of: m}
  p: {ask: p_value, hypothesis: {m: 0}}
  aic: {ask: aic}
