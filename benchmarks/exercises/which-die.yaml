title: Which die
data:
  x: ~ integers(1, 6, size=5)
model:
  parameters: {s: {integer: true, min: 1}}
  likelihood: x_i ~ integers(1, s)
  prior: s ~ choice([4, 6, 8, 12, 20])
text: The rolls are {{ x }}.
parts:
  post: {ask: posterior_distribution}
  pred: {ask: predictive, of: 3}
  roots: {prompt: Give the set of distinct rolls., kind: set, answer: outcomes(x)}
