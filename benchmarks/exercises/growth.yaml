title: A growing colony
data:
  day: [1, 2, 3, 4, 5, 6]
  k: ~ poisson(4*exp(0.3*day_i))
model:
  parameters: {a: {}, b: {}}
  likelihood: k_i ~ poisson(exp(a + b*day_i))
text: |
  The counts $k_i$ on each day are:

  {{ table(day, k) }}
parts:
  total: {prompt: What is the total count?, answer: sum(k)}
  log_likelihood: {ask: log_likelihood}
  derivative: {ask: derivative, of: b}
  intercept: {ask: estimate, of: a}
  slope: {ask: estimate, of: b}
