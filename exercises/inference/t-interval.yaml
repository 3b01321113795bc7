title: The mean weight of a catch
summary: A t interval and a two-sided t test for a mean.
data:
  N: ~ integers(5, 9)
  typical: ~ uniform(380, 520)
  x: ~ normal(typical, 70, size=N, decimals=0)
  offset: ~ choice([-90, -70, -50, 50, 70, 90])
  claim: 10*round((typical + offset)/10)
  error: sd(x)/sqrt(N)
  t: (mean(x) - claim)/error
  p: 2*pt(-abs(t), N - 1)
  margin: qt(0.975, N - 1)*error
require: [sd(x) > 30, abs(t) > 1.2, abs(t) < 4.5, abs(p - 0.05) > 0.01]
text: |
  You weigh $N = {{ N }}$ trout, picked at random from a farm. In grams they are: {{ x }}.

  Take the weights to be independent and normal, with an unknown mean $\mu$ and an unknown standard
  deviation. The farmer says that $\mu$ is {{ claim }} g.
parts:
  mean:
    prompt: Work out the sample mean, $\bar{x}$.
    answer: mean(x)
    unit: g
    points: 0.5
    solution: The weights add up to {{ sum(x) }} g, and there are {{ N }} of them.
  spread:
    prompt: Work out the sample standard deviation $s$, dividing by $N - 1$.
    answer: sd(x)
    unit: g
    hints: [Square each weight's distance from the mean.]
    solution: |
      The squared distances from the mean add up to {{ round(sum((x_i - mean(x))^2), 2) }}. Divide by
      {{ N - 1 }}, and take the square root.
  error:
    prompt: Work out the standard error of the mean.
    answer: error
    unit: g
    points: 0.5
    solution: It is $s/\sqrt{N}$, with $s = {{ sd(x) }}$ and $N = {{ N }}$.
    mistakes:
      over_n: {answer: sd(x)/N, message: A mean's spread falls only as the root of the sample's size.}
  interval:
    prompt: Work out the two-sided 95% $t$ interval for $\mu$.
    kind: interval
    answer: '[mean(x) - margin, mean(x) + margin]'
    unit: g
    hints: [One degree of freedom has gone into estimating the mean.]
    solution: |
      With {{ N - 1 }} degrees of freedom, 2.5% of the $t$ distribution lies above
      {{ qt(0.975, N - 1) }}. Go that many standard errors each way:
      ${{ round(mean(x), 2) }} \pm {{ margin }}$.
  statistic:
    prompt: Work out the $t$ statistic for the farmer's claim, from $\bar{x} - \mu$.
    answer: t
    solution: It is $({{ round(mean(x), 2) }} - {{ claim }})/{{ error }}$.
  p_value:
    prompt: Work out its two-sided p-value.
    answer: p
    hints: [A mean as far off on the other side would count against the claim just as much.]
    solution: |
      With {{ N - 1 }} degrees of freedom, the tail beyond {{ abs(t) }} holds {{ p/2 }}. Count both
      tails.
  reject:
    prompt: Is the claim rejected at the 5% level?
    answer: p < 0.05
    points: 0.5
    solution: It is if the p-value is below 0.05, which is when the interval leaves out {{ claim }} g.
