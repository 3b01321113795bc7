title: Linked genes
summary: A multinomial whose cells all depend on one parameter.
data:
  linkage: ~ uniform(0.3, 0.8)
  plants: ~ integers(150, 400)
  c: ~ multinomial([(2 + linkage)/4, (1 - linkage)/4, (1 - linkage)/4, linkage/4], size=plants)
  guess: ~ uniform(0.1, 0.3, decimals=2)
require: min(c) > 0
model:
  parameters: {theta: {min: 0, max: 1, meaning: the linkage parameter}}
  likelihood: c ~ multinomial([1/2 + theta/4, (1 - theta)/4, (1 - theta)/4, theta/4])
symbols:
  c: {meaning: the four counts in the order of the table}
text: |
  Two genes on one chromosome tend to be inherited together. In a breeding experiment each plant
  falls, independently, into one of four classes, with probabilities
  $$\frac{2 + \theta}{4}, \quad \frac{1 - \theta}{4}, \quad \frac{1 - \theta}{4},
  \quad \frac{\theta}{4},$$
  where $\theta$ measures how closely the genes are linked. The counts $c_1, \dots, c_4$ are:

  {{ table(["purple, long", "purple, round", "red, long", "red, round"], c,
     header=["flower, pollen", "plants"]) }}
parts:
  log_likelihood: {ask: log_likelihood}
  derivative: {ask: derivative}
  mle:
    ask: estimate
    points: 2
    hints:
      - Clear the fractions to get a quadratic. Only one of its roots lies between 0 and 1.
    mistakes:
      last_class:
        answer: 4*c[4]/sum(c)
        message: That fits the last class alone. All four bear on the parameter.
      moments:
        answer: (c[1] - c[2] - c[3] + c[4])/sum(c)
        message: That matches one contrast of the counts, and does not maximise the likelihood.
      without_first:
        answer: c[4]/(c[4] + (c[2] + c[3])/2)
        message: The first class bears on the parameter too.
  em_step:
    prompt: >-
      EM treats the first class as two hidden ones, with probabilities $1/2$ and $\theta/4$.
      Starting from $\theta = {{ guess }}$, what is $\theta$ after one step?
    ask: em_step
    at: {theta: guess}
    solution: >-
      The second hidden class gets the share $\theta/(2 + \theta)$ of the first count, so its
      expected count is $z = {{ c[1] }} \times {{ guess }}/{{ 2 + guess }}$.
      The new $\theta$ is $(z + c_4)/(z + c_2 + c_3 + c_4)$.
    points: 2
    hints:
      - Share the first count between its two hidden classes, in proportion to their probabilities.
      - Now each count goes with a factor $\theta$ or $1 - \theta$, or neither, as for a coin.
    mistakes:
      limit: {answer: mle(theta), message: 'That is where EM ends, and one step is asked for.'}
      whole_class:
        answer: (c[1] + c[4])/sum(c)
        message: Only a share of the first count goes with the parameter.
      other_share:
        answer: (2*c[1]/(2 + guess) + c[4])/(2*c[1]/(2 + guess) + c[2] + c[3] + c[4])
        message: That uses the share of the other hidden class.
