title: Sample course
seed: stored-term
sets:
  week1:
    exercises: [exercises/sums.yaml]
