title: Two estimates of one depth
summary: The method of moments beside maximum likelihood, where they differ.
data:
  N: ~ integers(5, 9)
  deepest: ~ uniform(12, 60)
  x: ~ uniform(0, deepest, size=N, decimals=1)
require: [min(x) > 0, abs(2*mean(x)/max(x) - 1) > 0.04]
model:
  parameters: {theta: {min: 0, meaning: the depth of the lake in metres}}
  likelihood: x_i ~ uniform(0, theta)
symbols:
  x: {meaning: the depths in metres}
text: |
  A lake is $\theta$ metres deep, and a fish is equally likely to be at any depth from 0 to
  $\theta$. A sonar finds $N = {{ N }}$ fish, independently, at these depths in metres: {{ x }}.
parts:
  expectation:
    prompt: What is the expected depth of one fish, in terms of $\theta$?
    kind: expression
    answer: theta/2
    points: 0.5
    hints: [Integrate the depth times its density.]
    solution: The density is $1/\theta$, so the expectation is $\int_0^\theta x/\theta \, dx$.
  moments_formula: {ask: estimator, method: moments}
  moments:
    ask: estimate
    method: moments
    unit: m
    mistakes:
      mean: {answer: mean(x), message: That is the mean depth of the fish. The lake is deeper.}
  likelihood_formula:
    ask: estimator
    hints:
      - The derivative is never 0. Sketch the likelihood instead.
  mle: {ask: estimate, unit: m, tolerance: 0}
  possible:
    prompt: Could all your data have come from a lake as deep as the method of moments says?
    answer: moments(theta) >= max(x)
    points: 0.5
    solution: |
      They could only if the estimate, {{ round(moments(theta), 3) }} m, is at least the greatest
      depth seen, {{ max(x) }} m. The method of moments uses only the mean,
      so nothing makes sure of that.
