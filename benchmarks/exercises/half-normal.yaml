title: Sizes of errors
data:
  e: ~ normal(0, 3, size=10, decimals=1)
  x: abs(e_i)
model:
  parameters: {s: {min: 0}}
  likelihood: sqrt(2/pi)/s*exp(-x_i^2/(2*s^2))
text: A gauge reports only the size of each error. The sizes $x_i$ are {{ x }}.
parts:
  likelihood: {ask: likelihood}
  log_likelihood: {ask: log_likelihood}
  derivative: {ask: derivative}
  formula: {ask: estimator}
  mle: {ask: estimate}
