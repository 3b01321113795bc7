title: A coin and a prior belief
summary: The recipe with a prior, its constant, and what it says with no data.
data:
  bias: ~ choice([0.15, 0.25, 0.35, 0.7, 0.85])
  N: ~ integers(10, 60)
  D: ~ binomial(N, bias)
  t: ~ uniform(0.05, 0.95, decimals=2)
require: [D > 0, D < N]
model:
  parameters: {theta: {min: 0, max: 1, meaning: the probability of heads}}
  likelihood: D ~ binomial(N, theta)
  prior: theta*(1 - theta)
symbols:
  N: {meaning: the number of tosses}
  D: {meaning: the number of heads}
text: |
  A coin lands heads with probability $\theta$. Coins are seldom very unfair, so before tossing
  it you describe your belief about $\theta$ by the prior density
  $$p(\theta) = b\,\theta(1 - \theta), \qquad 0 \le \theta \le 1,$$
  where $b$ is a constant. You then toss the coin $N = {{ N }}$ times and see $D = {{ D }}$ heads.
parts:
  constant:
    prompt: What must $b$ be for $p(\theta)$ to be a probability density?
    answer: 1/(1/2 - 1/3)
    hints:
      - The area under a density is 1. Integrate $\theta - \theta^2$ from 0 to 1.
    solution: The area under $b(\theta - \theta^2)$ is $b(1/2 - 1/3)$, and it must be 1.
    mistakes:
      area: {answer: 1/2 - 1/3, message: That is the area without the constant.}
      peak: {answer: 4, message: 'It is the area under a density that must be 1, and not its peak.'}
  density:
    prompt: What is the prior density at $\theta = {{ t }}$?
    answer: part("constant")*t*(1 - t)
    solution: $b \times {{ t }} \times {{ 1 - t }}$
    mistakes:
      unscaled: {answer: t*(1 - t), message: The constant is missing.}
  log_posterior: {ask: log_likelihood, method: map}
  derivative: {ask: derivative, method: map}
  formula: {ask: estimator, method: map}
  map:
    ask: estimate
    method: map
    points: 2
    mistakes:
      heads_only: {answer: (D + 1)/(N + 1), message: The prior has a factor for tails too.}
  no_data:
    prompt: What was the MAP estimate before the first toss, when $D = N = 0$?
    ask: estimator
    method: map
    at: {D: 0, N: 0}
    hints:
      - With no data the posterior is the prior. Where is its peak?
    solution: With no data the posterior is the prior, which peaks midway between 0 and 1.
