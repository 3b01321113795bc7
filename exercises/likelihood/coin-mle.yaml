title: Is this coin fair?
summary: The four-step recipe on a binomial count.
data:
  N: ~ integers(40, 400)
  D: ~ integers(floor(N/5), ceil(4*N/5))
model:
  parameters: {theta: {min: 0, max: 1, meaning: the probability of heads}}
  likelihood: D ~ binomial(N, theta)
text: A coin with probability $\theta$ of heads gave $D = {{ D }}$ heads in $N = {{ N }}$ tosses.
parts:
  likelihood: {ask: likelihood}
  log_likelihood: {ask: log_likelihood}
  derivative: {ask: derivative}
  formula: {ask: estimator}
  mle: {ask: estimate}
