title: A loaded die
data:
  q: ~ dirichlet([5, 5, 5, 5, 5, 5])
  c: ~ multinomial(q, size=90)
model:
  parameters: {p: {length: 6, total: 1, min: 0}}
  likelihood: c ~ multinomial(p)
  prior: p ~ dirichlet(2)
text: The counts of the faces are {{ c }}.
parts:
  lag: {ask: lagrangian}
  derive: {ask: estimator, working: true}
  map: {ask: estimate, method: map}
  post: {ask: posterior_distribution}
  p: {ask: p_value, hypothesis: {p: [1/6, 1/6, 1/6, 1/6, 1/6, 1/6]}}
