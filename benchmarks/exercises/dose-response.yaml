title: A logistic curve with normal priors
data:
  x: [-2, -1, 0, 1, 2]
  y: ~ binomial(10, 1/(1 + exp(-0.3 - x_i)))
model:
  parameters: {a: {}, b: {}}
  likelihood: y_i ~ binomial(10, 1/(1 + exp(-a - b*x_i)))
  prior:
    - a ~ normal(0, 2)
    - b ~ normal(0, 2)
text: The inputs {{ x }} gave {{ y }}.
parts:
  mode: {ask: estimate, method: map, of: b}
  mean: {ask: posterior_mean, of: b}
  variance: {ask: posterior_variance, of: b}
