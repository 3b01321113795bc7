# Model-written and model-labelled. README.md gives the format.

- name: survivors
  spec: |
    title: Bulbs
    data:
      t: [12.9, 8.9, 10.8, 3.4]
      c: [18, 19]
    model:
      parameters: {r: {min: 0}}
      likelihood: ['t_i ~ exponential(r)', 'c_j ~ exponential(r, censored="right")']
    text: Bulbs failed at {{ t }}. Others still burned at {{ c }}.
    parts:
      log_likelihood: {ask: log_likelihood}
      derivative: {ask: derivative}
      rate: {ask: estimate}
  cases:
    - [rate, '0.111', named]
    - [rate, '0.0822', named]
    - [rate, '18.2', named]
    - [log_likelihood, '4 ln(r) - 36 r', named]
    - [log_likelihood, 'ln(r) - 73 r', named]
    - [derivative, '4/r', named]
    - [derivative, '4 r - 73', named]

- name: recipe
  spec: |
    title: A coin
    data: {N: 43, D: 13}
    model:
      parameters: {theta: {min: 0, max: 1}}
      likelihood: D ~ binomial(N, theta)
    text: '{{ D }} heads in {{ N }} tosses.'
    parts:
      likelihood: {ask: likelihood}
      derivative: {ask: derivative}
  cases:
    - [likelihood, 'theta^D (1-theta)^N', named]
    - [likelihood, 'theta^D', named]
    - [likelihood, 'theta^D + (1-theta)^(N-D)', named]
    - [derivative, 'D/theta + (N-D)/(1-theta)', named]
    - [derivative, 'D/theta', named]
