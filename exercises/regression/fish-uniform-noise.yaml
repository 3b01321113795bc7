title: Noise with hard limits
summary: Uniform noise, where the derivative does not help.
data:
  N: ~ integers(5, 7)
  slope: ~ uniform(10, 16, decimals=1)
  reach: ~ uniform(40, 90)
  x: ~ uniform(26, 44, size=N, decimals=0)
  y: ~ uniform(slope*x_i - reach, slope*x_i + reach, decimals=0)
  shift: ~ choice([-0.9, -0.6, -0.3, 0.3, 0.6, 0.9])
  b: slope + shift
  rival: slope - shift
  errors: abs(y_i - b*x_i)
  rival_errors: abs(y_i - rival*x_i)
require:
  # The largest error is below each line, so that forgetting the absolute value shows.
  - max(y_i - b*x_i) < max(errors)
  - max(y_i - rival*x_i) < max(rival_errors)
  - max(errors) != max(rival_errors)
model:
  parameters: {w: {min: 0, meaning: the largest possible error}}
  likelihood: y_i ~ uniform(b*x_i - w, b*x_i + w)
symbols:
  x: {meaning: the lengths}
  y: {meaning: the weights}
  b: {meaning: the slope}
text: |
  Here are the length $x_i$ and the weight $y_i$ of each of $N = {{ N }}$ trout.

  {{ table(x, y, header=["length x (cm)", "weight y (g)"]) }}

  {{ plot(points(x, y), line(x, b*x_i), x_label="length (cm)", y_label="weight (g)") }}

  The model is $y_i = b x_i + \varepsilon_i$, where the errors $\varepsilon_i$ are independent and
  *uniform* from $-w$ to $w$, ends included. Take the slope as known: $b = {{ b }}$, the line shown.
parts:
  likelihood:
    prompt: Write the likelihood of $w$, for a $w$ large enough that every fish is possible.
    ask: likelihood
  why:
    prompt: Why does setting the derivative to zero not find the best $w$?
    choices:
      - {text: 'The likelihood rises as $w$ shrinks, and then drops to 0.', right: true}
      - {text: The likelihood is the same for every $w$.}
      - {text: The likelihood keeps rising as $w$ grows.}
      - {text: 'The derivative is 0 at several values of $w$, and we cannot tell which is best.'}
    solution: The top is at the edge of a cliff, where $w$ only just covers the largest error.
  formula: {ask: estimator}
  width:
    ask: estimate
    unit: g
    mistakes:
      signed:
        answer: max(y_i - b*x_i)
        message: An error below the line counts as much as one above it.
      half_range:
        answer: (max(y_i - b*x_i) - min(y_i - b*x_i))/2
        message: The band is centred on the line, and not on the errors.
      whole:
        answer: 2*mle(w)
        message: That is the whole width of the band, from one edge to the other.
  rival_width:
    prompt: A colleague prefers the slope $b = {{ rival }}$. What is the best $w$ for that slope?
    answer: max(rival_errors)
    unit: g
    solution: With that slope the errors have sizes {{ rival_errors }}, and $w$ must cover them all.
    mistakes:
      signed:
        answer: max(y_i - rival*x_i)
        message: An error below the line counts as much as one above it.
      old_slope: {answer: mle(w), message: The errors change with the slope.}
  better:
    prompt: With its own best $w$, which slope gives the data the higher likelihood?
    shuffle: false
    choices:
      - {text: '$b = {{ b }}$', right: max(errors) < max(rival_errors)}
      - {text: '$b = {{ rival }}$', right: max(errors) > max(rival_errors)}
    solution: The narrower the band that holds every fish, the higher the density within it.
