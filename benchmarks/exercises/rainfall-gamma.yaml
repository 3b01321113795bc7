title: Illinois rainfall
data:
  k: ~ uniform(1.2, 3)
  x: ~ gamma(k, 1.7, size=227, decimals=3)
files: {rain.csv: [x]}
model:
  parameters: {alpha: {min: 0}, lambda: {min: 0}}
  likelihood: x_i ~ gamma(alpha, lambda)
text: The file has the rainfall of 227 storms.
parts:
  mom: {ask: estimate, method: moments}
  mle: {ask: estimate}
  info: {ask: fisher_information}
  ci: {ask: confidence_interval, of: alpha, by: profile}
  p: {ask: p_value, hypothesis: {alpha: 2}}
