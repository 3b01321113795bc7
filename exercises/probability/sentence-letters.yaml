title: Letters in a sentence
summary: Outcome spaces, and marginal, joint and conditional probabilities.
data:
  text: >-
    ~ sentence(["Sam", "Lena", "Tom", "Anna", "Ben", "Lola", "Tara", "Wanda", "Hal", "Rosa"],
    ["laughs", "listens", "lingers", "waits", "walks", "works", "writes", "talks", "travels"],
    ["lazily", "loudly", "late", "wearily", "warily", "happily", "alone", "timidly", "little"],
    ["while", "when", "and", "but", "whereas", "although"],
    ["the lodger", "the waiter", "the teacher", "an actor", "our landlord", "her lawyer", "Leo"],
    ["leans", "lounges", "lunches", "wanders", "watches", "whistles", "tidies", "toils"],
    ["by the lake", "at the window", "at the table", "along the lane", "behind the wall"])
  f: letter(words(text), 1)
  s: letter(words(text), 2)
  word: ~ sample(words(text))
  first: letter(word, 1)
  second: letter(word, 2)
require: conditional(s, second, f, first) < 1
text: |
  > {{ text }}.

  One of the words of this sentence is picked at random, each position being equally likely, so
  a word that occurs twice has two chances. Let $f$ be its first letter and $s$ its second.
  A capital and its small letter are different outcomes. Ignore the full stop.
parts:
  first_letters:
    prompt: 'What is the outcome space of $f$: the set of values that it can take?'
    answer: outcomes(f)
    hints: [Write down the first letter of each word, then cross out the repeats.]
  second_letters:
    prompt: What is the outcome space of $s$?
    answer: outcomes(s)
  p_first:
    prompt: Find $P(f = {{ first }})$.
    answer: probability(f, first)
    solution: Of the {{ len(f) }} words, the number with this first letter is {{ count(f, first) }}.
  p_second:
    prompt: Find $P(s = {{ second }})$.
    answer: probability(s, second)
    solution: Of the {{ len(s) }} words, the number with this second letter is {{ count(s, second) }}.
  joint:
    prompt: Find the joint probability $P(f = {{ first }}, s = {{ second }})$.
    answer: joint(s, second, f, first)
    hints: [Count the words in which both letters match.]
  conditional:
    prompt: Find the conditional probability $P(s = {{ second }} \mid f = {{ first }})$.
    answer: conditional(s, second, f, first)
    follows: [part("joint")/part("p_first")]
    hints: [Keep only the words that meet the condition. What share of those match?]
    solution: Divide the joint probability by $P(f = {{ first }})$.
