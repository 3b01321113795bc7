title: Free throws
data:
  N: ~ integers(20, 80)
  D: ~ integers(5, N - 5)
  a: ~ integers(2, 6)
  b: ~ integers(2, 6)
model:
  parameters: {theta: {min: 0, max: 1}}
  likelihood: D ~ binomial(N, theta)
  prior: theta ~ beta(a, b)
text: A player makes {{ D }} of {{ N }} throws. The prior is Beta({{ a }}, {{ b }}).
parts:
  lik: {ask: likelihood}
  post: {ask: posterior_distribution}
  ci: {ask: credible_interval}
  pred: {ask: predictive, at: {D: 3, N: 5}}
  evidence: {ask: marginal_likelihood}
