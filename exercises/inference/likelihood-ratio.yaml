title: Do the seeds live up to the packet?
summary: A likelihood-ratio test of a proportion, with its p-value and the decision.
data:
  N: ~ integers(40, 120)
  claim: ~ choice([0.6, 0.65, 0.7, 0.75, 0.8, 0.85])
  shortfall: ~ uniform(0.03, 0.15)
  D: ~ binomial(N, claim - shortfall)
model:
  parameters: {theta: {min: 0, max: 1, meaning: the probability that a seed sprouts}}
  likelihood: D ~ binomial(N, theta)
require:
  - 'likelihood_ratio(hypothesis={"theta": claim}) > 1.5'
  - 'likelihood_ratio(hypothesis={"theta": claim}) < 10'
  - 'abs(p_value(hypothesis={"theta": claim}) - 0.05) > 0.01'
text: |
  A packet says that each seed sprouts with probability {{ claim }}. You sow $N = {{ N }}$ seeds,
  which sprout independently, each with probability $\theta$. Of them, $D = {{ D }}$ sprout.

  Test the packet's claim against any other value of $\theta$, higher or lower.
parts:
  mle: {ask: estimate, points: 0.5}
  best: {ask: log_likelihood, at: {theta: mle(theta)}}
  claimed: {ask: log_likelihood, at: {theta: claim}}
  statistic: {ask: likelihood_ratio, hypothesis: {theta: claim}}
  p_value: {ask: p_value, hypothesis: {theta: claim}}
  decision:
    prompt: At the 5% level, what do you conclude?
    points: 0.5
    choices:
      - {text: The claim is rejected., right: 'part("p_value") < 0.05'}
      - {text: The data are too weak to reject the claim., right: 'part("p_value") >= 0.05'}
      - text: The claim is shown to be true.
        message: A test can fail to reject a claim, but it cannot prove one.
    solution: Reject the claim just when the p-value is below 0.05.
