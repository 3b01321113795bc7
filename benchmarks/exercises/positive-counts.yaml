title: Counts that cannot be zero
data:
  extra: ~ poisson(2, size=9)
  k: extra_i + 1
model:
  parameters: {r: {min: 0}}
  likelihood: r^k_i/(factorial(k_i)*(exp(r) - 1))
text: Only litters that are not empty are seen. Their sizes $k_i$ are {{ k }}.
parts:
  mean: {prompt: What is the mean size?, answer: mean(k)}
  likelihood: {ask: likelihood}
  log_likelihood: {ask: log_likelihood}
  derivative: {ask: derivative}
  mle: {ask: estimate}
