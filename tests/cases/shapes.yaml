# Model-written and model-labelled. Numbers are from SciPy and NumPy.

- name: t-interval
  spec: |
    title: Heights
    data:
      x: [171.2, 165.8, 180.4, 176.1, 168.9, 174.3]
    text: The heights are {{ x }}.
    parts:
      se: {prompt: Give the standard error of the mean., answer: sd(x)/sqrt(N)}
      interval:
        prompt: Give the 95% t interval for the mean.
        kind: interval
        answer: mean(x) + [-1, 1]*qt(0.975, N - 1)*(sd(x)/sqrt(N))
        mistakes:
          z:
            answer: mean(x) + [-1, 1]*qnorm(0.975)*sd(x)/sqrt(N)
            message: This uses the normal's critical value.
      p: {prompt: Give the p-value for 168., answer: '2*pt(-abs(mean(x) - 168)/(sd(x)/sqrt(N)), N - 1)'}
      variance: {prompt: Give the sample variance., kind: expression, answer: var(x)}
  cases:
    - [interval, '[167.277, 178.29]', right]
    - [interval, '172.78 ± 2.57*2.142', right]
    - [interval, '[168.585, 176.982]', named]
    - [interval, '[167.277, 180]', wrong]
    - [interval, '172.783 ± 2.5706*5.247', part, {se: '5.247'}]
    - [p, '0.075886', right]
    - [p, '2*pt(-2.233, 5)', right]
    - [p, '2*Phi(-2.233)', wrong]
    - [variance, 'sum((x_i - xbar)^2)/(N-1)', right]
    - [variance, 'sd(x)^2', right]
    - [variance, 'mean((x - xbar)^2)', wrong]

- name: matrices
  spec: |
    title: Information
    data:
      x: [171.2, 165.8, 180.4, 176.1, 168.9, 174.3]
    model:
      parameters: {mu: {}, sigma: {min: 0}}
      likelihood: x_i ~ normal(mu, sigma)
    text: The heights are {{ x }}.
    parts:
      information: {prompt: Give the information., kind: matrix, answer: '[[N, 0], [0, 2*N]]/sigma^2'}
      inverse: {prompt: Invert it., kind: matrix, answer: 'inverse([[N, 0], [0, 2*N]]/sigma^2)'}
      value: {prompt: Give it at the estimate., kind: matrix, answer: '[[N, 0], [0, 2*N]]/mle(sigma)^2'}
      determinant: {prompt: Give its determinant., answer: 'det([[N, 0], [0, 2*N]]/mle(sigma)^2)'}
  cases:
    - [information, '[[N/sigma^2, 0], [0, 2N/sigma^2]]', right]
    - [information, '[[N/sigma^2, 0], [0, N/sigma^2]]', part]
    - [information, '[[0, 0], [0, 0]]', wrong]
    - [information, 'N/sigma^2', unreadable]
    - [inverse, 'diag(sigma^2/N, sigma^2/(2N))', right]
    - [value, '[[0.2615, 0], [0, 0.523]]', right]
    - [value, '[[0.2615, 0], [0, 0.2615]]', part]
    - [value, '[[1, 0], [0, 1]]', wrong]
    - [determinant, '0.4', part, {value: '[[0.5, 0], [0, 0.8]]'}]

- name: autoregression
  spec: |
    title: A series
    data:
      x: [1.5, -0.1, 2.1, 3.8, 1.5, 1.8, 0.8, -0.7]
    model:
      parameters: {phi: {}, sigma: {min: 0}}
      likelihood: x_i ~ normal(phi*x[i - 1], sigma)
    text: The series is {{ x }}.
    parts:
      log: {ask: log_likelihood}
      formula: {ask: estimator, of: phi}
      value: {ask: estimate, of: phi}
  cases:
    - [log, '-(N-1) ln(sigma) - sum((x[i] - phi x[i-1])^2, i=2..N)/(2 sigma^2)', right]
    - [log, '-N ln(sigma) - sum((x[i] - phi x[i-1])^2, i=2..N)/(2 sigma^2)', wrong]
    - [formula, 'sum(xnow_i*xprev_i)/sum(xprev_i^2)', right]
    - [formula, '\frac{\sum_{i=2}^N x_i x_{i-1}}{\sum_{i=2}^N x_{i-1}^2}', right]
    - [formula, 'sum(x[i]*x[i+1], i=1..N-1)/sum(x_i^2, i=1..N-1)', right]
    - [formula, 'sum(x[i]*x[i-1], i=2..N)/sum(x_i^2)', wrong]
    - [value, '0.623', right]
    - [value, '0.6094', part, {formula: 'sum(x[i]*x[i-1], i=2..N)/sum(x_i^2)'}]

- name: chain
  spec: |
    title: A chain
    data:
      x: [0, 0, 1, 1, 1, 0, 1, 0, 0, 0, 0, 1, 1, 1, 1]
    model:
      parameters: {p: {}, q: {}}
      likelihood: x_i ~ bernoulli(if(x[i - 1] = 1, p, q))
    text: The states are {{ x }}.
    parts:
      formula: {ask: estimator, of: p}
      value: {ask: estimate, of: p}
      bic: {ask: bic}
  cases:
    - [formula, 'n11/(n10 + n11)', right]
    - [formula, 'n11/(n01 + n11)', wrong]
    - [value, '5/7', right]
    - [bic, '-2*(5 ln(5/7) + 2 ln(2/7) + 3 ln(3/7) + 4 ln(4/7)) + 2 ln(14)', right]

- name: probit
  spec: |
    title: A probit
    data:
      x: [-1.2, -0.4, 0.3, 0.9, 1.5, -0.1]
      y: [0, 1, 0, 1, 1, 0]
    model:
      parameters: {b: {}}
      likelihood: y_i ~ bernoulli(Phi(b*x_i))
    text: '{{ table(x, y) }}'
    parts:
      log: {ask: log_likelihood}
      slope: {ask: derivative}
      information: {ask: fisher_information}
  cases:
    - [log, 'sum(y_i ln(Phi(b x_i)) + (1 - y_i) ln(Phi(-b x_i)))', right]
    - [log, 'sum(ln(pnorm((2 y_i - 1) b x_i)))', right]
    - [log, 'sum(y_i ln(Phi(b x_i)) - (1 - y_i) ln(Phi(b x_i)))', wrong]
    - [slope, 'sum(x_i phi(b x_i) (y_i - Phi(b x_i))/(Phi(b x_i) (1 - Phi(b x_i))))', right]
    - [information, 'sum(x_i^2 phi(b x_i)^2/(Phi(b x_i) (1 - Phi(b x_i))))', right]
