title: Lake levels
data:
  x: ~ normal(3 + 0.7*x[i - 1], 1, size=100, start=10, decimals=2)
files: {lake.csv: [x]}
model:
  parameters: {a: {}, b: {}, sigma: {min: 0}}
  likelihood: x_i ~ normal(a + b*x[i - 1], sigma)
text: The file has 100 yearly levels.
parts:
  formula: {ask: estimator, of: b}
  mle: {ask: estimate}
  ci: {ask: confidence_interval, of: a/(1 - b)}
  reject: {prompt: Is b = 0.6 rejected at 5% by the likelihood ratio test?, answer: 'p_value(hypothesis={"b": 0.6}) < 0.05'}
