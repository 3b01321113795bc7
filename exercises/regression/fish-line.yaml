title: A line with an intercept
summary: The recipe with two coefficients, and a predicted weight.
data:
  N: ~ integers(5, 7)
  slope: ~ uniform(32, 44)
  smallest: ~ uniform(270, 340)
  x: ~ sample([30, 31, 32, 33, 34, 35, 36, 37, 38, 39, 40, 41, 42, 43, 44, 45, 46], size=N)
  y: ~ normal(smallest + slope*(x_i - 30), 65, decimals=0)
  # Near the mean length, every line through the middle of the data predicts alike.
  length: ~ uniform(42, 46, decimals=1)
require: [max(x) - min(x) >= 9, length - mean(x) >= 4, mle(a) < -200]
model:
  parameters:
    a: {meaning: the intercept}
    b: {meaning: the slope}
    sigma: {min: 0, meaning: the standard deviation of the noise}
  likelihood: y_i ~ normal(a + b*x_i, sigma)
symbols:
  x: {meaning: the lengths}
  y: {meaning: the weights}
text: |
  A fish farm records the length $x_i$ and the weight $y_i$ of each of $N = {{ N }}$ trout.

  {{ table(x, y, header=["length x (cm)", "weight y (g)"]) }}

  {{ plot(points(x, y), x_label="length (cm)", y_label="weight (g)") }}

  Over this range of lengths a straight line fits well, though not one through the origin. So take
  $y_i = a + b x_i + \varepsilon_i$, where the errors $\varepsilon_i$ are independent and normal,
  with mean 0 and standard deviation $\sigma$.
parts:
  log_likelihood: {ask: log_likelihood}
  derivative_a: {ask: derivative, of: a}
  derivative_b: {ask: derivative, of: b}
  slope_formula:
    ask: estimator
    of: b
    points: 2
    hints:
      - Solve the equation for $a$ first, and put the result into the equation for $b$.
  sum_xy:
    prompt: 'Work out $\sum_i x_i y_i$.'
    answer: sum(x_i*y_i)
    unit: g cm
    tolerance: 0
    points: 0.5
    mistakes:
      sums: {answer: sum(x)*sum(y), message: 'Multiply each pair first, and then add.'}
      centred:
        answer: sum((x_i - mean(x))*(y_i - mean(y)))
        message: That is the sum about the means. Use the values as they stand.
  sum_xx:
    prompt: 'Work out $\sum_i x_i^2$.'
    answer: sum(x_i^2)
    unit: cm^2
    tolerance: 0
    points: 0.5
    mistakes:
      total: {answer: sum(x)^2, message: 'Square each value first, and then add.'}
      centred:
        answer: sum((x_i - mean(x))^2)
        message: That is the sum about the mean. Use the values as they stand.
  slope:
    ask: estimate
    of: b
    unit: g/cm
  intercept:
    ask: estimate
    of: a
    unit: g
    follows: [mean(y) - part("slope")*mean(x)]
    mistakes:
      added:
        answer: mean(y) + mle(b)*mean(x)
        message: The line must pass through the means. Check the signs.
  prediction:
    prompt: What weight, in grams, does the fitted line predict for a trout {{ length }} cm long?
    answer: mle(a) + mle(b)*length
    unit: g
    solution: |
      Put the length into the fitted line.

      {{ plot(points(x, y), line(x, mle(a) + mle(b)*x_i),
         x_label="length (cm)", y_label="weight (g)") }}
    mistakes:
      slope_only: {answer: mle(b)*length, message: The intercept is missing.}
