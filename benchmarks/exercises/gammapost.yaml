title: Rainfall with gamma errors
data:
  x: ~ gamma(2.5, 2, size=20, decimals=2)
model:
  parameters: {a: {min: 0}, b: {min: 0}}
  likelihood: x_i ~ gamma(a, b)
  prior: ["a ~ lognormal(0.5, 1)", "b ~ lognormal(0.5, 1)"]
text: The rainfalls are {{ x }}.
parts:
  mean: {ask: posterior_mean, of: a}
  ci: {ask: credible_interval, of: a/b, level: 0.9}
  prob: {prompt: Find the posterior probability that $a > b$., answer: posterior_mean(a > b)}
