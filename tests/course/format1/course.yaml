format: 1
title: Sample course
seed: format-one
roster: roster.csv
sets:
  week1:
    exercises: [coin-map, sentence-letters, fish-slope, valid-distribution]
    due: 2020-02-03 17:00 Europe/London
    late: {1 day: 10%}
    extensions: {s4: 2020-02-10 17:00 Europe/London}
    excused: {s6: Illness}
    drop: [coin-map.no_data]
    overrides:
      - {student: s2, part: coin-map.constant, score: 0.5, reason: Right method}
