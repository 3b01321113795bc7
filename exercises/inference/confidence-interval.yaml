title: How sure is the failure rate?
summary: Wald and profile-likelihood intervals for a rate, and the delta method.
data:
  N: ~ integers(7, 12)
  life: ~ uniform(2, 7)
  t: ~ exponential(scale=life, size=N, decimals=1)
  warranty: ~ uniform(1.5, 3.5, decimals=1)
require: [min(t) > 0, mean(t) > 1.5, warranty/mean(t) > 0.3, warranty/mean(t) < 1.5]
model:
  parameters: {lambda: {min: 0, meaning: the rate of failure a year}}
  likelihood: t_i ~ exponential(lambda)
text: |
  A pump's lifetime in years has the exponential density $\lambda e^{-\lambda t}$. A sample of
  $N = {{ N }}$ independent pumps lasted, in years: {{ t }}.
parts:
  rate: {ask: estimate, unit: per year, points: 0.5}
  error: {ask: standard_error, unit: per year}
  wald: {ask: confidence_interval, unit: per year}
  profile:
    ask: confidence_interval
    by: profile
    unit: per year
    points: 2
    hints:
      - Write the log-likelihood with your numbers in it, and work out its maximum.
      - Each end is where it has fallen by half of the critical value. Find them by trial.
  survival:
    prompt: Estimate the probability that a pump lasts more than {{ warranty }} years.
    answer: exp(-mle(lambda)*warranty)
    points: 0.5
    solution: That probability is $e^{-{{ warranty }}\lambda}$. Put in the estimate of $\lambda$.
    mistakes:
      failure:
        answer: 1 - exp(-mle(lambda)*warranty)
        message: That is the probability that it fails by then.
  survival_error:
    prompt: Work out the standard error of that estimated probability.
    ask: standard_error
    of: exp(-lambda*warranty)
  meaning:
    prompt: What does the 95% of a confidence interval mean?
    points: 0.5
    choices:
      - {text: About 95% of samples give an interval that holds the true rate., right: true}
      - text: About 95% of pumps have a lifetime inside the interval.
        message: The interval is for the rate, and says little about any one pump.
      - text: About 95% of new samples give an estimate inside this interval.
        message: This interval is centred on one estimate, which has an error of its own.
    solution: The rate is fixed. It is the interval that varies from sample to sample.
