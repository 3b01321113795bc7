title: A loaded die and a Lagrange multiplier
summary: The multinomial MLE, by maximising under a constraint.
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

  Raising any $\pi_i$ raises the likelihood, so setting its derivatives to zero gets nowhere. We
  must maximise it *subject to* $\sum_i \pi_i = 1$, using a Lagrange multiplier $\lambda$.
parts:
  lagrangian: {ask: lagrangian}
  derivative: {ask: derivative}
  stationary:
    prompt: Set that derivative to zero, and write $\pi_i$ in terms of $c_i$ and $\lambda$.
    kind: expression
    answer: -c_i/lambda
    solution: The derivative is zero when $c_i/\pi_i = -\lambda$.
    symbols:
      lambda: {max: 0, meaning: the multiplier}
  multiplier:
    ask: estimator
    of: lambda
    hints:
      - Add up your last answer over the six faces. What must the total be?
  formula: {ask: estimator}
  estimates:
    ask: estimate
    mistakes:
      counts: {answer: c, message: Those are counts. Probabilities add up to 1.}
      faces: {answer: c_i/6, message: Those do not add up to 1. Check what you divide by.}
      smoothed:
        answer: add_k(c, 1)
        message: That adds one to each count, which maximum likelihood does not.
