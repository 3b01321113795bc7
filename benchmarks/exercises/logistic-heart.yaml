title: Heart disease by age
data:
  x: ~ integers(25, 75, size=300)
  z: ~ bernoulli(0.4, size=300)
  y: ~ bernoulli(sigmoid(-4 + 0.07*x_i + 0.7*z_i))
files: {heart.csv: [x, z, y]}
model:
  parameters: {a: {}, b: {}, c: {}}
  likelihood: y_i ~ bernoulli(sigmoid(a + b*x_i + c*z_i))
text: The file gives age x, smoking z and disease y.
parts:
  score: {ask: derivative, of: b}
  mle: {ask: estimate}
  newton: {ask: newton_step, at: {a: 0, b: 0, c: 0}}
  odds: {ask: confidence_interval, of: exp(c), by: profile}
  bic: {ask: bic}
