title: What is a distribution?
summary: Which tables are distributions, a missing probability, and a die's parameters.
data:
  p: ~ dirichlet([6, 6, 6, 6], decimals=2)
  q: ~ dirichlet([6, 6, 6], decimals=2)
  r: ~ dirichlet([6, 6, 6, 6], decimals=2)
  u: ~ dirichlet([6, 6, 6, 6], decimals=2)
  slip: ~ uniform(0.04, 0.2, decimals=2)
  candidates:
    - p
    - ['q[1]', 0, 'q[2]', 'q[3]']
    - ['r[2]', 'r[4]', 'r[1]', 'r[3]']
    - ['u[1] + slip', 'u[2]', 'u[3]', 'u[4]']
    - ['u[4]', 'u[3]', 'u[2]', 0]
    - ['q[3] + slip', 'q[1]', -slip, 'q[2]']
  rows: ~ sample(candidates, size=4)
  A: rows[1]
  B: rows[2]
  C: rows[3]
  D: rows[4]
  weather: ~ dirichlet([5, 5, 5, 2], decimals=3)
  sun: weather[1]
  cloud: weather[2]
  rain: weather[3]
  weights: ~ integers(1, 9, size=6)
text: |
  A spinner stops on one of four colours. Four people each write down what they claim is its
  probability distribution.

  {{ table(["red", "green", "blue", "yellow"], A, B, C, D,
     header=["colour", "table A", "table B", "table C", "table D"]) }}
parts:
  valid:
    prompt: Which of the tables are probability distributions?
    several: true
    shuffle: false
    points: 2
    choices:
      - {text: Table A, right: sum(A) = 1 and min(A) >= 0}
      - {text: Table B, right: sum(B) = 1 and min(B) >= 0}
      - {text: Table C, right: sum(C) = 1 and min(C) >= 0}
      - {text: Table D, right: sum(D) = 1 and min(D) >= 0}
    hints:
      - There are two things to check. One is about each entry and one is about their total.
    solution: >-
      No entry may be negative, though 0 is allowed, and the total must be 1. The totals of A to D
      are {{ [sum(A), sum(B), sum(C), sum(D)] }}.
  missing:
    prompt: >-
      A forecast allows for exactly one of sun, cloud, rain and snow. It gives sun probability
      {{ sun }}, cloud {{ cloud }} and rain {{ rain }}. What is the probability of snow?
    answer: 1 - sun - cloud - rain
    solution: The four probabilities add up to 1, so it is $1 - {{ sun }} - {{ cloud }} - {{ rain }}$.
    mistakes:
      others: {answer: sun + cloud + rain, message: That is the probability of no snow.}
      equal: {answer: 1/4, message: The four kinds of weather need not be equally likely.}
  fair_die:
    prompt: >-
      The distribution of a die is set by its *parameter vector* $(\pi_1, \dots, \pi_6)$, in which
      $\pi_i$ is the probability of face $i$. Give the parameter vector of a fair die.
    answer: [1/6, 1/6, 1/6, 1/6, 1/6, 1/6]
    solution: The six probabilities are equal, and add up to 1.
  loaded_die:
    prompt: >-
      On a loaded die the probabilities of faces 1 to 6 are proportional to {{ weights }}.
      Give its parameter vector.
    answer: weights_i/sum(weights_j)
    hints:
      - Scale the six numbers so that they add up to 1.
    solution: Divide each number by their total, {{ sum(weights) }}.
    mistakes:
      unscaled: {answer: weights, message: Probabilities add up to 1.}
      faces: {answer: weights_i/6, message: Those do not add up to 1. Check what you divide by.}
