title: Calls to a help desk
summary: The recipe for the rate of a Poisson distribution.
data:
  N: ~ integers(7, 17)
  busy: ~ uniform(3, 25)
  x: ~ poisson(busy, size=N)
  calls: ~ poisson(busy)
require: calls > 1
model:
  parameters: {lambda: {min: 0, meaning: the mean number of calls an hour}}
  likelihood: x_i ~ poisson(lambda)
symbols:
  x: {meaning: the number of calls in each hour}
text: |
  A help desk counts its calls in each of $N = {{ N }}$ hours: {{ x }}.

  The counts are independent and Poisson, so that an hour has $k$ calls with probability
  $\lambda^k e^{-\lambda}/k!$.
parts:
  likelihood: {ask: likelihood}
  log_likelihood: {ask: log_likelihood}
  derivative: {ask: derivative}
  formula: {ask: estimator}
  rate:
    ask: estimate
    unit: calls per hour
    mistakes:
      total: {answer: sum(x), message: That is the number of calls in all the hours together.}
  chance:
    prompt: By the fitted model, what is the probability of exactly {{ calls }} calls in an hour?
    answer: mle(lambda)^calls*exp(-mle(lambda))/factorial(calls)
    solution: Put $k = {{ calls }}$ and the estimate of $\lambda$ into $\lambda^k e^{-\lambda}/k!$.
    mistakes:
      no_factorial:
        answer: mle(lambda)^calls*exp(-mle(lambda))
        message: The factorial is missing.
      share:
        answer: count(x, calls)/N
        message: That is the share in the sample. Use the fitted model.
