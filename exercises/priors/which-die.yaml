title: Which die was rolled?
summary: A prior on a few dice, the posterior as a table, and the next roll.
data:
  sides: [4, 6, 8, 12, 20]
  held: ~ sample([1, 2, 3, 4, 5, 6], size=5)
  die: ~ choice([6, 8])
  N: ~ integers(3, 4)
  x: ~ integers(1, die, size=N)
  k: ~ integers(max(x) + 1, 12)
  chance: (sides_i >= max(x))/sides_i^N
require: max(x) > 4
model:
  parameters: {s: {meaning: the number of sides}}
  likelihood: x_i ~ integers(1, s)
  prior: s ~ choice(sides, held/sum(held))
text: |
  A bag holds these fair dice. One with $s$ sides is numbered from 1 to $s$.

  {{ table(sides, held, header=["sides", "dice in the bag"]) }}

  A friend takes out one die at random, each being equally likely, and keeps it hidden. They roll
  it {{ N }} times, and get, in this order, {{ x }}.
parts:
  evidence:
    prompt: Before the die was taken, what was the probability of these rolls, in this order?
    ask: marginal_likelihood
    hints:
      - For each kind of die, multiply its prior probability by the chance that it gives the rolls.
      - A die cannot show a number above its number of sides.
    mistakes:
      prior_ignored:
        answer: mean(chance)
        message: That takes each kind of die to be equally likely. The bag holds more of some.
  posterior:
    prompt: Given the rolls, what is the probability of each number of sides?
    ask: posterior_distribution
    points: 2
  map:
    prompt: Which number of sides is the most probable, given the rolls?
    ask: estimate
    method: map
    hints:
      - Look for the largest entry of the posterior.
  mean:
    prompt: What is the posterior mean of the number of sides?
    ask: posterior_mean
    hints:
      - Weigh each number of sides by its posterior probability.
    mistakes:
      prior_ignored:
        answer: sum(chance_i*sides_i)/sum(chance)
        message: That takes each kind of die to be equally likely. The bag holds more of some.
  next_roll:
    prompt: Your friend rolls the same die again. What is the probability that it shows {{ k }}?
    ask: predictive
    of: k
    hints:
      - Weigh the chance of that number under each die by the die's posterior probability.
    mistakes:
      prior_ignored:
        answer: sum(chance_i*(sides_i >= k)/sides_i)/sum(chance)
        message: That takes each kind of die to be equally likely. The bag holds more of some.
