title: The highest flood of each year
data:
  x: ~ lognormal(1.2, 0.3, size=10, decimals=1)
model:
  parameters: {m: {}, b: {min: 0}}
  likelihood: exp(-(x_i - m)/b - exp(-(x_i - m)/b))/b
text: The heights $x_i$, in metres, are {{ x }}.
parts:
  mean: {prompt: What is the mean height?, answer: mean(x)}
  log_likelihood: {ask: log_likelihood}
  derivative: {ask: derivative, of: m}
  location: {ask: estimate, of: m}
  scale: {ask: estimate, of: b}
