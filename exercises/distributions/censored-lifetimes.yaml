title: Some bulbs are still burning
summary: Survivors in a likelihood, and a Weibull fit that has no closed form.
data:
  life: ~ uniform(8, 20)
  wear: ~ uniform(1.8, 3)
  failed: ~ integers(4, 5)
  t: ~ weibull(wear, life, size=failed, decimals=1)
  c: ~ uniform(life/2, 3*life/2, size=2, decimals=0)
  trial: round(life, 0)
require: [mle(k) > 1.2, mle(k) < 5]
model:
  parameters:
    k: {min: 0, meaning: the shape}
    s: {min: 0, meaning: the scale}
  likelihood:
    - t_i ~ weibull(k, s)
    - c_j ~ weibull(k, s, censored="right")
symbols:
  t: {meaning: the lifetimes of the bulbs that failed}
  c: {meaning: the ages of the survivors}
text: |
  In a test of light bulbs, {{ failed }} failed, at ages $t_i$ of {{ t }} months. Two more were
  still burning when the test ended, at ages $c_j$ of {{ c }} months.

  Lifetimes are independent and Weibull, with shape $k$ and scale $s$. A bulb outlives age $t$
  with probability $S(t) = e^{-(t/s)^k}$, and so its lifetime has the density
  $p(t) = (k/s)(t/s)^{k - 1} e^{-(t/s)^k}$. With $k = 1$ this is the exponential distribution.
parts:
  survivor:
    prompt: What factor does a bulb that is still burning at age $c$ bring to the likelihood?
    choices:
      - {text: $S(c)$, right: true}
      - {text: $p(c)$, message: That would say that it failed at exactly that age.}
      - {text: $1 - S(c)$, message: That would say that it failed before that age.}
      - {text: 'None, since its lifetime is unknown', message: Its age does tell you something.}
    solution: All that we know is that it outlived that age, and $S(c)$ is the chance of that.
  log_likelihood: {ask: log_likelihood, given: {k: 1}}
  formula: {ask: estimator, of: s, given: {k: 1}}
  exponential:
    ask: estimate
    of: s
    given: {k: 1}
    unit: months
    mistakes:
      dropped: {answer: mean(t), message: The survivors count too.}
      failures: {answer: (sum(t) + sum(c))/(failed + 2), message: The survivors have not failed.}
  value: {ask: log_likelihood, at: {k: 2, s: trial}}
  shape:
    prompt: >-
      With $k$ unknown too there is no closed form. The estimate of $k$ is the root of
      $$\frac{1}{k} + \overline{\ln t} - \frac{\sum u^k \ln u}{\sum u^k} = 0,$$
      where $\overline{\ln t}$ is the mean over the failures, and $u$ runs over the ages of all the
      bulbs. The root lies between 1 and 5. Find it by trial and error.
    ask: estimate
    of: k
    tolerance: {absolute: 0.1}
    solution: >-
      The derivative in $s$ is 0 when $s^k = \sum u^k/N$, for $N$ failures. Putting that into the
      derivative in $k$ gives the equation. Its left side falls as $k$ grows, so halve the range
      again and again, keeping the half in which the sign changes.
    points: 2
