title: Waiting for the third success
data:
  F: ~ integers(4, 40)
  a: ~ integers(2, 6)
model:
  parameters: {p: {min: 0, max: 1}}
  likelihood: binomial(F + 2, F)*p^3*(1 - p)^F
  prior: p ~ beta(a, 2)
text: The third success comes after $F = {{ F }}$ failures. The prior has $a = {{ a }}$.
parts:
  log_likelihood: {ask: log_likelihood}
  equation: {ask: equation}
  formula: {ask: estimator}
  mle: {ask: estimate}
  map: {ask: estimate, method: map}
