title: An autoregression
data:
  x: ~ normal(0, 2, size=15, decimals=1)
model:
  parameters: {r: {}, s: {min: 0}}
  likelihood: x_i ~ normal(r*x[i - 1], s)
text: The data are {{ x }}.
parts:
  formula: {ask: estimator, of: r}
  value: {ask: estimate, of: r}
  interval: {ask: confidence_interval, of: r}
