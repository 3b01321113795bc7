title: Length and weight together
summary: The mean vector and covariance matrix of a bivariate normal, and a prediction from them.
data:
  N: ~ integers(5, 7)
  size: ~ uniform(32, 38)
  fish: >-
    ~ multivariate_normal([size, 38*size - 830], [[16, 480], [480, 22500]], size=N, decimals=0)
  x: transpose(fish)[1]
  y: transpose(fish)[2]
  length: ~ sample([min(x) + 1, max(x) - 1])
require:
  - 0.4 < cor(x, y) < 0.93
  - abs(length - mean(x)) >= 2
  # No trout is thinner or fatter than this.
  - min(y_i/x_i^3) > 0.005 and max(y_i/x_i^3) < 0.025
model:
  parameters:
    mu1: {meaning: the mean length}
    mu2: {meaning: the mean weight}
    v1: {meaning: the variance of length}
    v2: {meaning: the variance of weight}
    c: {meaning: the covariance}
  likelihood: '[x_i, y_i] ~ multivariate_normal([mu1, mu2], [[v1, c], [c, v2]])'
symbols:
  x: {meaning: the lengths}
  y: {meaning: the weights}
text: |
  An angler measures the length $x_i$ and the weight $y_i$ of each of $N = {{ N }}$ trout.

  {{ table(x, y, header=["length x (cm)", "weight y (g)"]) }}

  {{ plot(points(x, y), x_label="length (cm)", y_label="weight (g)") }}

  She takes the pairs $(x_i, y_i)$ to be independent and bivariate normal, with

  $$\text{mean } \begin{pmatrix} \mu_1 \\ \mu_2 \end{pmatrix} \quad \text{and covariance matrix }
  \Sigma = \begin{pmatrix} v_1 & c \\ c & v_2 \end{pmatrix}.$$

  Length comes first in every vector and matrix. All estimates are by maximum likelihood.
parts:
  mean:
    prompt: Estimate the mean vector $(\mu_1, \mu_2)$, in centimetres and grams.
    answer: [mle(mu1), mle(mu2)]
    solution: Divide the totals, {{ sum(x) }} cm and {{ sum(y) }} g, by {{ N }}.
    mistakes:
      totals: {answer: [sum(x), sum(y)], message: These are the totals. Divide them by N.}
  formula:
    ask: estimator
    of: c
    prompt: Give a formula for the maximum-likelihood estimator of the covariance $c$.
    solution: >-
      The two equations for the means are linear in $\sum_i (x_i - \mu_1)$ and
      $\sum_i (y_i - \mu_2)$, and force both to be 0. The other three say together that
      $N\Sigma$ is the matrix of the sums of squares and products about the means.
    hints:
      - The estimator of a variance is a mean of squares. What takes the place of the square?
    mistakes:
      n_minus_1:
        answer: cov(x, y)
        message: This divides by N − 1, as the unbiased covariance does. That is not what is asked.
      not_centred:
        answer: mean(x_i*y_i)
        message: Measure each length and weight from its mean first.
  covariance:
    prompt: Estimate the covariance matrix $\Sigma$, keeping to centimetres and grams.
    kind: matrix
    answer: [[mle(v1), mle(c)], [mle(c), mle(v2)]]
    points: 2
    hints:
      - Subtract the means, and then average the squares and the products.
    solution: |
      Measure each fish from the means.

      {{ table(round(x_i - mean(x), 3), round(y_i - mean(y), 3),
         header=["x − mean", "y − mean"]) }}

      The sums of squares are {{ round(sum((x_i - mean(x))^2), 3) }} and
      {{ round(sum((y_i - mean(y))^2), 3) }}, and the sum of products is
      {{ round(sum((x_i - mean(x))*(y_i - mean(y))), 3) }}. Divide each by {{ N }}.
    mistakes:
      n_minus_1:
        answer: [[var(x), 'cov(x, y)'], ['cov(x, y)', var(y)]]
        message: This divides by N − 1, as the unbiased estimates do. That is not what is asked.
        credit: 0.5
      deviations:
        answer: [[sqrt(mle(v1)), mle(c)], [mle(c), sqrt(mle(v2))]]
        message: The diagonal holds variances, not standard deviations.
  correlation:
    prompt: Estimate the correlation between length and weight.
    answer: mle(c)/sqrt(mle(v1)*mle(v2))
    solution: >-
      A function of the parameters is estimated by the same function of their estimates, so this is
      $\hat c/\sqrt{\hat v_1 \hat v_2}$.
    mistakes:
      no_root:
        answer: mle(c)/(mle(v1)*mle(v2))
        message: Divide by the two standard deviations, not by the variances.
      squared:
        answer: mle(c)^2/(mle(v1)*mle(v2))
        message: That is the square of the correlation.
  prediction:
    prompt: Under the fitted model, what is the mean weight of trout that are {{ length }} cm long?
    answer: mle(mu2) + mle(c)/mle(v1)*(length - mle(mu1))
    unit: g
    hints:
      - Given the length, the weight is normal, and its mean lies on a line of slope $c/v_1$.
    solution: >-
      Given the length $x$, the mean weight is $\mu_2 + (c/v_1)(x - \mu_1)$. With the estimates in
      it this is the least-squares line, whose slope is {{ round(mle(c)/mle(v1), 2) }} g/cm.
    mistakes:
      overall: {answer: mle(mu2), message: 'That is the mean of all trout, whatever their length.'}
      other_variance:
        answer: mle(mu2) + mle(c)/mle(v2)*(length - mle(mu1))
        message: The slope divides by the variance of length, which is what you are given.
