title: Turning a conditional round
summary: One conditional probability from the other, for letters and for a screening test.
data:
  text: >-
    ~ sentence(["Sam", "Nadia", "Tom", "Rosa", "Paolo", "Lena", "Ben", "Hana"],
    ["bakes", "buys", "brings", "boils", "makes", "mixes", "carries", "cooks", "cuts"],
    ["more", "big", "cold", "cheap", "baby", "bitter", "mild", "chopped"],
    ["carrots", "cabbages", "beans", "beetroots", "marrows", "mushrooms", "courgettes"],
    ["because", "but", "when", "while"],
    ["the baker", "my cousin", "the cook", "her mother", "the mayor", "our butcher"],
    ["comes", "calls", "marches", "cycles", "bustles", "motors"], ["by", "back", "home", "past"])
  f: letter(words(text), 1)
  s: letter(words(text), 2)
  word: ~ sample(words(text))
  first: letter(word, 1)
  second: letter(word, 2)
  p: probability(f, first)
  q: probability(s, second)
  r: conditional(s, second, f, first)
  rate: ~ uniform(0.005, 0.06, decimals=3)
  hit: ~ uniform(0.85, 0.99, decimals=2)
  alarm: ~ uniform(0.02, 0.12, decimals=2)
require: [r < 1, p != q, r*p < q]
text: |
  > {{ text }}.

  A word of this sentence is picked at random, each position being equally likely. Its first
  letter is $f$ and its second is $s$. A capital and its small letter are different outcomes, and
  the full stop is ignored. Counting gives $P(f = \text{‘{{ first }}’}) = {{ p }}$,
  $P(s = \text{‘{{ second }}’}) = {{ q }}$ and
  $P(s = \text{‘{{ second }}’} \mid f = \text{‘{{ first }}’}) = {{ r }}$.
parts:
  rule:
    prompt: Two events have $P(A) = p$, $P(B) = q$ and $P(B \mid A) = r$. What is $P(A \mid B)$?
    kind: expression
    answer: r*p/q
    symbols:
      p: {min: 0, max: 1}
      q: {min: 0, max: 1}
      r: {min: 0, max: 1}
    hints:
      - Write the joint probability of $A$ and $B$ in two ways.
    solution: The joint probability is both $P(A \mid B)P(B)$ and $P(B \mid A)P(A)$.
  reversed:
    prompt: >-
      Use that rule to find $P(f = \text{‘{{ first }}’} \mid s = \text{‘{{ second }}’})$.
      You can check it by counting.
    answer: r*p/q
    solution: $({{ r }} \times {{ p }}) \div ({{ q }})$
    mistakes:
      same: {answer: r, message: That is the conditional you were given. The two are not the same.}
      joint: {answer: r*p, message: That is the joint probability. One step remains.}
      marginals_swapped:
        answer: r*q/p
        message: The two marginal probabilities have changed places.
  positive:
    prompt: >-
      A person has a certain illness with probability {{ rate }}. A test is positive with
      probability {{ hit }} if they have it, and {{ alarm }} if they do not. What is the probability
      that their test is positive?
    answer: hit*rate + alarm*(1 - rate)
    hints:
      - 'A positive test comes about in two ways: with the illness, or without it.'
    solution: ${{ hit }} \times {{ rate }} + {{ alarm }} \times {{ 1 - rate }}$
    mistakes:
      ill_only: {answer: hit*rate, message: A person without the illness can test positive too.}
      added: {answer: hit + alarm, message: Weigh each probability by how common its case is.}
      all_healthy: {answer: hit*rate + alarm, message: Not everyone is free of the illness.}
  ill:
    prompt: Their test is positive. What is the probability that they have the illness?
    answer: hit*rate/part("positive")
    points: 2
    mistakes:
      same: {answer: hit, message: That is the probability of a positive test given the illness.}
      joint: {answer: hit*rate, message: That is the joint probability. One step remains.}
      base_rate: {answer: hit/(hit + alarm), message: That leaves out how rare the illness is.}
      all_healthy:
        answer: hit*rate/(hit*rate + alarm)
        message: Not everyone is free of the illness.
    solution: Divide ${{ hit }} \times {{ rate }}$ by the probability of a positive test.
