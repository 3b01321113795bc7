title: Least squares is maximum likelihood
summary: Two routes to the same slope, and what σ adds.
data:
  N: ~ integers(5, 6)
  # With less noise beside the slope, other estimators would come out the same.
  stiffness: ~ uniform(2.5, 6)
  x: ~ sample([1, 2, 3, 4, 5, 6, 7, 8, 9, 10], size=N)
  y: ~ normal(stiffness*x_i, 4, decimals=1)
require: min(y) > 0
model:
  parameters:
    b: {meaning: the slope}
    sigma: {min: 0, meaning: the standard deviation of the noise}
  likelihood: y_i ~ normal(b*x_i, sigma)
symbols:
  x: {meaning: the loads}
  y: {meaning: the extensions}
text: |
  A spring is hung with $N = {{ N }}$ loads $x_i$ in turn, and its extension $y_i$ is measured.

  {{ table(x, y, header=["load x (kg)", "extension y (mm)"]) }}

  {{ plot(points(x, y), x_label="load (kg)", y_label="extension (mm)") }}

  There are two ways to fit the line $y = bx$. *Least squares* picks the $b$ that minimises $S(b)$,
  the sum of the squared vertical distances from the points to the line. *Maximum likelihood*
  takes each $y_i$ to be normal, with mean $b x_i$ and standard deviation $\sigma$, independently.
parts:
  squares:
    prompt: Write $S(b)$.
    kind: expression
    answer: sum((y_i - b*x_i)^2)
    solution: The line passes through $b x_i$, so point $i$ is $y_i - b x_i$ above it.
  negative_log:
    ask: log_likelihood
    negative: true
    of: b
    given: {sigma: 1}
  formula:
    prompt: Compare your two answers. Then give the least squares slope as a formula in the data.
    ask: estimator
    of: b
    solution: >-
      The negative log-likelihood is $S(b)/2$ plus a constant, so the same $b$ minimises both. The
      derivative $S'(b) = -2 \sum_i x_i (y_i - b x_i)$ is 0 when $\sum_i x_i y_i = b \sum_i x_i^2$.
  sum_xy:
    prompt: 'Work out $\sum_i x_i y_i$.'
    answer: sum(x_i*y_i)
    unit: kg mm
    tolerance: 0
    points: 0.5
    mistakes:
      sums: {answer: sum(x)*sum(y), message: 'Multiply each pair first, and then add.'}
  sum_xx:
    prompt: 'Work out $\sum_i x_i^2$.'
    answer: sum(x_i^2)
    unit: kg^2
    tolerance: 0
    points: 0.5
    mistakes:
      total: {answer: sum(x)^2, message: 'Square each value first, and then add.'}
  slope:
    ask: estimate
    of: b
    unit: mm/kg
  other_sigma:
    prompt: Suppose that $\sigma$ were known to be 2, not 1. The maximum likelihood slope would
    choices:
      - {text: stay the same., right: true}
      - {text: be halved.}
      - {text: be doubled.}
      - {text: be divided by 4.}
    solution: Changing $\sigma$ scales and shifts the log-likelihood, which does not move its peak.
  least:
    prompt: What is the least value of $S(b)$?
    answer: sum((y_i - mle(b)*x_i)^2)
    unit: mm^2
    solution: >-
      The vertical distances $y_i - b x_i$ are {{ round(y_i - mle(b)*x_i, 3) }}. Square and add.
    mistakes:
      mean:
        answer: mle(sigma)^2
        message: That is the mean of the squares, and their sum is asked for.
      half:
        answer: N*mle(sigma)^2/2
        message: The half belongs to the log-likelihood, and not to the sum of squares.
      sizes: {answer: sum(abs(y_i - mle(b)*x_i)), message: The distances have not been squared.}
      intercept:
        answer: sum((y_i - mean(y))^2) - sum((x_i - mean(x))*y_i)^2/sum((x_i - mean(x))^2)
        message: That is for a line with an intercept. This one passes through the origin.
  sigma:
    prompt: >-
      Unlike least squares, the model also says how far from the line to expect a point. What is
      the maximum likelihood estimate of $\sigma$?
    ask: estimate
    of: sigma
    unit: mm
    follows: [sqrt(part("least")/N)]
