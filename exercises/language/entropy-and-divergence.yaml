title: Entropy and divergence
summary: Entropy, cross-entropy and KL divergence, and maximum likelihood as the least divergence.
data:
  N: ~ integers(30, 60)
  shares: ~ shuffle([0.45, 0.35, 0.2])
  c: ~ multinomial(shares, size=N)
  guess: ~ choice([0.2, 0.25, 0.3, 0.7, 0.75, 0.8])
  p: c/N
  q: '[guess^2, 2*guess*(1 - guess), (1 - guess)^2]'
require:
  - min(c) >= 4
  - kl_divergence(p, q) > 0.1
  # So that even the best model is plainly not exact.
  - abs(c[2]^2/(4*c[1]*c[3]) - 1) > 0.4
model:
  parameters:
    theta: {min: 0, max: 1}
  likelihood: c ~ multinomial([theta^2, 2*theta*(1 - theta), (1 - theta)^2])
text: |
  A two-word review is sorted by how many of its words are positive. Here are $N = {{ N }}$ of them.

  {{ table(["both", "one", "neither"], c, header=["positive words", "reviews"]) }}

  Let $p$ be the *empirical* distribution: the counts $c_1, c_2, c_3$, each divided by $N$. A model
  says that each word is positive with probability $\theta$, independently, so that the three kinds
  have the probabilities
  $q_\theta = (\theta^2,\ 2\theta(1 - \theta),\ (1 - \theta)^2)$.

  Use logarithms to base 2, so that the answers are in bits.
parts:
  entropy:
    prompt: Find the entropy, $H(p) = -\sum_k p_k \log_2 p_k$.
    answer: entropy(p)
    unit: bits
    solution: |
      Add up the last column.

      {{ table(c/N, round(-log2(c/N), 4), round(-c/N*log2(c/N), 4),
         header=["p", "−log₂ p", "product"]) }}
    mistakes:
      unweighted:
        answer: -sum(log2(p_i))
        message: Weight each logarithm by its probability.
  cross_entropy:
    prompt: >-
      Someone guesses that $\theta = {{ guess }}$. Find the cross-entropy $H(p, q_\theta)$: the mean
      of $-\log_2 q_\theta$ over these reviews.
    answer: cross_entropy(p, q)
    unit: bits
    hints:
      - The data give the weights, and the model goes inside the logarithm.
    solution: |
      Add up the last column.

      {{ table(c/N, q, round(-c/N*log2(q), 4), header=["p", "q", "−p log₂ q"]) }}
    mistakes:
      own: {answer: entropy(q), message: That is the model's own entropy. The data give the weights.}
  divergence:
    prompt: For the same guess, find the Kullback–Leibler divergence $D(p \,\|\, q_\theta)$.
    answer: kl_divergence(p, q)
    unit: bits
    follows: ['part("cross_entropy") - part("entropy")']
    solution: It is $\sum_k p_k \log_2 (p_k/q_k)$, which is the cross-entropy less the entropy.
  link:
    prompt: >-
      How does the log-likelihood of these reviews, in the order in which they came and to base 2,
      depend on the divergence $D$ of the model?
    choices:
      - {text: '$-N(H(p) + D)$', right: true}
      - {text: '$N(H(p) + D)$'}
      - {text: '$-N(H(p) - D)$'}
      - {text: '$-H(p) - ND$'}
    solution: >-
      The log-likelihood is $\sum_k N p_k \log_2 q_k$, which is $-N$ times the cross-entropy. The
      entropy does not depend on $\theta$, so the likelihood is greatest where $D$ is least.
  best:
    ask: estimate
    of: theta
    prompt: Which $\theta$ makes the divergence least?
    points: 2
    hints:
      - By the last part, it is the maximum-likelihood estimate.
    mistakes:
      both:
        answer: sqrt(c[1]/N)
        message: That fits only the reviews with two positive words. Use all three counts.
  least:
    prompt: What is the divergence at that $\theta$?
    answer: kl_divergence(p, [mle(theta)^2, 2*mle(theta)*(1 - mle(theta)), (1 - mle(theta))^2])
    unit: bits
    solution: >-
      At the estimate, $q_\theta$ is
      {{ round([mle(theta)^2, 2*mle(theta)*(1 - mle(theta)), (1 - mle(theta))^2], 5) }}. Work out
      the divergence as before. It is not 0, because no value of $\theta$ matches all three counts.
    mistakes:
      zero:
        answer: 0
        message: The divergence is 0 only if the model matches every count, and this one cannot.
