title: Bivariate normal marks
data:
  z: ~ multivariate_normal([60, 70], [[100, 55], [55, 80]], size=15)
  x: transpose(z)[1]
  y: transpose(z)[2]
model:
  parameters: {a: {}, b: {}, s: {min: 0}, t: {min: 0}, r: {min: -1, max: 1}}
  likelihood: "[x_i, y_i] ~ multivariate_normal([a, b], [[s^2, r*s*t], [r*s*t, t^2]])"
text: '{{ table(x, y, header=["first", "second"]) }}'
parts:
  r: {ask: estimate, of: r}
  cov: {prompt: Give the MLE of the covariance matrix., answer: '[[mle(s)^2, mle(r)*mle(s)*mle(t)], [mle(r)*mle(s)*mle(t), mle(t)^2]]'}
  ci: {ask: confidence_interval, of: r}
  p: {ask: p_value, hypothesis: {r: 0}}
