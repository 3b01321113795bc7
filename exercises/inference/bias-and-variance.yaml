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
  $\theta$: twice the mean wait, $T_a = 2\bar{x}$, and the longest wait, $T_b = \max_i x_i$.
parts:
  bias_a: {prompt: Find the bias of $T_a$., ask: bias, method: moments, points: 0.5}
  variance_a: {prompt: Find the variance of $T_a$., ask: variance, method: moments}
  bias_b:
    prompt: Find the bias of $T_b$.
    ask: bias
    hints:
      - The longest wait is at most $t$ just when every wait is.
      - Differentiate that probability to get the density of $T_b$, and integrate $t$ times it.
  variance_b: {prompt: Find the variance of $T_b$., ask: variance}
  error_b: {prompt: Find the mean squared error of $T_b$., ask: mse}
  value_a:
    prompt: With $N = {{ N }}$ and $\theta = {{ top }}$, what is the mean squared error of $T_a$?
    ask: mse
    method: moments
    at: {theta: top}
    unit: minutes^2
    points: 0.5
  value_b:
    prompt: And what is that of $T_b$, with $N = {{ N }}$ and $\theta = {{ top }}$?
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
      $T_b$ is biased, but its mean squared error falls like $1/N^2$, and that of $T_a$ only like
      $1/N$. An unbiased estimator need not be the more accurate.
