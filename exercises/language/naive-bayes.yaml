title: Good review or bad?
summary: Naive Bayes with smoothed word counts, and the posterior of a document.
data:
  praised: ~ integers(3, 4)
  good: >-
    ~ sentence(["great", "great", "funny", "clever", "long"], ["plot", "cast", "film"],
    ["", "great ending", "clever ending", "funny songs"], size=praised)
  bad: >-
    ~ sentence(["dull", "dull", "weak", "long"], ["plot", "cast", "film"],
    ["", "weak ending", "dull ending", "great music"], size=2)
  reviews: combined(good, bad)
  verdicts: combined(repeated("good", praised), repeated("bad", 2))
  test: >-
    ~ sentence(["great", "clever", "funny"], ["cast", "plot"], ["dull", "weak", "long"], "ending")
  word: words(test)[1]
  known: vocabulary(reviews)
  V: len(known)
require: count(tokens(reviews), word) > 0
text: |
  A classifier learns from these film reviews.

  {{ table(reviews, verdicts, header=["review", "class"]) }}

  It uses multinomial *naive Bayes*: given the class, each word of a review is drawn independently.
  A class's prior is its share of the reviews, unsmoothed. Word probabilities use add-1 smoothing
  over the vocabulary, which is all the words in the table. Every occurrence of a word counts. A
  word that is not in the vocabulary is ignored.

  The review to classify is ‘{{ test }}’.
parts:
  prior:
    prompt: What is the prior probability of the class *good*?
    answer: probability(verdicts, "good")
    solution: Of the {{ len(reviews) }} reviews, {{ praised }} are good.
    mistakes:
      equal: {answer: 1/2, message: The classes are not equally common.}
      tokens:
        answer: len(tokens(good))/len(tokens(reviews))
        message: That is a share of the words. Count reviews.
      smoothed: {answer: (praised + 1)/(len(reviews) + 2), message: The prior is not smoothed.}
  word_good:
    prompt: Find the smoothed probability $P({{ word }} \mid \text{good})$.
    answer: word_probability(reviews, verdicts, word, "good", k=1)
    solution: >-
      The good reviews hold {{ len(tokens(good)) }} tokens and the vocabulary has
      {{ V }} words, so this is
      $({{ count(tokens(good), word) }} + 1)/({{ len(tokens(good)) }} + {{ V }})$.
    hints:
      - The vocabulary is shared by the classes, but the count of tokens is not.
    mistakes:
      unsmoothed: {answer: 'probability(tokens(good), word)', message: That is not smoothed.}
      own_words:
        answer: (count(tokens(good), word) + 1)/(len(tokens(good)) + len(vocabulary(good)))
        message: The vocabulary is that of all the reviews.
      all_tokens:
        answer: (count(tokens(good), word) + 1)/(len(tokens(reviews)) + V)
        message: Count only the tokens of this class.
  word_bad:
    prompt: Find $P({{ word }} \mid \text{bad})$.
    answer: word_probability(reviews, verdicts, word, "bad", k=1)
    solution: >-
      The bad reviews hold {{ len(tokens(bad)) }} tokens and the vocabulary has
      {{ V }} words, so this is
      $({{ count(tokens(bad), word) }} + 1)/({{ len(tokens(bad)) }} + {{ V }})$.
    mistakes:
      unsmoothed: {answer: 'probability(tokens(bad), word)', message: That is not smoothed.}
      own_words:
        answer: (count(tokens(bad), word) + 1)/(len(tokens(bad)) + len(vocabulary(bad)))
        message: The vocabulary is that of all the reviews.
      all_tokens:
        answer: (count(tokens(bad), word) + 1)/(len(tokens(reviews)) + V)
        message: Count only the tokens of this class.
  joint:
    prompt: For each class, find the joint probability of that class and the new review.
    answer: bayes_joint(reviews, verdicts, test, k=1)
    solution: |
      Multiply each class's prior by its entries for the words of the new review.

      {{ table(known, entries(add_k(counts(tokens(good), known), 1)),
         entries(add_k(counts(tokens(bad), known), 1)), header=["word", "good", "bad"]) }}
    points: 2
    hints:
      - Multiply the prior by one probability for each word.
    mistakes:
      no_prior:
        answer: bayes_joint(reviews, verdicts, test, k=1)/marginal_table(verdicts)
        message: The prior of each class is missing.
      posterior:
        answer: bayes_posterior(reviews, verdicts, test, k=1)
        message: Those are posterior probabilities.
  posterior:
    prompt: What is the posterior probability that the new review is good?
    answer: bayes_posterior(reviews, verdicts, test, k=1)["good"]
    follows: ['add_k(part("joint"), 0)["good"]']
    solution: Divide the joint probability for *good* by the sum of the two.
    mistakes:
      joint:
        answer: bayes_joint(reviews, verdicts, test, k=1)["good"]
        message: That is the joint probability. One step remains.
      other:
        answer: bayes_posterior(reviews, verdicts, test, k=1)["bad"]
        message: That is the other class.
      no_prior:
        answer: add_k(bayes_joint(reviews, verdicts, test, k=1)/marginal_table(verdicts), 0)["good"]
        message: The prior of each class is missing.
