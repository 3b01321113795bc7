title: Bioassay (Gelman 3.7)
data:
  x: [-0.86, -0.3, -0.05, 0.3, 0.73]
  y: ~ binomial(8, sigmoid(0.8 + 2*x_i))
model:
  parameters: {a: {}, b: {}}
  likelihood: y_i ~ binomial(8, sigmoid(a + b*x_i))
  prior: ["a ~ normal(0, 2)", "b ~ normal(0, 5)"]
text: At log doses {{ x }}, the deaths among eight animals were {{ y }}.
parts:
  mean: {ask: posterior_mean, of: b}
  ci: {ask: credible_interval, of: b}
  prob: {prompt: Find the posterior probability that $a > b$., answer: posterior_mean(a > b)}
