title: Better than adding one
summary: Interpolation, Good–Turing and Kneser–Ney on a small corpus.
data:
  people: ~ sample(["we", "they", "you", "students", "sailors", "farmers"], size=3)
  verbs: ~ sample(["like", "cook", "buy", "sell", "eat", "want"], size=2)
  foods: ~ sample(["rice", "beans", "bread", "soup", "eggs", "fish", "pasta"], size=3)
  size: ~ integers(6, 7)
  corpus: ~ sentence(people, verbs, ["", "", "good"], foods, size=size)
  sentence: ~ sample(corpus)
  verb: words(sentence)[2]
  word: words(sentence)[3]
  weight: ~ choice([0.6, 0.7, 0.8, 0.9])
  d: ~ choice([0.5, 0.6, 0.75, 0.8])
  bigrams: counts(ngrams(corpus))
  once: count(entries(bigrams), 1)
  twice: count(entries(bigrams), 2)
  together: count(ngrams(corpus), join([verb, word]))
  after: count(tokens(corpus), verb)
require:
  - 0 < 2*twice < once
  - backoff_weight(corpus, verb, 1) < 1
  - abs(continuation_probability(corpus, word)/ngram_probability(corpus, word) - 1) > 0.2
text: |
  Here is a very small corpus.

  {{ table(corpus, header=["sentence"]) }}

  Put a start mark `<s>` before each sentence and an end mark `</s>` after it. Bigrams with a mark in
  them count like any others. The unigram model counts words and end marks, but not start marks.
  Write $c(v\,w)$ for the count of a bigram, and $c(v)$ for the number of bigrams that start with $v$.
parts:
  interpolated:
    prompt: >-
      *Interpolation* mixes two maximum likelihood estimates, with the weight {{ weight }} on the
      bigram model and the rest on the unigram model. Find $P({{ word }} \mid {{ verb }})$.
    answer: ngram_probability(corpus, word, verb, weights=[weight, 1 - weight])
    solution: >-
      The bigram estimate is ${{ together }}/{{ after }}$, and the unigram estimate is
      ${{ count(tokens(corpus), word) }}/{{ len(ngrams(corpus)) }}$. Multiply them by {{ weight }}
      and {{ 1 - weight }}, and add.
    mistakes:
      no_marks:
        answer: weight*together/after + (1 - weight)*probability(tokens(corpus), word)
        message: The unigram model counts the end marks too.
        credit: 0.5
  unseen:
    prompt: >-
      Let $N_r$ be the number of different bigrams that occur exactly $r$ times. *Good–Turing* sets
      aside some probability for all the bigrams that were never seen. How much, in total?
    answer: unseen_mass(bigrams)
    hints:
      - The chance of meeting a new bigram is judged by those that have been met only once.
    solution: |
      It is $N_1 = {{ once }}$ over the number of bigrams in the corpus, {{ sum(bigrams) }}.

      {{ table(counts_of_counts(bigrams), header=["count r", "bigrams with that count"]) }}
    mistakes:
      types:
        answer: once/len(bigrams)
        message: Divide by the number of bigrams in the corpus, counting repeats.
  adjusted:
    prompt: >-
      Good–Turing replaces a count $r$ by $(r + 1)N_{r+1}/N_r$. What is the adjusted count of a
      bigram that was seen once?
    answer: good_turing_count(bigrams, 1)
    solution: It is $2 N_2/N_1$, with $N_2 = {{ twice }}$ and $N_1 = {{ once }}$.
    mistakes:
      probability:
        answer: good_turing(bigrams, 1)
        message: That is its probability, and the count is asked for.
      occurrences:
        answer: 4*twice/once
        message: A bigram that occurs twice is still one bigram in $N_2$.
  continuation:
    prompt: >-
      A word's *continuation probability* is the share of the different bigrams that end in it. Find
      that of ‘{{ word }}’.
    answer: continuation_probability(corpus, word)
    hints:
      - List each bigram once, however often it occurs.
    solution: >-
      There are {{ len(bigrams) }} different bigrams, and ‘{{ word }}’ ends
      {{ len(bigrams)*continuation_probability(corpus, word) }} of them.
    mistakes:
      frequency:
        answer: ngram_probability(corpus, word)
        message: That counts every occurrence. Count each different bigram once.
  freed:
    prompt: >-
      *Kneser–Ney* takes a discount $d = {{ d }}$ from each $c(v\,w)$ that is not 0, and then divides
      by $c(v)$. How much probability does that set free, when $v$ is ‘{{ verb }}’?
    answer: backoff_weight(corpus, verb, d)
    solution: >-
      The discount is taken once for each different word that follows ‘{{ verb }}’. Their number is
      {{ after*backoff_weight(corpus, verb, 1) }}, and $c(v) = {{ after }}$.
    mistakes:
      once:
        answer: d/after
        message: The discount is taken once for each different word that follows.
  kneser_ney:
    prompt: >-
      Kneser–Ney shares out what it has set free among all words, seen after $v$ or not, in
      proportion to their continuation probabilities. Find $P({{ word }} \mid {{ verb }})$.
    answer: ngram_probability(corpus, word, verb, discount=d)
    points: 2
    follows: ['(together - d)/after + part("freed")*part("continuation")']
    solution: >-
      Add the discounted estimate, $({{ together }} - {{ d }})/{{ after }}$, to the product of the
      last two answers.
    mistakes:
      no_discount:
        answer: together/after + part("freed")*part("continuation")
        message: The discount must be taken from this bigram's count too.
