title: Weight from length, from likelihood to estimators
summary: The whole recipe for a slope and then for the noise, marked line by line.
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

  She models weight as proportional to length, $y_i = b x_i + \varepsilon_i$, where the errors
  $\varepsilon_i$ are independent and normal, with mean 0 and standard deviation $\sigma$.
parts:
  derive: {ask: estimator, of: b, working: true, points: 3}
  slope: {ask: estimate, of: b, unit: g/cm}
  derive_variance: {ask: estimator, of: sigma^2, working: true, points: 3}
  sigma: {ask: estimate, of: sigma, unit: g}
