title: Which estimator is better?
summary: The bias, variance and mean squared error of two estimators of an endpoint.
data:
  N: ~ integers(4, 15)
  top: ~ integers(11, 59)
  x: ~ uniform(0, top, size=N)
model:
  parameters: {theta: {min: 0, meaning: the minutes between ferries}}
  likelihood: x_i ~ uniform(0, theta)
symbols:
  N: {meaning: the number of waits}
text: |
  Ferries leave every $\theta$ minutes, so a passenger's wait is uniform from 0 to $\theta$. You
  plan to time $N$ independent waits, $x_1, \dots, x_N$, and must choose between two estimators of
  $\theta$: twice the mean wait, $A = 2\bar{x}$, and the longest wait, $B = \max_i x_i$.
parts:
  bias_a: {prompt: Find the bias of $A$., ask: bias, method: moments, points: 0.5}
  variance_a: {prompt: Find the variance of $A$., ask: variance, method: moments}
  bias_b:
    prompt: Find the bias of $B$.
    ask: bias
    hints:
      - The longest wait is at most $t$ just when every wait is.
      - Differentiate that probability to get the density of $B$, and integrate $t$ times it.
  variance_b: {prompt: Find the variance of $B$., ask: variance}
  error_b: {prompt: Find the mean squared error of $B$., ask: mse}
  value_a:
    prompt: With $N = {{ N }}$ and $\theta = {{ top }}$, what is the mean squared error of $A$?
    ask: mse
    method: moments
    at: {theta: top}
    unit: minutes^2
    points: 0.5
  value_b:
    prompt: And what is that of $B$, with $N = {{ N }}$ and $\theta = {{ top }}$?
    ask: mse
    at: {theta: top}
    unit: minutes^2
    points: 0.5
  better:
    prompt: By mean squared error, which is to be preferred there?
    points: 0.5
    choices:
      - {text: Twice the mean wait, right: 'part("value_a") < part("value_b")'}
      - {text: The longest wait, right: 'part("value_b") < part("value_a")'}
      - {text: Neither, message: The two errors differ.}
    solution: |
      $B$ is biased, but its error falls like $1/N^2$, and that of $A$ only like $1/N$. An unbiased
      estimator need not be the more accurate.
