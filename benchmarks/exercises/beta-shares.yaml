title: Budget shares
data:
  x: ~ beta(2.5, 6, size=38, decimals=3)
model:
  parameters: {a: {min: 0}, b: {min: 0}}
  likelihood: x_i ~ beta(a, b)
text: The shares are {{ x }}.
parts:
  score: {ask: derivative, of: a}
  mom: {ask: estimate, method: moments}
  mle: {ask: estimate}
  newton: {ask: newton_step, at: {a: 2, b: 5}}
  ci: {ask: confidence_interval, of: a/(a + b), by: profile}
