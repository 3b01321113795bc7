title: Censored bearings
data:
  raw: ~ weibull(1.8, 100, size=40, decimals=1)
  t: min(raw_i, 130)
  alive: if(raw_i > 130, 1, 0)
files: {bearings.csv: [t, alive]}
model:
  parameters: {k: {min: 0}, s: {min: 0}}
  likelihood: t_i ~ weibull(k, s, censored=alive_i)
text: Forty bearings were run for at most 130 hours.
parts:
  mle: {ask: estimate}
  se: {ask: standard_error}
  median: {ask: confidence_interval, of: s*ln(2)^(1/k)}
  lr: {ask: likelihood_ratio, hypothesis: {k: 1}}
  aic: {ask: aic}
