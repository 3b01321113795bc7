title: How well can a rate be known?
summary: The Fisher information, the Cramér–Rao bound and a standard error, for Poisson counts.
data:
  N: ~ integers(8, 16)
  activity: ~ uniform(1.5, 4)
  x: ~ poisson(activity, size=N)
require: [mean(x) > 1.2, mean(x) < 5]
model:
  parameters: {lambda: {min: 0, meaning: the mean number of clicks a second}}
  likelihood: x_i ~ poisson(lambda)
symbols:
  x: {meaning: the number of clicks in each second}
text: |
  A Geiger counter's clicks are counted in each of $N = {{ N }}$ seconds: {{ x }}.

  The counts are independent and Poisson, so that a second has $k$ clicks with probability
  $\lambda^k e^{-\lambda}/k!$.
parts:
  derivative: {ask: derivative}
  information: {ask: fisher_information}
  bound: {ask: cramer_rao}
  silence_bound:
    prompt: |
      A second is silent with probability $e^{-\lambda}$. Find the Cramér–Rao bound on the variance
      of an unbiased estimator of that probability.
    ask: cramer_rao
    of: exp(-lambda)
  rate: {ask: estimate, unit: clicks per second, points: 0.5}
  error:
    ask: standard_error
    unit: clicks per second
    mistakes:
      over_n: {answer: sqrt(mle(lambda))/N, message: The number of counts belongs under the root.}
