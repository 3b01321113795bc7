title: Tomorrow's weather
summary: A Markov chain's transition matrix from one sequence, and the probability of a path.
data:
  climate: [[0.5, 0.3, 0.2], [0.3, 0.35, 0.35], [0.25, 0.35, 0.4]]
  first: ~ integers(1, 3)
  N: ~ integers(22, 28)
  x: ~ choice([1, 2, 3], climate[x[i - 1]], size=N, start=first)
  path: ~ choice([1, 2, 3], size=4)
  today: slice(x, 1, N - 1)
  tomorrow: slice(x, 2, N)
  steps:
    - entries(counts(where(tomorrow, today, 1), [1, 2, 3]))
    - entries(counts(where(tomorrow, today, 2), [1, 2, 3]))
    - entries(counts(where(tomorrow, today, 3), [1, 2, 3]))
  totals: matmul(steps, [1, 1, 1])
require:
  - min(totals) >= 4
  - steps != transpose(steps)
  - len(outcomes(path)) = 3
  - prod(steps[path[k - 1]][path[k]], k=2..4) > 0
model:
  parameters:
    p: {length: 3, meaning: the first row}
    q: {length: 3, meaning: the second row}
    r: {length: 3, meaning: the third row}
  likelihood: x_i ~ choice([1, 2, 3], [p, q, r][x[i - 1]])
text: |
  Each day's weather is recorded as 1 (sunny), 2 (cloudy) or 3 (wet). Here are {{ N }} days in order:

  {{ x }}

  Model them as a Markov chain, in which tomorrow's weather depends only on today's. In its
  *transition matrix*, row $j$ column $k$ is the probability that a day of kind $j$ is followed by a
  day of kind $k$, so each row adds up to 1. Call the rows $p$, $q$ and $r$. Take the first day as
  given, and use maximum likelihood estimates, with no smoothing.
parts:
  counts:
    prompt: Count the transitions. In row $j$ column $k$, give how often $j$ is followed by $k$.
    kind: matrix
    answer: steps
    tolerance: 0
    hints:
      - Go through the neighbouring pairs of days. There is one pair fewer than there are days.
    solution: Tally the {{ N - 1 }} pairs of neighbouring days, by the first day of each pair.
    mistakes:
      transposed:
        answer: transpose(steps)
        message: Rows and columns are swapped. The row is the earlier day.
  matrix:
    prompt: Estimate the transition matrix.
    kind: matrix
    answer: [mle(p), mle(q), mle(r)]
    points: 2
    follows: ['part("counts")/matmul(part("counts"), [1, 1, 1])']
    hints:
      - The days that follow a sunny day are like rolls of one die. So are those of each other row.
    solution: Divide each row of counts by its own total. The totals are {{ totals }}.
    mistakes:
      joint:
        answer: steps/(N - 1)
        message: These are shares of all the pairs. Each row must add up to 1 by itself.
      transposed:
        answer: transpose([mle(p), mle(q), mle(r)])
        message: Rows and columns are swapped. The row is the earlier day.
      last_day:
        answer: steps/entries(counts(x, [1, 2, 3]))
        message: Nothing follows the last day, so it does not count in its row's total.
  path:
    prompt: >-
      Today is of kind {{ path[1] }}. By the fitted chain, what is the probability that today and
      the next three days are {{ path }}, in that order?
    answer: prod(part("matrix")[path[k - 1]][path[k]], k=2..4)
    hints:
      - Multiply one entry of the matrix for each step. Today is known, so it has no factor.
    solution: >-
      Multiply the probabilities of the three steps:
      ${{ steps[path[1]][path[2]] }}/{{ totals[path[1]] }}$,
      ${{ steps[path[2]][path[3]] }}/{{ totals[path[2]] }}$ and
      ${{ steps[path[3]][path[4]] }}/{{ totals[path[3]] }}$.
    mistakes:
      start:
        answer: probability(x, path[1])*prod(part("matrix")[path[k - 1]][path[k]], k=2..4)
        message: Today's weather is given, so its own probability is no factor.
      independent:
        answer: prod(probability(x, path[k]), k=2..4)
        message: That takes the days to be independent. Each depends on the day before.
  two_days:
    prompt: >-
      Today is of kind {{ path[1] }}. What is the probability that the day after tomorrow is of
      kind {{ path[3] }}?
    answer: matmul(part("matrix"), part("matrix"))[path[1]][path[3]]
    hints:
      - Tomorrow can be of any kind. Add up the three ways.
    solution: >-
      Add up the three paths through tomorrow. That is row {{ path[1] }} of the matrix times its
      column {{ path[3] }}, which is one entry of the matrix's square.
    mistakes:
      one_day:
        answer: part("matrix")[path[1]][path[3]]
        message: That is the probability for tomorrow, and there are two steps here.
      squared:
        answer: part("matrix")[path[1]][path[3]]^2
        message: Square the matrix, not the entry. Tomorrow can be of any kind.
