title: Tumour counts (Hoff 3.3)
data:
  x: ~ poisson(11, size=10)
  y: ~ poisson(9, size=13)
model:
  parameters: {a: {min: 0}, b: {min: 0}}
  likelihood: ["x_i ~ poisson(a)", "y_j ~ poisson(b)"]
  prior: ["a ~ gamma(120, 10)", "b ~ gamma(12, 1)"]
text: Strain A has counts {{ x }}, and strain B {{ y }}.
parts:
  post: {ask: posterior_distribution, of: a}
  ci: {ask: credible_interval, of: a - b}
  prob: {prompt: Find the posterior probability that $a > b$., answer: posterior_mean(a > b)}
