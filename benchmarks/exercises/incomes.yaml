title: Pareto and lognormal incomes
data:
  x: ~ pareto(20, 3, size=25, decimals=1)
  y: ~ lognormal(3, 0.6, size=30, decimals=1)
model:
  parameters: {alpha: {min: 0}, mu: {}, sigma: {min: 0}}
  likelihood: ["x_i ~ pareto(20, alpha)", "y_j ~ lognormal(mu, sigma)"]
text: Top incomes are {{ x }}. Ordinary ones are {{ y }}.
parts:
  formula: {ask: estimator, of: alpha}
  bias: {ask: bias, of: alpha}
  mse: {ask: mse, of: alpha}
  ci: {ask: confidence_interval, of: exp(mu + sigma^2/2)}
