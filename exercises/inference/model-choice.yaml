title: Does the line need an intercept?
summary: Two regressions of weight on length, compared by AIC and BIC.
data:
  N: ~ integers(8, 10)
  slope: ~ uniform(15, 22)
  middle: ~ uniform(470, 540)
  x: ~ sample([30, 31, 32, 33, 34, 35, 36, 37, 38, 39, 40, 41, 42, 43, 44], size=N)
  y: ~ normal(middle + slope*(x_i - 37), 45, decimals=0)
require:
  - 'abs(aic() - aic(given={"a": 0})) > 1'
  - 'abs(bic() - bic(given={"a": 0})) > 1'
  - 'mle(sigma, given={"a": 0}) > 1.03*mle(sigma)'
model:
  parameters:
    a: {meaning: the intercept}
    b: {meaning: the slope}
    sigma: {min: 0, meaning: the standard deviation of the noise}
  likelihood: y_i ~ normal(a + b*x_i, sigma)
text: |
  A fish farm records the length $x_i$ and the weight $y_i$ of each of $N = {{ N }}$ trout.

  {{ table(x, y, header=["length x (cm)", "weight y (g)"]) }}

  There are two models. The **full** one is $y_i = a + b x_i + \varepsilon_i$, and the **simple** one
  has $a = 0$. In both, the errors $\varepsilon_i$ are independent and normal, with mean 0 and an
  unknown standard deviation $\sigma$. Fit each by maximum likelihood.
parts:
  simple_spread:
    prompt: Estimate $\sigma$ in the simple model.
    ask: estimate
    of: sigma
    given: {a: 0}
    unit: g
  full_spread: {prompt: Estimate $\sigma$ in the full model., ask: estimate, of: sigma, unit: g}
  simple_aic:
    prompt: Work out the AIC of the simple model.
    ask: aic
    given: {a: 0}
    tolerance: {absolute: 0.1}
    hints: &at_the_peak
      - At the maximum, the squared errors add up to $N\hat\sigma^2$.
      - The standard deviation is estimated too, so it counts as a parameter.
  full_aic:
    prompt: Work out the AIC of the full model.
    ask: aic
    tolerance: {absolute: 0.1}
    hints: *at_the_peak
  simple_bic:
    prompt: Work out the BIC of the simple model.
    ask: bic
    given: {a: 0}
    tolerance: {absolute: 0.1}
    points: 0.5
  full_bic:
    prompt: Work out the BIC of the full model.
    ask: bic
    tolerance: {absolute: 0.1}
    points: 0.5
  choice:
    prompt: Which model does AIC prefer?
    points: 0.5
    choices:
      - {text: The simple model, right: 'part("simple_aic") < part("full_aic")'}
      - {text: The full model, right: 'part("full_aic") < part("simple_aic")'}
    solution: |
      The lower value wins. The full model always fits at least as well, so it must gain more than
      its extra parameter costs.
