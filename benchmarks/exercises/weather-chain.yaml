title: Weather
data:
  after: {dry: [0.6, 0.3, 0.1], wet: [0.3, 0.5, 0.2], snow: [0.3, 0.3, 0.4]}
  day: ~ choice(["dry", "wet", "snow"], after[day[i - 1]], size=60, start="dry")
model:
  parameters: {p: {length: 3, total: 1}, q: {length: 3, total: 1}, r: {length: 3, total: 1}}
  likelihood: 'day_i ~ choice(["dry", "wet", "snow"], {"dry": p, "wet": q, "snow": r}[day[i - 1]])'
text: The days were {{ day }}.
parts:
  seen: {prompt: Which kinds of weather occur in the first five days?, kind: set, answer: 'outcomes(slice(day, 1, 5))'}
  shares: {prompt: Give the share of each kind., answer: marginal_table(day)}
  matrix: {prompt: 'Estimate the transition matrix, in the order dry, wet, snow.', answer: '[mle(p), mle(q), mle(r)]'}
  h: {prompt: Give the entropy of the shares in bits., answer: entropy(counts(day))}
