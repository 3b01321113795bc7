title: How busy is the help desk?
summary: A Gamma posterior for a Poisson rate, its variance and interval, and the next count.
data:
  a: ~ integers(3, 12)
  b: ~ choice([1.5, 2, 2.5, 3, 4])
  busy: ~ uniform(3, 7)
  N: ~ integers(5, 9)
  x: ~ poisson(busy, size=N)
  k: ~ integers(1, 4)
  percent: ~ choice([80, 90, 95])
require: abs(mean(x) - a/b) > 1
model:
  parameters: {lambda: {min: 0, meaning: the mean number of calls in an hour}}
  likelihood: x_i ~ poisson(lambda)
  prior: lambda ~ gamma(a, b)
text: |
  The numbers of calls that a help desk takes in different hours are independent and Poisson, with
  mean $\lambda$. Your prior for $\lambda$ is the Gamma distribution with shape $a = {{ a }}$ and
  rate $b = {{ b }}$, whose density is
  $$p(\lambda) = \frac{b^a}{\Gamma(a)} \lambda^{a - 1} e^{-b\lambda}.$$
  In $N = {{ N }}$ hours the desk takes {{ x }} calls.
parts:
  posterior:
    prompt: Name the posterior distribution of $\lambda$, with its parameters.
    ask: posterior_distribution
    points: 2
  mean:
    prompt: What is the posterior mean of $\lambda$?
    ask: posterior_mean
  variance:
    prompt: What is the posterior variance of $\lambda$?
    ask: posterior_variance
    hints:
      - A Gamma distribution has the variance $\text{shape}/\text{rate}^2$.
  interval:
    prompt: Give the {{ percent }}% credible interval for $\lambda$. Use software for its quantiles.
    ask: credible_interval
    level: percent/100
  next_count:
    prompt: >-
      Given what you have seen, what is the probability that the count in the next hour is exactly
      {{ k }}?
    ask: predictive
    of: k
    points: 2
    hints:
      - Multiply the Poisson probability by the posterior density, and integrate over $\lambda$.
      - The integrand is a multiple of another Gamma density, whose area is 1.
