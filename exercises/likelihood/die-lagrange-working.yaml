title: A loaded die, from Lagrangian to estimator
summary: The whole recipe under a constraint, marked line by line.
data:
  loading: ~ dirichlet([5, 5, 5, 5, 5, 5])
  rolls: ~ integers(50, 200)
  c: ~ multinomial(loading, size=rolls)
require: min(c) > 0
model:
  parameters: {pi: {min: 0, max: 1, length: 6, total: 1, meaning: the probability of each face}}
  likelihood: c ~ multinomial(pi)
symbols:
  c: {meaning: the count of each face}
  N: {definition: sum(c_i), meaning: the number of rolls}
text: |
  A loaded die shows face $i$ with probability $\pi_i$. In {{ rolls }} independent rolls, face $i$
  comes up $c_i$ times.

  {{ table([1, 2, 3, 4, 5, 6], c, header=["face", "count"]) }}

  The likelihood must be maximised *subject to* $\sum_i \pi_i = 1$. Use a Lagrange multiplier
  $\lambda$.
parts:
  derive: {ask: estimator, working: true, points: 6}
  estimates: {ask: estimate, points: 2}
