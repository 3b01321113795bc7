title: Try until it works
summary: The recipe for the success probability of a geometric distribution.
data:
  N: ~ integers(7, 16)
  skill: ~ uniform(0.08, 0.4)
  x: ~ geometric(skill, size=N)
  tries: ~ integers(2, 6)
  guess: ~ uniform(0.1, 0.5, decimals=2)
require: max(x) > 1
model:
  parameters: {p: {min: 0, max: 1, meaning: the probability of a hit}}
  likelihood: x_i ~ geometric(p)
symbols:
  x: {meaning: the number of throws in each round}
text: |
  In each of $N = {{ N }}$ rounds, a darts player throws until she hits the bull. The numbers of
  throws, **counting the hit**, are: {{ x }}.

  Every throw hits with probability $p$, independently, so a round takes $k$ throws with
  probability $(1 - p)^{k - 1} p$.
parts:
  likelihood: {ask: likelihood}
  log_likelihood: {ask: log_likelihood}
  value: {ask: log_likelihood, at: {p: guess}}
  derivative: {ask: derivative}
  formula: {ask: estimator}
  mle: {ask: estimate}
  long_round:
    prompt: By the fitted model, what is the probability that a round takes over {{ tries }} throws?
    answer: (1 - mle(p))^tries
    solution: The first {{ tries }} throws must all miss, and each does so with probability $1 - p$.
    hints:
      - What must the first {{ tries }} throws all do?
    mistakes:
      at_least:
        answer: (1 - mle(p))^(tries - 1)
        message: That lets in a round of exactly so many throws.
      exactly:
        answer: (1 - mle(p))^(tries - 1)*mle(p)
        message: That is the chance of exactly so many throws.
      next:
        answer: (1 - mle(p))^tries*mle(p)
        message: That is the chance of exactly one throw more.
      shorter:
        answer: 1 - (1 - mle(p))^tries
        message: That is the chance that the round is no longer.
      share:
        answer: mean(x_i > tries)
        message: That is the share in the sample. Use the fitted model.
