title: Censored lifetimes
data:
  life: ~ weibull(1.6, 100, size=40, decimals=1)
  t: min(life_i, 130)
  alive: if(life_i > 130, 1, 0)
model:
  parameters: {k: {min: 0}, s: {min: 0}}
  likelihood: t_i ~ weibull(k, s, censored=alive_i)
files: {weibull.csv: [t, alive]}
text: The test stopped at 130 hours.
parts:
  fit: {ask: estimate}
  ci: {ask: confidence_interval, of: k, by: profile}
  med: {ask: confidence_interval, of: s*ln(2)^(1/k), by: profile}
