title: A coin, from likelihood to estimator
summary: The whole recipe on a binomial count, marked line by line.
data:
  N: ~ integers(40, 400)
  D: ~ integers(floor(N/5), ceil(4*N/5))
model:
  parameters: {theta: {min: 0, max: 1, meaning: the probability of heads}}
  likelihood: D ~ binomial(N, theta)
text: A coin with probability $\theta$ of heads gave $D = {{ D }}$ heads in $N = {{ N }}$ tosses.
parts:
  derive: {ask: estimator, working: true, points: 3}
  mle: {ask: estimate}
