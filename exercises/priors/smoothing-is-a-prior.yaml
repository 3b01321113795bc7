title: Smoothing is a prior
summary: Add-k over a vocabulary, and the Dirichlet or Beta prior that it equals.
data:
  word: ~ sample(["cloud", "fog", "frost", "hail", "ice", "rain", "snow", "sun", "wind"], size=5)
  seen: ~ integers(1, 15, size=4)
  c: ~ shuffle(combined(seen, [0]))
  k: ~ choice([0.25, 0.5, 1.5, 2, 3])
  a: ~ integers(3, 9)
model:
  parameters: {p: {min: 0, max: 1, length: 5, total: 1, meaning: the probability of each word}}
  likelihood: c ~ multinomial(p)
  prior: p_i^k
symbols:
  c: {meaning: the count of each word}
  N: {definition: sum(c_i), meaning: the number of reports}
  V: {definition: len(c), meaning: the size of the vocabulary}
  k: {min: 0, meaning: the power in the prior}
text: |
  A weather station reports each day with one word from a vocabulary of five. Word $i$ has
  probability $p_i$, and has been used $c_i$ times so far.

  {{ table(word, c, header=["word", "count"]) }}

  *Add-$k$ smoothing* adds $k$ to every count before turning the counts into shares. That looks
  like a trick, but it is what a prior does. Take $k = {{ k }}$.
parts:
  smoothed:
    prompt: Give each word's probability under add-$k$ smoothing.
    answer: add_k(labelled(word, c), k)
    solution: Add {{ k }} to each count, and divide by ${{ sum(c) }} + 5 \times {{ k }}$.
    points: 2
    mistakes:
      unsmoothed:
        answer: add_k(labelled(word, c), 0)
        message: Nothing has been added to the counts.
      add_one: {answer: 'add_k(labelled(word, c), 1)', message: That is add-one smoothing.}
      one_more:
        answer: labelled(word, (c + k)/(sum(c) + k))
        message: Every word adds to the total.
  log_posterior: {ask: log_likelihood, method: map}
  formula:
    ask: estimator
    method: map
    points: 2
    hints:
      - The posterior has the form of a likelihood with other counts. Which counts?
  dirichlet:
    prompt: >-
      The Dirichlet$(\alpha)$ prior has a density proportional to $\prod_i p_i^{\alpha - 1}$. For
      which $\alpha$ is the MAP estimate the same as your smoothed one?
    answer: k + 1
    solution: The prior that adds $k$ has the power $k$, so $\alpha - 1 = k$.
    mistakes:
      mean: {answer: k, message: 'That makes the posterior mean agree, not its mode.'}
      backwards: {answer: k - 1, message: 'Match the powers in the two priors, and check the sign.'}
  beta:
    prompt: >-
      With two outcomes the Dirichlet is a Beta distribution. The MAP estimate for a coin under the
      prior Beta$({{ a }}, {{ a }})$ adds the same number to the heads and to the tails. What
      number?
    answer: a - 1
    tolerance: 0
    solution: >-
      The prior multiplies the likelihood by $\theta^{ {{ a - 1 }} }(1 - \theta)^{ {{ a - 1 }} }$.
    mistakes:
      mean: {answer: a, message: 'That is what the posterior mean adds, and not its mode.'}
      both: {answer: 2*a - 2, message: That is what it adds to the heads and tails together.}
