title: A Pareto tail
data:
  x: ~ pareto(3, 2, size=10, decimals=2)
model:
  parameters: {a: {min: 0}, m: {min: 0}}
  likelihood: x_i ~ pareto(a, m)
text: The data are {{ x }}.
parts:
  formula: {ask: estimator, of: a}
  shape: {ask: estimate, of: a}
  least: {ask: estimate, of: m}
