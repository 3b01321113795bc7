title: Weight from length
summary: The recipe for a line through the origin with normal noise, then its spread.
data:
  N: ~ integers(5, 7)
  slope: ~ uniform(9, 13)
  # With less noise, or lengths more alike, Σy/Σx would come out the same as the slope.
  spread: ~ uniform(55, 80)
  x: ~ sample([23, 24, 25, 26, 27, 28, 29, 31, 36, 39, 41, 42, 43, 44, 45, 46], size=N)
  y: ~ normal(slope*x_i, spread, decimals=0)
# No trout is thinner or fatter than this.
require: [min(y_i/x_i^3) > 0.003, max(y_i/x_i^3) < 0.033]
model:
  parameters:
    b: {meaning: the slope}
    sigma: {min: 0, meaning: the standard deviation of the noise}
  likelihood: y_i ~ normal(b*x_i, sigma)
symbols:
  x: {meaning: the lengths}
  y: {meaning: the weights}
text: |
  An angler measures the length $x_i$ and the weight $y_i$ of each of $N = {{ N }}$ trout.

  {{ table(x, y, header=["length x (cm)", "weight y (g)"]) }}

  {{ plot(points(x, y), x_label="length (cm)", y_label="weight (g)") }}

  She models weight as proportional to length, $y_i = b x_i + \varepsilon_i$, where the errors
  $\varepsilon_i$ are independent and normal, with mean 0 and standard deviation $\sigma$.
parts:
  likelihood: {ask: likelihood}
  log_likelihood: {ask: log_likelihood}
  derivative: {ask: derivative, of: b}
  formula: {ask: estimator, of: b}
  sum_xy:
    prompt: 'Work out $\sum_i x_i y_i$.'
    answer: sum(x_i*y_i)
    unit: g cm
    tolerance: 0
    points: 0.5
    mistakes:
      sums: {answer: sum(x)*sum(y), message: 'Multiply each pair first, and then add.'}
  sum_xx:
    prompt: 'Work out $\sum_i x_i^2$.'
    answer: sum(x_i^2)
    unit: cm^2
    tolerance: 0
    points: 0.5
    mistakes:
      total: {answer: sum(x)^2, message: 'Square each value first, and then add.'}
  slope:
    ask: estimate
    of: b
    unit: g/cm
  variance_formula: {ask: estimator, of: sigma^2}
  sigma:
    ask: estimate
    of: sigma
    unit: g
