title: Mean and variance together
summary: Two parameters at once, and dividing by N or by N − 1.
data:
  N: ~ integers(5, 8)
  typical: ~ uniform(12, 30)
  spread: ~ uniform(2, 4)
  x: ~ normal(typical, spread, size=N, decimals=1)
require: min(x) > 0
model:
  parameters:
    mu: {meaning: the mean}
    sigma: {min: 0, meaning: the standard deviation}
  likelihood: x_i ~ normal(mu, sigma)
symbols:
  x: {meaning: the heights}
text: |
  A gardener measures $N = {{ N }}$ seedlings. Their heights in centimetres are: {{ x }}.

  Take the heights to be independent and normal, with mean $\mu$ and variance $\sigma^2$, both
  unknown.
parts:
  log_likelihood: {ask: log_likelihood}
  derivative_mu: {ask: derivative, of: mu}
  derivative_sigma: {ask: derivative, of: sigma}
  mean:
    ask: estimate
    of: mu
    unit: cm
  variance_formula: {ask: estimator, of: sigma^2}
  variance:
    ask: estimate
    of: sigma^2
    unit: cm^2
    follows: [mean(x_i^2) - part("mean")^2]
  unbiased:
    prompt: What is the *unbiased* estimate of $\sigma^2$, which divides by $N - 1$?
    answer: mle(sigma)^2*N/(N - 1)
    unit: cm^2
    solution: >-
      Divide the same sum of squares, {{ round(sum((x_i - mean(x))^2), 4) }}, by {{ N - 1 }}.
      That is the same as multiplying $\hat\sigma^2$ by $N/(N - 1)$.
    mistakes:
      biased: {answer: mle(sigma)^2, message: That still divides by N.}
      root:
        answer: mle(sigma)*sqrt(N/(N - 1))
        message: That is a standard deviation, and a variance is asked for.
    follows: [part("variance")*N/(N - 1), (sum(x_i^2) - N*part("mean")^2)/(N - 1)]
  why:
    prompt: Why is the maximum likelihood estimate of $\sigma^2$ too small on average?
    choices:
      - {text: The data lie closer to their own mean than to $\mu$., right: true}
      - {text: Normal data are seldom more than $2\sigma$ from their mean.}
      - {text: Taking the logarithm of the likelihood moves its peak.}
      - {text: The sample mean is smaller than $\mu$ on average.}
    solution: The sample mean minimises the sum of squared distances, so $\mu$ gives a larger one.
