title: Sums
data:
  a: ~ integers(1000, 9999)
  b: ~ integers(1000, 9999)
text: Let a = {{ a }} and b = {{ b }}.
parts:
  sum: {prompt: 'What is a + b?', answer: a + b, tolerance: {absolute: 0.1, relative: 0}}
  product: {prompt: 'What is ab?', answer: a*b, points: 3, tolerance: {absolute: 0.1, relative: 0}}
