title: A location and scale with heavy tails
data:
  x: ~ logistic(20, 3, size=12, decimals=1)
model:
  parameters: {m: {}, s: {min: 0}}
  likelihood: x_i ~ logistic(m, s)
text: The data are {{ x }}.
parts:
  centre: {ask: estimate, of: m}
  step: {ask: newton_step, at: {m: 20, s: 3}}
  ratio: {ask: likelihood_ratio, hypothesis: {m: 18}}
