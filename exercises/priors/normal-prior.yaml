title: Shrinking towards a prior
summary: The MAP estimate of a normal mean, and ridge regression as MAP.
data:
  z: ~ normal(7, 2, size=4, decimals=1)
  m: ~ integers(2, 5)
  s: ~ choice([2, 3, 4])
  t: ~ choice([0.5, 1, 1.5])
  slope: ~ uniform(1.5, 4)
  x: ~ sample([-3, -2, -1, 1, 2, 3], size=4)
  y: ~ normal(slope*x_i, s, decimals=1)
require: mle(b) > 0.5
model:
  parameters:
    mu: {meaning: the true level}
    b: {meaning: the slope}
  likelihood:
    - z_j ~ normal(mu, s)
    - y_i ~ normal(b*x_i, s)
  prior:
    - mu ~ normal(m, t)
    - b ~ normal(0, t)
symbols:
  s: {meaning: the standard deviation of the noise}
  t: {meaning: the standard deviation of each prior}
  m: {meaning: the prior mean of the level}
  z: {meaning: the readings of the level}
  x: {meaning: the inputs}
  y: {meaning: the readings at those inputs}
text: |
  A sensor's errors are independent and normal, with mean 0 and standard deviation $s = {{ s }}$.
  It is used in two separate experiments.

  **A level.** Four readings $z_j$ of a level $\mu$ are {{ z }}. Your prior for $\mu$ is normal,
  with mean $m = {{ m }}$ and standard deviation $t = {{ t }}$.

  **A slope.** At the input $x_i$ the reading $y_i$ has mean $b x_i$. Your prior for $b$ is normal,
  with mean 0 and the same standard deviation $t$.

  {{ table(x, y, header=["input x", "reading y"]) }}
parts:
  derivative: {ask: derivative, method: map, of: mu}
  level_formula: {ask: estimator, method: map, of: mu, points: 2}
  level:
    ask: estimate
    method: map
    of: mu
    mistakes:
      halfway: {answer: (mean(z) + m)/2, message: The readings and the prior do not count equally.}
      one_reading:
        answer: (t^2*mean(z) + s^2*m)/(t^2 + s^2)
        message: That weighs the readings as if they were one.
      weights_swapped:
        answer: (s^2*sum(z) + t^2*m)/(4*s^2 + t^2)
        message: The two variances have changed places.
      deviations:
        answer: (t*sum(z) + s*m)/(4*t + s)
        message: The weights come from variances, and not from standard deviations.
  penalty:
    prompt: >-
      *Ridge regression* picks the $b$ that minimises $\sum_i (y_i - b x_i)^2 + \lambda b^2$. For
      which $\lambda$ is that the MAP estimate? Give a formula.
    kind: expression
    answer: s^2/t^2
    solution: >-
      Up to a constant, the negative log-posterior is $\sum_i (y_i - b x_i)^2/(2s^2) + b^2/(2t^2)$.
      Multiplying it by $2s^2$ does not move its minimum.
    hints:
      - Multiply the negative log-posterior of $b$ by $2s^2$.
  ridge_formula: {ask: estimator, method: map, of: b, points: 2}
  ridge:
    ask: estimate
    method: map
    of: b
    mistakes:
      weights_swapped:
        answer: sum(x_i*y_i)/(sum(x_i^2) + t^2/s^2)
        message: The two variances have changed places.
      deviations:
        answer: sum(x_i*y_i)/(sum(x_i^2) + s/t)
        message: The penalty comes from variances, and not from standard deviations.
