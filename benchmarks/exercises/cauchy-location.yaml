title: The centre of a Cauchy sample
data:
  x: ~ cauchy(5, 1, size=9, decimals=1)
model:
  parameters: {m: {}}
  likelihood: x_i ~ cauchy(m, 1)
text: The data are {{ x }}.
parts:
  derivative: {ask: derivative}
  centre: {ask: estimate}
  error: {ask: standard_error}
  information: {ask: fisher_information}
