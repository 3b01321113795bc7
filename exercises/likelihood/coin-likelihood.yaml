title: Which coin explains the tosses?
summary: The likelihood of a sequence at several values of h, and its logarithm.
data:
  bias: ~ uniform(0.3, 0.7)
  size: ~ integers(6, 14)
  tosses: ~ choice(["heads", "tails"], [bias, 1 - bias], size=size)
  N: len(tosses)
  D: count(tosses, "heads")
  low: ~ uniform(0.15, 0.5, decimals=2)
  step: ~ uniform(0.08, 0.15, decimals=2)
  candidates: [low, low + step, low + 2*step, low + 3*step]
  likelihoods: candidates_i^D*(1 - candidates_i)^(N - D)
require:
  - D > 0 and D < N and 2*D != N
  - count(likelihoods, max(likelihoods)) = 1
model:
  parameters: {h: {min: 0, max: 1, meaning: the probability of heads}}
  likelihood: h^D*(1 - h)^(N - D)
symbols:
  N: {min: 1, integer: true, meaning: the number of tosses}
  D: {min: 0, max: N, integer: true, meaning: the number of heads}
text: |
  A coin lands heads with probability $h$, independently at each toss. You toss it and get this
  sequence:

  > {{ tosses }}

  The *likelihood* $L(h)$ is the probability of exactly this sequence, in this order.
parts:
  formula:
    prompt: Write $L(h)$ for a sequence of $N$ tosses of which $D$ are heads.
    ask: likelihood
  values:
    prompt: Work out $L(h)$ at $h =$ {{ candidates }}, in that order.
    ask: likelihood
    at: {h: [low, low + step, low + 2*step, low + 3*step]}
    solution: Put each value into $h^{ {{ D }} }(1 - h)^{ {{ N - D }} }$.
    points: 2
    hints:
      - Multiply a factor $h$ for each head and a factor $1 - h$ for each tail.
    mistakes:
      count:
        answer: binomial(N, D)*likelihoods_i
        message: A sequence has one order only, so it has no binomial coefficient.
        credit: 0.5
      swapped:
        answer: candidates_i^(N - D)*(1 - candidates_i)^D
        message: Heads and tails have changed places.
      heads_only: {answer: candidates_i^D, message: The tails have a probability too.}
  best:
    prompt: Which of those values of $h$ explains the tosses best?
    choices: candidates
    shuffle: false
    answer: argmax(labelled(candidates, likelihoods))
    solution: It is the one with the largest likelihood.
  logarithm:
    prompt: Work out $\ln L(h)$ at $h = {{ low }}$.
    ask: log_likelihood
    at: {h: low}
    solution: ${{ D }} \ln {{ low }} + {{ N - D }} \ln {{ 1 - low }}$
    mistakes:
      count:
        answer: ln(binomial(N, D)*likelihoods[1])
        message: A sequence has one order only, so it has no binomial coefficient.
  mle:
    prompt: Of all the values from 0 to 1, which $h$ has the largest likelihood?
    ask: estimate
    mistakes:
      swapped: {answer: 1 - mle(h), message: Check which side of the coin you counted.}
      odds:
        answer: D/(N - D)
        message: That compares the heads with the tails, and not with all the tosses.
