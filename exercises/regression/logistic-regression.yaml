title: Which trout take the bait?
summary: The log-likelihood of a logistic regression, its gradient, and one step uphill.
data:
  N: ~ integers(5, 6)
  x: ~ sample([-3, -2, -1, 0, 1, 2, 3, 4], size=N)
  y: ~ bernoulli(sigmoid(0.6*x_i))
  start: ~ choice([-0.4, -0.3, -0.2, 0.2, 0.3, 0.4, 0.5])
  rate: ~ choice([0.05, 0.1, 0.2])
  p: sigmoid(start*x_i)
require:
  # The two outcomes overlap in length, so that the likelihood has a maximum.
  - max(x_i - 9*y_i) > min(x_i + 9*(1 - y_i))
  - max(x_i - 9*(1 - y_i)) > min(x_i + 9*y_i)
  - abs(sum(y_i - p_i)) > 0.3
  - abs(sum(x_i*(y_i - p_i))) > 0.5
  - abs(start + rate*sum(x_i*(y_i - p_i))) > 0.1
model:
  parameters:
    a: {meaning: the intercept}
    b: {meaning: the slope}
  likelihood: y_i ~ bernoulli(1/(1 + exp(-(a + b*x_i))))
symbols:
  x: {meaning: the lengths above the usual}
  y: {meaning: 1 for a trout that takes the bait and 0 otherwise}
text: |
  Bait is offered to $N = {{ N }}$ trout. Trout $i$ is $x_i$ cm longer than is usual, and $y_i$
  is 1 if it takes the bait and 0 if not.

  {{ table(x, y, header=["x (cm)", "y"]) }}

  They act independently, and trout $i$ takes the bait with probability
  $1/(1 + e^{-(a + b x_i)})$.
parts:
  log_likelihood: {ask: log_likelihood}
  derivative_a:
    ask: derivative
    of: a
    solution: >-
      With $p_i$ for the probability that trout $i$ takes the bait, the derivative is
      $\sum_i (y_i - p_i)$: what was seen, less what was expected. Written out, that is this answer.
  derivative_b:
    ask: derivative
    of: b
    solution: The chain rule brings in a factor $x_i$, which makes it $\sum_i x_i (y_i - p_i)$.
  slope_a: {ask: derivative, of: a, at: {a: 0, b: start}, points: 0.5}
  slope_b: {ask: derivative, of: b, at: {a: 0, b: start}, points: 0.5}
  step: {ask: gradient_step, at: {a: 0, b: start}, rate: rate}
