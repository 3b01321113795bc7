title: Bird hops
data:
  p0: ~ uniform(0.2, 0.5)
  x: ~ geometric(p0, size=12)
model:
  parameters: {p: {min: 0, max: 1}}
  likelihood: x_i ~ geometric(p)
text: The numbers of hops are {{ x }}.
parts:
  ll: {ask: log_likelihood, negative: true}
  formula: {ask: estimator}
  info: {ask: fisher_information, per: observation}
  bias: {ask: bias, at: {p: 0.3}}
  ci: {ask: confidence_interval, by: profile}
