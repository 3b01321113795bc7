title: A bigram language model
summary: Unigram and bigram estimates, and the probability of a sentence.
data:
  animals: ~ sample(["cats", "dogs", "owls", "foxes", "crows", "goats", "geese", "hens"], size=3)
  verbs: ~ sample(["chase", "watch", "hear", "follow", "avoid", "fear"], size=2)
  size: ~ integers(6, 8)
  corpus: >-
    ~ sentence(["", "", "young", "hungry"], animals, verbs, ["", "", "", "young"], animals,
    ["", "", "today"], size=size)
  test: ~ sample(corpus)
  word: ~ sample(animals)
  verb: ~ sample(verbs)
  opener: words(test)[1]
  together: count(ngrams(corpus), join([word, verb]))
require:
  - together > 0
  - count(ngrams(corpus), join([word, "</s>"])) > 0
text: |
  Here is a very small corpus.

  {{ table(corpus, header=["sentence"]) }}

  Put a start mark `<s>` before each sentence and an end mark `</s>` after it. A model predicts
  every word and the end mark, but never the start mark. So the *unigram* model counts words and end
  marks, and the *bigram* model gives each of them a probability that depends on the word or mark
  just before. Use maximum likelihood estimates, with no smoothing.
parts:
  tokens:
    prompt: How many tokens does the unigram model count in this corpus?
    answer: len(ngrams(corpus, 1))
    unit: tokens
    tolerance: 0
    solution: There are {{ len(tokens(corpus)) }} words and {{ len(corpus) }} end marks.
    mistakes:
      no_marks: {answer: len(tokens(corpus)), message: The end marks count too.}
      both_marks: {answer: len(tokens(corpus)) + 2*len(corpus), message: Start marks do not count.}
      types:
        answer: len(vocabulary(corpus)) + 1
        message: That counts each word once. Count every occurrence.
  unigram:
    prompt: What is the unigram probability of ‘{{ word }}’?
    answer: ngram_probability(corpus, word)
    solution: Divide its count, {{ count(tokens(corpus), word) }}, by the number of tokens.
    follows: ['count(tokens(corpus), word)/part("tokens")']
    mistakes:
      no_marks: {answer: 'probability(tokens(corpus), word)', message: The end marks count too.}
      both_marks:
        answer: count(tokens(corpus), word)/(len(tokens(corpus)) + 2*len(corpus))
        message: Start marks do not count.
  bigram:
    prompt: Find the bigram probability $P({{ verb }} \mid {{ word }})$.
    answer: ngram_probability(corpus, verb, word)
    mistakes:
      joint:
        answer: together/len(ngrams(corpus))
        message: That is a joint probability, and a conditional one is asked for.
      reversed:
        answer: together/count(tokens(corpus), verb)
        message: 'The condition is reversed: that is the probability the other way round.'
      no_ends:
        answer: together/(count(tokens(corpus), word) - count(ngrams(corpus), join([word, "</s>"])))
        message: The word at the end of a sentence counts too.
    solution: >-
      Divide the count of ‘{{ word }} {{ verb }}’, {{ together }},
      by the count of ‘{{ word }}’, {{ count(tokens(corpus), word) }}.
    hints:
      - Find each ‘{{ word }}’, those at the end of a sentence too, and see what comes next.
  start:
    prompt: What is the bigram model's probability that a sentence starts with ‘{{ opener }}’?
    answer: ngram_probability(corpus, opener, "<s>")
    solution: It is the share of the {{ len(corpus) }} sentences that start so.
    mistakes:
      unigram:
        answer: ngram_probability(corpus, opener)
        message: That is its probability anywhere, by the unigram model.
      reversed:
        answer: count(ngrams(corpus), join(["<s>", opener]))/count(tokens(corpus), opener)
        message: That is the share of this word's uses that start a sentence.
  end:
    prompt: What is the probability that the end mark comes next, after ‘{{ word }}’?
    answer: ngram_probability(corpus, "</s>", word)
    solution: >-
      Divide the number of sentences that end in ‘{{ word }}’ by the count of that word,
      {{ count(tokens(corpus), word) }}.
    mistakes:
      reversed:
        answer: count(ngrams(corpus), join([word, "</s>"]))/len(corpus)
        message: That is the share of the sentences that end in this word.
  sentence:
    prompt: What probability does the bigram model give the sentence ‘{{ test }}’?
    answer: sentence_probability(corpus, test)
    solution: |
      Multiply these.

      {{ table(ngram_table(corpus, test), header=["bigram", "probability"]) }}
    points: 2
    hints:
      - Multiply one bigram probability for each word, and one more for the end mark.
    mistakes:
      unigram:
        answer: sentence_probability(corpus, test, n=1)
        message: That is the unigram model.
      no_end:
        answer: sentence_probability(corpus, join(["<s>", test]))
        message: The end mark must be predicted too.
        credit: 0.5
      no_start:
        answer: sentence_probability(corpus, join([test, "</s>"]))
        message: The first word must be predicted too.
