title: A bioassay
data:
  x: [-0.86, -0.30, -0.05, 0.3, 0.73]
  y: ~ binomial(8, sigmoid(0.5 + 3*x_i))
model:
  parameters: {a: {}, b: {}}
  likelihood: y_i ~ binomial(8, sigmoid(a + b*x_i))
  prior: ["a ~ normal(0, 2)", "b ~ normal(0, 10)"]
text: |
  Eight animals had each dose.

  {{ table(x, y, header=["log dose", "deaths"]) }}
parts:
  map: {ask: estimate, method: map}
  mean: {ask: posterior_mean}
  ci: {ask: credible_interval, of: b}
  step: {ask: gradient_step, at: {a: 0, b: 1}, rate: 0.1, method: map}
