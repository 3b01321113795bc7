title: Capture and recapture
data:
  K: ~ integers(40, 90)
  n: ~ integers(30, 60)
  k: ~ integers(6, 15)
model:
  parameters: {T: {integer: true, min: K + n - k}}
  likelihood: k ~ hypergeometric(T, K, n)
  prior: T ~ integers(100, 2000)
text: '{{ K }} fish are tagged. Of {{ n }} caught later, {{ k }} have tags.'
parts:
  lik: {ask: likelihood}
  mle: {ask: estimate}
  mean: {ask: posterior_mean}
  ci: {ask: credible_interval, level: 0.9}
