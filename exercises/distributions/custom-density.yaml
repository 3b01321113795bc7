title: A density of your own
summary: The recipe for a density that is given only as a formula.
data:
  N: ~ integers(5, 8)
  power: ~ uniform(1.5, 5)
  x: ~ beta(power + 1, 1, size=N, decimals=2)
  low: ~ uniform(0.4, 0.8, decimals=2)
require: mle(theta) > 0.3
model:
  parameters: {theta: {min: -1}}
  likelihood: (theta + 1)*x_i^theta
symbols:
  x: {min: 0, max: 1, meaning: the fractions of charge}
text: |
  After a year's use, the fraction $x$ of its first charge that a battery can hold has the density
  $$p(x \mid \theta) = (\theta + 1)\,x^\theta, \qquad 0 < x < 1,$$
  where $\theta > -1$. Independent tests of $N = {{ N }}$ batteries give: {{ x }}.
parts:
  likelihood: {ask: likelihood}
  log_likelihood: {ask: log_likelihood}
  derivative: {ask: derivative}
  formula: {ask: estimator}
  mle:
    ask: estimate
    mistakes:
      shifted:
        answer: mle(theta) + 1
        message: That is the factor in front of the density, and not the parameter.
  worn:
    prompt: By the fitted model, what is the probability that a battery has $x < {{ low }}$?
    answer: low^(mle(theta) + 1)
    solution: The area under the density up to $x$ is $x^{\theta + 1}$. Put in $x = {{ low }}$.
    hints:
      - Integrate the density from 0 to {{ low }}.
    mistakes:
      density:
        answer: (mle(theta) + 1)*low^mle(theta)
        message: That is the height of the density. A probability is an area under it.
      power: {answer: low^mle(theta), message: Integrating raises the power.}
      above: {answer: 1 - low^(mle(theta) + 1), message: That is the chance of holding more.}
      share:
        answer: mean(x_i < low)
        message: That is the share in the sample. Use the fitted model.
