title: How many fish are in the pond?
summary: A parameter that must be a whole number.
data:
  fish: ~ integers(200, 900)
  M: ~ integers(40, 99)
  n: ~ integers(40, 99)
  k: ~ hypergeometric(fish, M, n)
# Where Mn/k is whole, two values of T tie. Rounding it to the nearest must not find the maximum.
require: [k >= 3, M*n/k - floor(M*n/k) >= 1/2]
model:
  parameters: {T: {min: M + n - k, integer: true, meaning: the number of fish in the pond}}
  likelihood: k ~ hypergeometric(T, M, n)
symbols:
  M: {meaning: the number tagged}
  n: {meaning: the size of the second catch}
  k: {meaning: the number of tagged fish in it}
text: |
  A pond holds an unknown number $T$ of fish. You catch $M = {{ M }}$, tag them and put them back.
  Once they have mixed, you net $n = {{ n }}$ fish at one go, and $k = {{ k }}$ of them have tags.
  Every set of $n$ fish was equally likely to be netted.
parts:
  fewest:
    prompt: What is the smallest number of fish that the pond could hold?
    answer: M + n - k
    unit: fish
    tolerance: 0
    hints:
      - How many different fish have you seen?
    solution: You have seen the {{ M }} tagged fish, and {{ n - k }} others.
    mistakes:
      twice: {answer: M + n, message: The tagged fish in the second catch were in the first too.}
      one_catch: {answer: 'max(M, n)', message: Both catches hold fish that the other does not.}
  likelihood: {ask: likelihood}
  ratio:
    prompt: >-
      $T$ is a whole number, so we compare neighbours instead of differentiating. Write
      $L(T)/L(T - 1)$, where $L$ is the likelihood.
    kind: expression
    answer: (T - M)*(T - n)/(T*(T - M - n + k))
    solution: >-
      Nearly all the factorials cancel. What is left exceeds 1 exactly when $T < Mn/k$, so the
      likelihood peaks at the whole number just below $Mn/k$.
    points: 2
    hints:
      - $\binom{T}{n} \big/ \binom{T - 1}{n} = T/(T - n)$.
  mle:
    ask: estimate
    unit: fish
    tolerance: 0
    points: 2
    hints:
      - The likelihood rises for as long as the ratio is above 1.
    mistakes:
      fraction: {answer: ceil(M*n/k), message: Check the ratio at your answer., credit: 0.5}
      chapman:
        answer: floor((M + 1)*(n + 1)/(k + 1) - 1)
        message: That is Chapman's estimate, which does not maximise the likelihood.
