title: Heart disease
data:
  age: ~ integers(30, 70, size=150)
  smoker: ~ bernoulli(0.4, size=150)
  y: ~ bernoulli(sigmoid(-4 + 0.07*age_i + 0.8*smoker_i))
model:
  parameters: {a: {}, b: {}, c: {}}
  likelihood: y_i ~ bernoulli(sigmoid(a + b*age_i + c*smoker_i))
files: {logistic.csv: [age, smoker, y]}
text: The file records 150 patients.
parts:
  fit: {ask: estimate}
  se: {ask: standard_error, of: b}
  ci: {ask: confidence_interval, of: exp(c), by: profile}
  p: {ask: p_value, hypothesis: {c: 0}}
