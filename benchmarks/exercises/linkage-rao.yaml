title: Genetic linkage
data:
  c: ~ multinomial([0.65, 0.1, 0.1, 0.15], size=197)
model:
  parameters: {t: {min: 0, max: 1}}
  likelihood: c ~ multinomial([1/2 + t/4, (1 - t)/4, (1 - t)/4, t/4])
text: The counts are {{ c }}.
parts:
  ll: {ask: log_likelihood}
  mle: {ask: estimate}
  ci: {ask: confidence_interval}
