title: Muon decay (Rice 8.4)
data:
  u: ~ uniform(0, 1, size=40, decimals=4)
  x: round((-1 + sqrt(1 - 2*0.5*(1 - 0.25 - 2*u_i)))/0.5, 2)
model:
  parameters: {alpha: {min: -1, max: 1}}
  likelihood: (1 + alpha*x_i)/2
text: The cosines, between -1 and 1, are {{ x }}.
parts:
  mom: {ask: estimator, method: moments}
  var: {ask: variance, method: moments}
  mle: {ask: estimate}
  se: {ask: standard_error}
