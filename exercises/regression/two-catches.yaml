title: Two lakes
summary: Reading the slope and the spread from plots of two fitted models.
data:
  slopes: ~ sample([8.5, 11, 13.5], size=2)
  # With less noise, or lengths more alike, Σy/Σx would come out the same as the slope.
  spreads: ~ shuffle([45, 100])
  x: ~ sample([23, 24, 25, 26, 27, 28, 29, 31, 36, 39, 41, 42, 43, 44, 45, 46], size=8)
  y: ~ normal(slopes[1]*x_i, spreads[1], decimals=0)
  u: ~ sample([23, 24, 25, 26, 27, 28, 29, 31, 36, 39, 41, 42, 43, 44, 45, 46], size=8)
  v: ~ normal(slopes[2]*u_i, spreads[2], decimals=0)
model:
  parameters: {b_north: {}, sigma_north: {min: 0}, b_south: {}, sigma_south: {min: 0}}
  likelihood:
    - y_i ~ normal(b_north*x_i, sigma_north)
    - v_j ~ normal(b_south*u_j, sigma_south)
require:
  # No trout is thinner or fatter than this.
  - min(y_i/x_i^3) > 0.003 and max(y_i/x_i^3) < 0.033
  - min(v_i/u_i^3) > 0.003 and max(v_i/u_i^3) < 0.033
  # The differences must be plain to the eye.
  - abs(mle(b_north) - mle(b_south)) > 2
  - abs(ln(mle(sigma_north)/mle(sigma_south))) > 0.6
text: |
  Eight trout are caught in each of two lakes. For each lake, the model
  $\text{weight} = b \cdot \text{length} + \varepsilon$, with $\varepsilon$ normal of mean 0 and
  standard deviation $\sigma$, is fitted by maximum likelihood. Each plot shows the fitted line, in
  a band that reaches one $\sigma$ above and below it. The axes are the same.

  {{ plot(band(x, mle(b_north)*x_i, mle(sigma_north)), line(x, mle(b_north)*x_i), points(x, y),
     title="North lake", x_label="length (cm)", y_label="weight (g)") }}

  {{ plot(band(u, mle(b_south)*u_i, mle(sigma_south)), line(u, mle(b_south)*u_i), points(u, v),
     title="South lake", x_label="length (cm)", y_label="weight (g)") }}

  {{ table(x, y, u, v, header=["north length x", "north weight y", "south length u",
     "south weight v"]) }}
parts:
  larger_slope:
    prompt: From the plots, which lake has the larger $b$?
    shuffle: false
    choices:
      - {text: North, right: mle(b_north) > mle(b_south)}
      - {text: South, right: mle(b_north) < mle(b_south)}
    hints:
      - In which lake does a fish of a given length weigh more?
    solution: Both lines pass through the origin, so the higher one has the larger $b$.
  larger_spread:
    prompt: Which has the larger $\sigma$?
    shuffle: false
    choices:
      - {text: North, right: mle(sigma_north) > mle(sigma_south)}
      - {text: South, right: mle(sigma_north) < mle(sigma_south)}
    hints:
      - In which lake does length tell you less about weight?
    solution: The wider band has the larger $\sigma$.
  north_slope:
    prompt: Now use the table. What is the fitted $b$ for the north lake, in g/cm?
    answer: mle(b_north)
    unit: g/cm
    solution: >-
      With $x$ for length and $y$ for weight,
      $b = \sum xy/\sum x^2 = {{ sum(x_i*y_i) }}/{{ sum(x_i^2) }}$.
    mistakes:
      other_lake: {answer: mle(b_south), message: That is the other lake.}
  south_slope:
    prompt: What is it for the south lake?
    answer: mle(b_south)
    unit: g/cm
    solution: $b = {{ sum(u_i*v_i) }}/{{ sum(u_i^2) }}$
    mistakes:
      other_lake: {answer: mle(b_north), message: That is the other lake.}
  south_spread:
    prompt: What is the fitted $\sigma$ for the south lake, in grams?
    answer: mle(sigma_south)
    unit: g
    solution: >-
      The errors are {{ round(v_i - mle(b_south)*u_i, 2) }}, and $\sigma^2$ is the mean of their
      squares.
    mistakes:
      other_lake: {answer: mle(sigma_north), message: That is the other lake.}
