title: Is smoothing worth its bias?
summary: The mean squared error of add-1 smoothing against that of the MLE, for a coin.
data:
  N: ~ integers(4, 20)
  chance: ~ uniform(0.03, 0.4, decimals=2)
  D: ~ binomial(N, chance)
# Near the point where the two errors cross, neither is plainly smaller.
require: 'abs(mse(theta, estimator=(D + 1)/(N + 2), at={"theta": chance})/mse(theta, at={"theta": chance}) - 1) > 0.05'
model:
  parameters: {theta: {min: 0, max: 1, meaning: the probability of heads}}
  likelihood: D ~ binomial(N, theta)
symbols:
  N: {meaning: the number of tosses, min: 1, integer: true}
text: |
  A coin lands heads with probability $\theta$. It will be tossed $N$ times, independently, and
  land heads $D$ times. The maximum-likelihood estimator of $\theta$ is $D/N$. Add-1 smoothing
  counts one more head and one more tail, and gives $S = (D + 1)/(N + 2)$.
parts:
  mle_error: {prompt: Find the mean squared error of $D/N$., ask: mse}
  bias: {prompt: Find the bias of $S$., ask: bias, estimator: (D + 1)/(N + 2)}
  variance: {prompt: Find the variance of $S$., ask: variance, estimator: (D + 1)/(N + 2)}
  error: {prompt: Find the mean squared error of $S$., ask: mse, estimator: (D + 1)/(N + 2)}
  mle_value:
    prompt: With $N = {{ N }}$ and $\theta = {{ chance }}$, what is the mean squared error of $D/N$?
    ask: mse
    at: {theta: chance}
    points: 0.5
  value:
    prompt: And what is that of $S$, with $N = {{ N }}$ and $\theta = {{ chance }}$?
    ask: mse
    estimator: (D + 1)/(N + 2)
    at: {theta: chance}
    points: 0.5
  better:
    prompt: Does smoothing give the smaller mean squared error there?
    answer: part("value") < part("mle_value")
    points: 0.5
    solution: |
      Smoothing always lowers the variance, and pulls the estimate towards $1/2$. That pays unless
      $\theta$ is so near 0 or 1 that the squared bias outweighs the saving.
