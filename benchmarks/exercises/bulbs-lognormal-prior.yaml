title: Light bulbs
data:
  t: ~ exponential(0.2, size=5, decimals=1)
model:
  parameters: {lambda: {min: 0}}
  likelihood: t_i ~ exponential(lambda)
  prior: lambda ~ lognormal(-1.5, 0.7)
text: The lifetimes are {{ t }}.
parts:
  post: {ask: posterior}
  map: {ask: estimate, method: map}
  ci: {ask: credible_interval, of: 1/lambda}
  pred: {ask: predictive, of: 4}
  evidence: {ask: marginal_likelihood}
