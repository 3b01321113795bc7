title: Perplexity
summary: How surprised a bigram model is, with and without smoothing.
data:
  people: ~ sample(["we", "they", "you", "students", "sailors", "farmers"], size=2)
  verbs: ~ sample(["like", "cook", "buy", "sell", "eat", "want"], size=2)
  foods: ~ sample(["rice", "beans", "bread", "soup", "eggs", "fish", "pasta"], size=3)
  size: ~ integers(5, 7)
  corpus: ~ sentence(people, ["", "", "often"], verbs, ["", "", "good"], foods, size=size)
  familiar: ~ sample(corpus)
  strange: ~ sentence(people, verbs, ["mangoes", "olives", "noodles", "lentils"])
  known: combined(vocabulary(corpus), ["</s>", "<UNK>"])
  k: ~ choice([0.1, 0.2, 0.5, 1])
require: count(tokens(strange, known), "<UNK>") = 1
text: |
  A bigram model is trained on this corpus.

  {{ table(corpus, header=["sentence"]) }}

  Each sentence has a start mark `<s>` before it and an end mark `</s>` after it. The model predicts
  every word and the end mark. If it gives a sentence the probability $P$ in $M$ predictions, its
  *perplexity* on that sentence is $P^{-1/M}$.

  The vocabulary is the words of the corpus, `</s>`, and `<UNK>`, which stands for any other word.
  It leaves out `<s>`. Add-$k$ smoothing adds $k$ to the count of every bigram that ends in a member
  of the vocabulary, whatever it starts with. Type `inf` for any answer that is infinite.
parts:
  size:
    prompt: How large is the vocabulary?
    answer: len(known)
    tolerance: 0
    solution: It is {{ known }}.
    mistakes:
      no_marks:
        answer: len(known) - 2
        message: The vocabulary holds more than the words of the corpus.
      one_mark:
        answer: len(known) - 1
        message: Read again what the vocabulary holds besides words.
      start:
        answer: len(known) + 1
        message: The vocabulary leaves out the start mark.
  familiar:
    prompt: With no smoothing, what is the perplexity on ‘{{ familiar }}’?
    answer: perplexity(corpus, familiar)
    solution: |
      $P$ is the product of these, and $M = {{ len(ngrams(familiar)) }}$.

      {{ table(ngram_table(corpus, familiar), header=["bigram", "probability"]) }}
    points: 2
    hints:
      - $M$ is the number of words plus one.
    mistakes:
      words:
        answer: sentence_probability(corpus, familiar)^(-1/len(words(familiar)))
        message: The end mark is a prediction too.
        credit: 0.5
      start:
        answer: sentence_probability(corpus, familiar)^(-1/(len(words(familiar)) + 2))
        message: The start mark is not predicted.
      no_root:
        answer: 1/sentence_probability(corpus, familiar)
        message: Perplexity is for each prediction, so take the root.
      bits: {answer: 'cross_entropy(corpus, familiar)', message: That is the cross-entropy in bits.}
  strange:
    prompt: With no smoothing, what is the perplexity on ‘{{ strange }}’?
    answer: perplexity(corpus, strange, vocabulary=known)
    solution: One of its bigrams was never seen, so $P = 0$, whatever the others are.
    mistakes:
      zero:
        answer: 0
        message: That is the sentence's probability. The perplexity is a negative power of it.
  smoothed:
    prompt: Now smooth with $k = {{ k }}$. What is the probability of ‘{{ strange }}’?
    answer: sentence_probability(corpus, strange, k=k, vocabulary=known)
    solution: |
      Add $k$ to the count of each bigram, and ${{ len(known) }}k$ to the count of its first word.
      Then multiply the quotients.

      {{ table(ngram_table(corpus, strange, k=k, vocabulary=known),
         header=["bigram", "probability"]) }}
    points: 2
    hints:
      - After `<UNK>` every count is 0, so every member of the vocabulary is equally likely.
    mistakes:
      start:
        answer: sentence_probability(corpus, strange, k=k, vocabulary=combined(known, ["<s>"]))
        message: The vocabulary leaves out the start mark.
      no_end:
        answer: sentence_probability(corpus, join(["<s>", strange]), k=k, vocabulary=known)
        message: The end mark must be predicted too.
  smoothed_perplexity:
    prompt: What is the smoothed model's perplexity on that sentence?
    answer: perplexity(corpus, strange, k=k, vocabulary=known)
    solution: Raise that probability to the power $-1/{{ len(ngrams(strange)) }}$.
    follows: ['part("smoothed")^(-1/(len(words(strange)) + 1))']
    mistakes:
      words:
        answer: part("smoothed")^(-1/len(words(strange)))
        message: The end mark is a prediction too.
      start:
        answer: part("smoothed")^(-1/(len(words(strange)) + 2))
        message: The start mark is not predicted.
