title: A coin, from prior to MAP estimator
summary: The whole recipe with a prior, marked line by line.
data:
  bias: ~ choice([0.15, 0.25, 0.35, 0.7, 0.85])
  N: ~ integers(10, 60)
  D: ~ binomial(N, bias)
require: [D > 0, D < N]
model:
  parameters: {theta: {min: 0, max: 1, meaning: the probability of heads}}
  likelihood: D ~ binomial(N, theta)
  prior: 6*theta*(1 - theta)
symbols:
  N: {meaning: the number of tosses}
  D: {meaning: the number of heads}
text: |
  A coin lands heads with probability $\theta$. Coins are seldom very unfair, so before tossing
  it you describe your belief about $\theta$ by the prior density
  $$p(\theta) = 6\,\theta(1 - \theta), \qquad 0 \le \theta \le 1.$$
  You then toss the coin $N = {{ N }}$ times and see $D = {{ D }}$ heads.
parts:
  derive: {ask: estimator, method: map, working: true, points: 3}
  map: {ask: estimate, method: map}
