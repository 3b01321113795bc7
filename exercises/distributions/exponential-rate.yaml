title: Waiting for a customer
summary: The recipe for the rate of an exponential distribution.
data:
  N: ~ integers(6, 10)
  typical: ~ uniform(2, 12)
  t: ~ exponential(scale=typical, size=N, decimals=1)
  wait: ~ uniform(2, 12, decimals=1)
model:
  parameters: {lambda: {min: 0, meaning: the rate per minute}}
  likelihood: t_i ~ exponential(lambda)
symbols:
  t: {meaning: the gaps in minutes}
text: |
  A shopkeeper times $N = {{ N }}$ gaps between one customer and the next, in minutes: {{ t }}.

  The gaps are independent and exponential, with density $\lambda e^{-\lambda t}$ for $t > 0$.
parts:
  likelihood: {ask: likelihood}
  log_likelihood: {ask: log_likelihood}
  derivative: {ask: derivative}
  formula: {ask: estimator}
  rate:
    ask: estimate
    unit: per minute
  long_gap:
    prompt: By the fitted model, what is the probability that a gap is over {{ wait }} minutes?
    answer: exp(-mle(lambda)*wait)
    solution: >-
      The area under the density beyond $t$ is $e^{-\lambda t}$. Put in the estimate of $\lambda$.
    hints:
      - Integrate the density from {{ wait }} to infinity.
    mistakes:
      shorter: {answer: 1 - exp(-mle(lambda)*wait), message: That is the chance of a shorter gap.}
      density:
        answer: mle(lambda)*exp(-mle(lambda)*wait)
        message: That is the height of the density. A probability is an area under it.
      share:
        answer: mean(t_i > wait)
        message: That is the share in the sample. Use the fitted model.
