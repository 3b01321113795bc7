title: The end of a uniform (Wasserman 9.2)
data:
  top: ~ uniform(5, 20)
  x: ~ uniform(0, top, size=10, decimals=2)
model:
  parameters: {theta: {min: 0}}
  likelihood: x_i ~ uniform(0, theta)
text: The sample is {{ x }}.
parts:
  formula: {ask: estimator}
  mle: {ask: estimate}
  bias: {ask: bias}
  mse: {ask: mse}
