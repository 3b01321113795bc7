title: Too little data
summary: The MLE after one toss, and add-1 and add-½ smoothing.
data:
  toss: ~ choice(["heads", "tails"])
  seen: counts([toss], ["heads", "tails"])
  D: seen["heads"]
  N: 1
  number: ~ integers(5, 9)
  # One face never comes up, so that every student meets an outcome that has not been seen.
  order: ~ shuffle([1, 2, 3, 4, 5, 6])
  missing: order[1]
  rolls: ~ choice(order, [0, 0.2, 0.2, 0.2, 0.2, 0.2], size=number)
  faces: entries(counts(rolls, [1, 2, 3, 4, 5, 6]))
model:
  parameters: {theta: {min: 0, max: 1, meaning: the probability of heads}}
  likelihood: D ~ binomial(N, theta)
text: |
  You toss a coin once, and it lands **{{ toss }}**. You also roll a six-sided die {{ number }}
  times, and get: {{ rolls }}.

  *Add-$k$ smoothing* adds $k$ to the count of every possible outcome, seen or not, and then
  estimates each probability by its share of the new total.
parts:
  mle:
    prompt: What is the maximum likelihood estimate of the coin's probability of heads?
    ask: estimate
    solution: >-
      With $D$ heads in $N$ tosses, the estimate of that probability, $\theta$, is $D/N$. Here
      $D = {{ D }}$ and $N = {{ N }}$.
    mistakes:
      fair: {answer: 1/2, message: That is what you believed already. The MLE uses only the data.}
  add_one:
    prompt: Estimate the coin's probability of heads with add-1 smoothing.
    answer: add_k(seen, 1)["heads"]
    solution: $({{ D }} + 1)/(1 + 2 \times 1)$
    hints:
      - Pretend that you saw one more head and one more tail.
    mistakes:
      one_outcome: {answer: (D + 1)/(N + 1), message: Tails get the addition too.}
  add_half:
    prompt: Estimate it with add-½ smoothing.
    answer: add_k(seen, 1/2)["heads"]
    solution: $({{ D }} + 0.5)/(1 + 2 \times 0.5)$
    mistakes:
      add_one: {answer: 'add_k(seen, 1)["heads"]', message: That is add-one smoothing.}
      total:
        answer: (D + 1/2)/(N + 2)
        message: The total grows only by what is added to the counts.
  die:
    prompt: Estimate the die's probabilities for faces 1 to 6, in that order, with add-1 smoothing.
    answer: add_k(faces, 1)
    solution: The counts are {{ faces }}. Add 1 to each, and divide by ${{ number }} + 6$.
    points: 2
    hints:
      - Each of the six counts goes up by 1. What does that do to the total?
    mistakes:
      unsmoothed: {answer: faces_i/number, message: Nothing has been added to the counts.}
      one_more: {answer: (faces_i + 1)/(number + 1), message: Every face adds to the total.}
  unseen:
    prompt: >-
      The die never showed a {{ missing }}. Estimate that face's probability with add-½ smoothing.
    answer: add_k(faces, 1/2)[missing]
    solution: $(0 + 0.5)/({{ number }} + 6 \times 0.5)$
    mistakes:
      add_one: {answer: 'add_k(faces, 1)[missing]', message: That is add-one smoothing.}
      coin: {answer: 1/2/(number + 1), message: A die has more outcomes than a coin.}
      total:
        answer: 1/2/(number + 6)
        message: The total grows only by what is added to the counts.
  why:
    prompt: Why might you prefer a smoothed estimate here?
    choices:
      - text: It calls no outcome impossible.
        right: true
      - text: It gives the observed data a higher likelihood.
        message: No estimate does better on that than the MLE.
      - text: The maximum likelihood estimates do not add up to 1.
        message: Shares of a total always add up to 1.
      - text: It is always nearer to the true probability.
        message: A coin may really have two heads.
    solution: The MLE gives probability 0 to whatever has not happened yet, however few the data.
