title: The die behind the letters
summary: A hidden variable, one step of EM, and what can be estimated at all.
data:
  text: >-
    ~ sentence(["Sam", "Tom", "Eve", "Ida", "Omar", "Nina", "Kim", "Zoe"],
    ["laughs last", "lingers little", "looks lost", "reads regularly", "sings simply"],
    ["and", "but", "yet"],
    ["wanders warily", "hurries humbly", "comes cold", "pays patiently", "dines discreetly"])
  word: words(text)
  f: letter(word, 1)
  s: letter(word, 2)
  seen: ['(f[1], s[1])', '(f[2], s[2])', '(f[4], s[4])', '(f[5], s[5])']
  shares: ~ dirichlet([4, 8, 4, 8])
  rolls: ~ integers(40, 150)
  c: ~ multinomial(shares, size=rolls)
  guess: ~ dirichlet([4, 4, 4, 4, 4, 4], decimals=2)
require: [min(c) > 0, 'guess[2] != guess[3]']
model:
  parameters: {p: {min: 0, max: 1, length: 6, total: 1, meaning: the probability of each face}}
  likelihood: c ~ multinomial([p_1, p_2 + p_3, p_4, p_5 + p_6])
symbols:
  c: {meaning: the four counts in the order of the table}
text: |
  > {{ text }}.

  A loaded die shows face $j$ with probability $p_j$, and so picks word $j$ of this sentence. You
  see neither the die nor the word, only the word's first two letters, in their own case. After
  {{ rolls }} independent rolls the counts $c_1, \dots, c_4$ are:

  {{ table(seen, c, header=["letters seen", "count"]) }}

  The EM algorithm starts from a guess at $p_1, \dots, p_6$. Take the guess to be {{ guess }}.
parts:
  log_likelihood: {ask: log_likelihood}
  expected:
    prompt: >-
      *E step.* Under the guess, and given the counts, what is the expected number of rolls that
      showed face 2?
    answer: c[2]*guess[2]/(guess[2] + guess[3])
    unit: rolls
    solution: >-
      Faces 2 and 3 look alike, so face 2 gets its share of their count:
      ${{ c[2] }} \times {{ guess[2] }}/({{ guess[2] }} + {{ guess[3] }})$.
    hints:
      - Share a count among the faces that could have caused it, in proportion to the guess.
    mistakes:
      halved: {answer: 'c[2]/2', message: The guess does not make the two faces equally likely.}
      no_counts:
        answer: rolls*guess[2]
        message: That is what the guess expects before the counts are seen.
      share:
        answer: guess[2]/(guess[2] + guess[3])
        message: That is a share, and a number of rolls is asked for.
      unscaled:
        answer: c[2]*guess[2]
        message: The shares of the faces that look alike must add up to 1.
  em_step:
    prompt: '*M step.* Give the six probabilities after one whole step of EM from the guess.'
    ask: em_step
    at: {p: guess}
    solution: Share out each count like that, and divide each face's expected count by {{ rolls }}.
    points: 2
    mistakes:
      halved:
        answer: '[c[1], c[2]/2, c[2]/2, c[3], c[4]/2, c[4]/2]/rolls'
        message: Share each count by the guess, and not equally.
  total:
    prompt: >-
      What is the maximum likelihood estimate of the probability that the word begins
      ‘{{ f[2] }}{{ s[2] }}’?
    ask: estimate
    of: p_2 + p_3
    solution: These letters were seen in {{ c[2] }} of the {{ rolls }} rolls.
    mistakes:
      guess:
        answer: guess[2] + guess[3]
        message: That is the guess. The estimate comes from the counts.
      faces: {answer: 2/6, message: That is for a fair die.}
  estimable:
    prompt: Which of these could be pinned down, given enough rolls?
    several: true
    points: 2
    choices:
      - {text: $p_1$, right: true}
      - {text: $p_5 + p_6$, right: true}
      - {text: $p_1 + p_4$, right: true}
      - {text: $p_5$}
      - {text: $p_2 - p_3$}
      - {text: $p_3 + p_4$}
    solution: >-
      Words that share both letters cannot be told apart. The likelihood depends only on their
      total, so every way of splitting that total fits equally well.
