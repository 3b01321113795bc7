title: What is in the net?
summary: A categorical model of a catch, beside a deterministic one.
data:
  species: ~ sample(["bass", "cod", "haddock", "hake", "herring", "plaice", "sole"], size=4)
  stock: ~ dirichlet([4, 4, 4, 4])
  size: ~ integers(18, 32)
  catch: ~ choice(species, stock, size=size)
  c: entries(counts(catch, species))
require: min(c) > 0 and count(c, max(c)) = 1
model:
  parameters: {p: {min: 0, max: 1, length: 4, total: 1, meaning: the probability of each species}}
  likelihood: c ~ multinomial(p)
symbols:
  c: {meaning: the count of each species}
  N: {definition: sum(c_i), meaning: the number of fish}
text: |
  A boat lands these fish, in order:

  > {{ catch }}

  Its waters hold only these four species: {{ species }}.

  We compare two models of the next fish. The *categorical* model says that each fish is of species
  $i$ with probability $p_i$, independently of the others. The *deterministic* model names one
  species and predicts it every time. Write $c_i$ for the number caught of species $i$.
parts:
  counts:
    prompt: How many fish of each species were caught?
    answer: counts(catch, species)
    tolerance: 0
    solution: Tally the list. The four counts must add up to {{ len(catch) }}.
  formula: {ask: estimator}
  probabilities:
    prompt: Give the maximum likelihood estimate of each species' probability.
    answer: labelled(species, mle(p))
    solution: Divide each count by the size of the catch, {{ sum(c) }}.
    follows: ['add_k(part("counts"), 0)']
    points: 2
    mistakes:
      counts:
        answer: counts(catch, species)
        message: Those are counts. Probabilities add up to 1.
      smoothed:
        answer: add_k(counts(catch, species), 1)
        message: That adds one to each count, which maximum likelihood does not.
  single_answer:
    prompt: Which species should the deterministic model name, to be right most often?
    choices: species
    answer: most_common(catch)
    solution: It should name the *mode*, which is the commonest species.
  error_rate:
    prompt: On what fraction of this catch is that deterministic model wrong?
    answer: 1 - max(c)/sum(c)
    solution: It is right about {{ max(c) }} of the {{ sum(c) }} fish, and wrong about the rest.
    mistakes:
      right: {answer: max(c)/sum(c), message: That is how often it is right.}
      count:
        answer: sum(c) - max(c)
        message: That is a number of fish, and a fraction is asked for.
      guessing:
        answer: 1 - sum(c_i^2)/sum(c)^2
        message: That is for guessing at random from the categorical model.
      species:
        answer: 3/4
        message: That is the share of the species that it never names. Count fish.
