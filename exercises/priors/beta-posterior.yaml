title: The whole posterior
summary: A Beta posterior, its mode and its mean, and the next toss.
data:
  a: ~ integers(2, 15)
  b: ~ integers(2, 15)
  bias: ~ uniform(0.1, 0.9)
  N: ~ integers(8, 45)
  D: ~ binomial(N, bias)
model:
  parameters: {theta: {min: 0, max: 1, meaning: the probability of heads}}
  likelihood: D ~ binomial(N, theta)
  prior: theta ~ beta(a, b)
symbols:
  N: {meaning: the number of tosses}
  D: {meaning: the number of heads}
  a: {meaning: the prior's first parameter}
  b: {meaning: its second}
text: |
  A coin lands heads with probability $\theta$. Your prior for $\theta$ is Beta$(a, b)$ with
  $a = {{ a }}$ and $b = {{ b }}$. That distribution has a density proportional to
  $\theta^{a - 1}(1 - \theta)^{b - 1}$, and mean $a/(a + b)$. You toss the coin $N = {{ N }}$ times
  and see $D = {{ D }}$ heads.
parts:
  mle:
    prompt: For comparison, what is the maximum likelihood estimate, which ignores the prior?
    ask: estimate
  posterior:
    ask: posterior
    solution: >-
      The posterior is proportional to the likelihood times the prior, which is the product below.
      Without its constant factors, that is $\theta^{D + a - 1} (1 - \theta)^{N - D + b - 1}$.
  parameters:
    prompt: The posterior is a Beta distribution too. Give its two parameters, in the order $a, b$.
    answer: [a + D, b + N - D]
    tolerance: 0
    solution: The heads add to the power of $\theta$, and the tails to the power of $1 - \theta$.
    mistakes:
      tosses: {answer: '[a + D, b + N]', message: Check what is added to the second parameter.}
      powers:
        answer: '[a + D - 1, b + N - D - 1]'
        message: Those are the powers in the density, which are not its parameters.
  mode:
    ask: estimate
    method: map
    mistakes:
      prior:
        answer: (a - 1)/(a + b - 2)
        message: That is the mode of the prior, without the tosses.
  mean:
    ask: posterior_mean
    mistakes:
      prior: {answer: a/(a + b), message: 'That is the mean of the prior, without the tosses.'}
  next_toss:
    prompt: Given what you have seen, what is the probability that the next toss lands **tails**?
    ask: predictive
    at: {D: 0, N: 1}
    solution: It is the posterior mean of $1 - \theta$, which is ${{ b + N - D }}/{{ a + b + N }}$.
    hints:
      - Average the probability of tails over the posterior.
    mistakes:
      heads: {answer: posterior_mean(theta), message: That is the probability of heads.}
      mode:
        answer: 1 - map(theta)
        message: That takes the mode as certain. Average over the whole posterior.
      mle: {answer: 1 - mle(theta), message: That leaves out the prior.}
  two_heads:
    prompt: And the probability that the next two tosses both land heads?
    ask: predictive
    at: {D: 2, N: 2}
    solution: >-
      The first head has probability ${{ a + D }}/{{ a + b + N }}$, and given that, the second has
      ${{ a + D + 1 }}/{{ a + b + N + 1 }}$. Multiply them.
    hints:
      - The first of those heads would change your posterior before the second toss.
    mistakes:
      squared:
        answer: posterior_mean(theta)^2
        message: The tosses are independent only if the coin's probability is known.
      mode:
        answer: map(theta)^2
        message: That takes the mode as certain. Average over the whole posterior.
      mle: {answer: mle(theta)^2, message: That leaves out the prior.}
