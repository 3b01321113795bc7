title: Letters in a sentence
summary: Outcome spaces, and marginal, joint and conditional probabilities.
data:
  # Some words start alike, so that the conditional is worth asking for.
  text: >-
    ~ sentence(
    ["Sam", "Anna", "Bruno", "Chloe", "Dmitri", "Ezra", "Fatima", "Gwen", "Hugo", "Ivan", "Jin",
    "Kofi", "Lydia", "Mei", "Nkechi", "Omar", "Priya", "Quinn", "Rhys", "Tom", "Uma", "Vlad",
    "Wendy", "Xavier", "Yusuf", "Zoe"],
    ["", "", "always", "never", "usually", "just", "only", "even", "rarely", "actually", "gladly"],
    ["argues angrily", "bakes bread", "buys bicycles", "climbs carefully", "cycles cheerfully",
    "dances divinely", "draws ducks", "eats eggs", "explores everywhere", "grows garlic",
    "hums happily", "imitates insects", "juggles jars", "knits kilts", "laughs loudly",
    "mends machines", "needs naps", "orders olives", "plays piano", "reads rhymes",
    "types tirelessly", "tries twice", "upsets uncles", "visits volcanoes", "writes wittily"],
    ["while", "when", "and", "but", "although", "because", "until", "unless", "yet", "once"],
    ["the lodger", "the knight", "an actor", "our dentist", "my aunt", "every pupil", "that clown",
    "your twin", "each guest", "one umpire", "Grandma", "nobody", "everyone", "an echo", "the owl"],
    ["laughs", "dreams", "whistles", "yawns", "idles", "objects", "blushes", "grumbles", "applauds",
    "knocks", "dwells", "jogs", "practises", "remains", "quarrels", "vanishes", "meditates"],
    ["by the lake", "at the window", "upstairs", "in the gym", "behind my tree", "next door",
    "abroad", "on the bridge", "under an oak", "downtown", "near the zoo", "overhead", "till dawn"])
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
    hints:
      - Write down the first letter of each word, then cross out the repeats.
    solution: The first letters are {{ f }}.
    mistakes:
      small:
        answer: outcomes(lower(f))
        message: A capital and its small letter are different outcomes.
  second_letters:
    prompt: What is the outcome space of $s$?
    answer: outcomes(s)
    solution: The second letters are {{ s }}.
  p_first:
    prompt: Find $P(f = \text{‘{{ first }}’})$.
    answer: probability(f, first)
    solution: The share of the words with this first letter is {{ count(f, first) }}/{{ len(f) }}.
    mistakes:
      outcomes:
        answer: 1/len(outcomes(f))
        message: The words are equally likely, but the letters are not.
      distinct:
        answer: count(f, first)/len(outcomes(f))
        message: Divide by the number of words, and not of different letters.
  p_second:
    prompt: Find $P(s = \text{‘{{ second }}’})$.
    answer: probability(s, second)
    solution: The share of the words with this second letter is {{ count(s, second) }}/{{ len(s) }}.
    mistakes:
      outcomes:
        answer: 1/len(outcomes(s))
        message: The words are equally likely, but the letters are not.
      distinct:
        answer: count(s, second)/len(outcomes(s))
        message: Divide by the number of words, and not of different letters.
  joint:
    prompt: Find the joint probability $P(f = \text{‘{{ first }}’}, s = \text{‘{{ second }}’})$.
    answer: joint(s, second, f, first)
    hints:
      - Count the words in which both letters match.
    solution: >-
      The pairs of letters are {{ pairs(f, s) }}. The share that match is
      {{ count(where(s, f, first), second) }}/{{ len(f) }}.
    mistakes:
      product:
        answer: probability(f, first)*probability(s, second)
        message: Multiplying is right only for letters that are independent.
  conditional:
    prompt: >-
      Find the conditional probability
      $P(s = \text{‘{{ second }}’} \mid f = \text{‘{{ first }}’})$.
    answer: conditional(s, second, f, first)
    follows: [part("joint")/part("p_first")]
    hints:
      - Keep only the words that meet the condition. What share of those match?
    solution: >-
      Divide the joint probability by $P(f = \text{‘{{ first }}’})$, which leaves
      {{ count(where(s, f, first), second) }}/{{ count(f, first) }}.
    mistakes:
      marginal:
        answer: probability(s, second)
        message: That takes no account of the first letter.
