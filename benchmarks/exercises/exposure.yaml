title: Faults in lengths of cable
data:
  t: ~ uniform(1, 9, size=8, decimals=1)
  k: ~ poisson(1.5*t_i)
model:
  parameters: {r: {min: 0}}
  likelihood: k_i ~ poisson(r*t_i)
text: |
  Each length $t_i$ of cable has $k_i$ faults.

  {{ table(t, k) }}
parts:
  faults: {prompt: How many faults are there?, answer: sum(k)}
  log_likelihood: {ask: log_likelihood}
  derivative: {ask: derivative}
  formula: {ask: estimator}
  mle: {ask: estimate}
