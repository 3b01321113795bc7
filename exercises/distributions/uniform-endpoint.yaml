title: How long between trams?
summary: A maximum on the boundary, where the derivative is not zero.
data:
  N: ~ integers(5, 9)
  interval: ~ uniform(8, 45)
  x: ~ uniform(0, interval, size=N, decimals=1)
  margin: ~ integers(1, 9)
  generous: ceil(max(x)) + margin
  short: floor(0.9*max(x))
require: [min(x) > 0, short > 0]
model:
  parameters: {theta: {min: 0, meaning: the minutes between trams}}
  likelihood: x_i ~ uniform(0, theta)
symbols:
  x: {meaning: the waits in minutes}
text: |
  Trams come exactly every $\theta$ minutes. You reach the stop at a random moment, so your wait is
  uniform from 0 to $\theta$, ends included. On $N = {{ N }}$ separate days you wait, in minutes:
  {{ x }}.
parts:
  likelihood:
    prompt: Write the likelihood of $\theta$, for a $\theta$ under which every wait is possible.
    ask: likelihood
  derivative:
    prompt: For such a $\theta$, differentiate the log-likelihood.
    ask: derivative
  generous:
    prompt: What is the likelihood at $\theta = {{ generous }}$?
    ask: likelihood
    at: {theta: generous}
    solution: Each of the {{ N }} waits has density $1/{{ generous }}$.
    mistakes:
      one_wait:
        answer: 1/generous
        message: That is the density of one wait. The likelihood is of them all.
      added: {answer: N/generous, message: The densities of independent waits multiply.}
  short:
    prompt: What is the likelihood at $\theta = {{ short }}$?
    ask: likelihood
    at: {theta: short}
    solution: The wait of {{ max(x) }} minutes would be impossible, so one factor is 0.
    hints:
      - Could each of your waits have happened?
    mistakes:
      possible: {answer: short^(-N), message: That formula holds only where every wait is possible.}
  formula:
    ask: estimator
    hints:
      - The derivative is never 0. Sketch the likelihood instead.
  mle:
    ask: estimate
    unit: minutes
    tolerance: 0
    mistakes:
      mean: {answer: mean(x), message: Some of your waits would be impossible under that value.}
