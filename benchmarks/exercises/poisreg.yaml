title: Accidents with exposure
data:
  t: ~ integers(5, 40, size=30)
  x: ~ uniform(0, 3, size=30, decimals=1)
  y: ~ poisson(t_i*exp(-2 + 0.4*x_i))
model:
  parameters: {a: {}, b: {}}
  likelihood: y_i ~ poisson(t_i*exp(a + b*x_i))
files: {poisreg.csv: [t, x, y]}
text: Accidents y in t months at traffic level x.
parts:
  score: {ask: derivative, of: b}
  fit: {ask: estimate}
  ci: {ask: confidence_interval, of: b}
  lr: {ask: likelihood_ratio, hypothesis: {b: 0}}
