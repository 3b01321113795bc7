# Tolerance, credit by entry and follow-through. Model-written and model-labelled.

- name: wholes
  spec: |
    title: Whole keys
    data: {a: 8231, b: 4114, n: 300, k: 100}
    text: '{{ a }} {{ b }} {{ n }} {{ k }}'
    parts:
      total: {prompt: Add the first two., answer: a + b}
      share: {prompt: "What share is the fourth of the third?", answer: k/n}
      expected: {prompt: "How many of 900?", answer: 900*k/n}
      pair: {prompt: Give both., answer: [a - b, k/n]}
      exact: {prompt: Add them again., answer: a + b + 1, tolerance: 0}
      loose: {prompt: And again., answer: a + b + 2, tolerance: 0.5%}
  cases:
    - [total, '12345', right]
    - [total, '12345.0', right]
    - [total, '12344.999999999998', right]
    - [total, '12300', right]
    - [total, '1.23e4', right]
    - [total, '12350', right]
    - [total, '12340', right]
    - [total, '12344', wrong]
    - [total, '12345.5', wrong]
    - [total, '12330', wrong]
    - [total, '12400', wrong]
    - [total, '12000', wrong]
    - [expected, '300', right]
    - [expected, '299.7', right, {share: '0.333'}]
    - [expected, '299', wrong]
    - [expected, '301', wrong, {share: '0.333'}]
    - [expected, '301', wrong]
    - [expected, '360', part, {share: '0.4'}]
    - [expected, '1800', wrong, {share: '2'}]
    - [pair, '[4117, 0.333]', right]
    - [pair, '[4118, 0.333]', part]
    - [exact, '12300', wrong]
    - [loose, '12340', right]

- name: entries
  spec: |
    title: Entries
    data: {p: [0.3341, 0.3332, 0.3327], c: [12, 0, 7, 0], w: [heads, tails], v: [3, 9]}
    text: '{{ p }} {{ c }} {{ w }} {{ v }}'
    parts:
      close: {prompt: Double each., answer: 2*p_i}
      sparse: {prompt: Halve each., answer: c_i/2}
      table: {prompt: Give each share., answer: 'labelled(w, [v[1]/12, v[2]/12])'}
      members: {prompt: Give the set., answer: v, kind: set}
      grid: {prompt: Give the matrix., kind: matrix, answer: '[[v[1], 0], [0, v[2]]]'}
  cases:
    - [close, '[0.6682, 0.6664, 0.6654]', right]
    - [close, '[0.668, 0.666, 0.665]', right]
    - [close, '[2/3, 2/3, 2/3]', part]
    - [close, '[0.6664, 0.6654, 0.6682]', wrong]
    - [sparse, '[6, 0, 3.5, 0]', right]
    - [sparse, '[6, 0, 4, 0]', part]
    - [sparse, '[6, 1, 3.5, 0]', part]
    - [sparse, '[0, 0, 0, 0]', wrong]
    - [sparse, '[1, 0, 1, 0]', wrong]
    - [table, 'heads: 0.25, tails: 0.7', part]
    - [table, 'heads: 0.75, tails: 0.25', wrong]
    - [members, '{3, 8}', wrong]
    - [grid, '[[3, 0], [0, 8]]', part]
    - [grid, '[[1, 0], [0, 1]]', wrong]

- name: intervals
  spec: |
    title: Intervals
    data: {m: 98.25, s: 0.73, n: 130, x: [171.2, 165.8, 180.4, 176.1, 168.9, 174.3]}
    text: '{{ m }} {{ s }} {{ n }} {{ x }}'
    parts:
      error: {prompt: Give the standard error., answer: s/sqrt(n)}
      plain: {prompt: Give both ends., answer: '[m - 1.96*s/sqrt(n), m + 1.96*s/sqrt(n)]'}
      inside: {prompt: "Is 98.6 within it?", answer: 'part("plain")[1] < 98.6 and 98.6 < part("plain")[2]'}
      se: {prompt: Give the standard error of the mean of x., answer: sd(x)/sqrt(len(x))}
      t:
        prompt: Give the t interval.
        kind: interval
        answer: '[mean(x) - qt(0.975, 5)*sd(x)/sqrt(len(x)), mean(x) + qt(0.975, 5)*sd(x)/sqrt(len(x))]'
  cases:
    - [plain, '[98.1245, 98.3755]', right]
    - [plain, '[98.12, 98.38]', right]
    - [plain, '98.25 ± 0.1255', right]
    - [plain, '[98.1, 98.4]', wrong]
    - [plain, '[98.1245, 98.39]', wrong]
    - [plain, '[98.145, 98.355]', wrong]
    - [plain, '[96.819, 99.681]', part, {error: '0.73'}]
    - [plain, '[96.819, 99.681]', wrong]
    - [inside, 'no', right]
    - [inside, 'yes', wrong]
    - [inside, 'yes', part, {plain: '[96.819, 99.681]'}]
    - [inside, 'yes', part, {error: '0.73'}]
    - [inside, 'yes', wrong, {plain: '[98.145, 98.355]'}]
    - [t, '[167.28, 178.29]', right]
    - [t, '[165.07, 180.50]', part, {se: '3'}]
    - [t, '[165.07, 180.50]', wrong, {se: '-3'}]

- name: on the way
  spec: |
    title: Rounding on the way
    data: {x: [0.31, 0.72, 0.55, 0.94, 0.83, 0.44], t: [2.3, 0.4, 1.9, 4.1, 0.7, 1.2, 0.2]}
    text: '{{ x }} {{ t }}'
    parts:
      theta: {prompt: Estimate it., answer: -len(x)/sum(ln(x_i)) - 1}
      gap: {prompt: "What is the chance of a gap over 11?", answer: exp(-11/mean(t))}
  cases:
    - [theta, '0.896', right]  # Σ ln x = −3.1645
    - [theta, '0.899', right]  # −3.16
    - [theta, '0.875', wrong]  # −3.2
    - [theta, '0.92', wrong]
    - [gap, '0.000801', right]
    - [gap, '0.000790', right]  # the mean as 1.54
    - [gap, '0.00079049', right]
    - [gap, '0.00079149', wrong]
    - [gap, '0.000825', wrong]
    - [gap, '0.000653', wrong]  # 1.5

- name: near methods
  spec: |
    title: A wrong method within half a percent
    data: {N: 400, D: 150}
    model:
      parameters: {theta: {min: 0, max: 1}}
      likelihood: D ~ binomial(N, theta)
      prior: theta*(1 - theta)
    text: '{{ D }} of {{ N }}'
    parts:
      map: {ask: estimate, method: map}
  cases:
    - [map, '151/402', right]
    - [map, '0.376', right]
    - [map, '0.3756', right]
    - [map, '150/400', named]
    - [map, '0.375', named]

- name: conjugate
  spec: |
    title: Gamma and Poisson, by the author's own parts
    data: {a: 3, b: 2, x: [4, 7, 2, 6, 5]}
    model:
      parameters: {lambda: {min: 0}}
      likelihood: x_i ~ poisson(lambda)
      prior: lambda ~ gamma(a, b)
    text: '{{ a }} {{ b }} {{ x }}'
    parts:
      shape: {prompt: Give the posterior's shape., answer: a + sum(x)}
      rate: {prompt: Give its rate., answer: b + N}
      mode: {ask: estimate, method: map}
      mean: {ask: posterior_mean}
      spread: {prompt: Give its variance., answer: (sum(x) + a)/(N + b)^2}
      busy:
        prompt: Is the mean above 4?
        shuffle: false
        choices: [{text: above, right: 'part("mean") > 4'}, {text: below, right: 'part("mean") <= 4'}]
      mle: {ask: estimate}
  cases:
    - [mode, '29/7', part, {shape: '30', rate: '7'}]
    - [mode, '29/7', part, {shape: '30'}]
    - [mode, '26/5', part, {shape: '27', rate: '5'}]
    - [mode, '29/7', wrong, {shape: '27', rate: '7'}]
    - [mean, '30/7', part, {shape: '30', rate: '7'}]
    - [mean, '27/5', part, {rate: '5'}]
    - [mean, '6', part, {shape: '30', rate: '5'}]
    - [spread, '30/49', part, {shape: '30', rate: '7'}]
    - [busy, 'below', right]
    - [busy, 'above', part, {mean: '4.29'}]
    - [busy, 'above', part, {shape: '30', rate: '7'}]
    - [busy, 'above', wrong, {mean: '3.5'}]
    - [busy, 'above', wrong]
    - [mle, '30/7', wrong, {shape: '30', rate: '7'}]

- name: beta
  spec: |
    title: Beta and binomial, a parameter a part
    data: {a: 4, b: 7, N: 31, D: 12}
    model:
      parameters: {theta: {min: 0, max: 1}}
      likelihood: D ~ binomial(N, theta)
      prior: theta ~ beta(a, b)
    text: '{{ a }} {{ b }} {{ D }} {{ N }}'
    parts:
      first: {prompt: Give the first parameter., answer: a + D}
      second: {prompt: Give the second., answer: b + N - D}
      mode: {ask: estimate, method: map}
      mean: {ask: posterior_mean}
      twice: {ask: predictive, at: {D: 2, N: 2}}
  cases:
    - [mode, '15/52', part, {first: '16', second: '38'}]
    - [mode, '11/36', part, {first: '12', second: '26'}]
    - [mode, '15/50', wrong, {first: '16', second: '38'}]
    - [mean, '12/31', part, {first: '12', second: '19'}]
    - [twice, '16/54*17/55', part, {first: '16', second: '38'}]
    - [twice, '4/11*5/12', part, {first: '4', second: '7'}]

- name: impossible
  spec: |
    title: Impossible on its face
    data: {k: 8, n: 130, v: 7.3}
    text: '{{ k }} {{ n }} {{ v }}'
    parts:
      joint: {prompt: "What is the probability of both?", answer: k/n}
      given: {prompt: Divide that by a tenth. It is a probability., answer: 'part("joint")/0.1'}
      half: {prompt: Halve your first answer., answer: 'part("joint")/2'}
      variance: {prompt: "What is the variance of the mean?", answer: v/n}
      tripled: {prompt: Triple that., answer: '3*part("variance")'}
  cases:
    - [given, '0.7', part, {joint: '0.07'}]
    - [given, '2', wrong, {joint: '0.2'}]
    - [given, '-0.7', wrong, {joint: '-0.07'}]
    - [half, '0.1', part, {joint: '0.2'}]
    - [half, '0.8', wrong, {joint: '1.6'}]
    - [tripled, '6', part, {variance: '2'}]
    - [tripled, '-6', wrong, {variance: '-2'}]

- name: unreadable
  spec: |
    title: An earlier answer that cannot be read
    data: {N: 30, D: 29}
    model:
      parameters: {theta: {min: 0, max: 1}}
      likelihood: D ~ binomial(N, theta)
    text: '{{ D }} of {{ N }}'
    parts:
      log: {ask: log_likelihood}
      slope: {ask: derivative}
      heads: {ask: estimate}
      tails: {prompt: "And of tails?", answer: (N - D)/N}
  cases:
    - [heads, '0.967 zorks', unreadable]
    - [tails, '0.033', right, {heads: '0.967 zorks'}]
    - [tails, '0.1', part, {heads: '0.9 zorks'}]
    - [tails, '0.1', part, {heads: 'I reckon perhaps 27/30, honestly'}]
    - [tails, '0.1', part, {heads: '0.8 or 0.9'}]
    - [tails, '0.1', part, {heads: '(27/30'}]
    - [tails, '0.3', wrong, {heads: '0.9 zorks'}]
    - [tails, '0.1', wrong, {heads: 'no idea'}]
    - [slope, 'D/theta - N/(1-theta)', part, {log: 'D ln(theta) + N ln(1-theta'}]
    - [slope, 'D/theta - N/(1-theta)', part, {log: 'D ln(theta) + N ln(1-theta) ???'}]
    - [slope, 'D/theta - N/(1-theta)', part, {log: 'ln(theta^D (1-theta)^N)'}]

- name: own derivation
  spec: |
    title: Least squares by the author's own formulas
    data: {x: [1, 2, 4, 7], y: [3.1, 5.8, 12.5, 20.4]}
    symbols: {b: {}}
    text: '{{ x }} {{ y }}'
    parts:
      squares: {prompt: Write S., kind: expression, answer: sum((y_i - b*x_i)^2)}
      trial: {prompt: Work it out at 3., answer: sum((y_i - 3*x_i)^2)}
      slope: {prompt: Differentiate it., kind: expression, answer: -2*sum(x_i*(y_i - b*x_i))}
      formula: {prompt: Solve., kind: expression, answer: sum(x_i*y_i)/sum(x_i^2)}
      value: {prompt: Work it out., answer: sum(x_i*y_i)/sum(x_i^2)}
  cases:
    - [trial, '0.165', part, {squares: 'sum((y_i - b x_i)^2)/4'}]
    - [slope, '-2 sum(y_i (x_i - b y_i))', part, {squares: 'sum((x_i - b y_i)^2)'}]
    - [slope, '-2 sum(y_i (x_i - b y_i))', wrong]
    - [formula, 'sum(y_i)/sum(x_i)', part, {slope: '-2 sum(y_i - b x_i)'}]
    - [formula, 'sum(x_i y_i)/sum(y_i^2)', part, {squares: 'sum((x_i - b y_i)^2)'}]
    - [formula, 'sum(x_i)/sum(y_i)', wrong, {slope: '-2 sum(y_i - b x_i)'}]
    - [value, '0.335', part, {formula: 'sum(x_i)/sum(y_i)'}]
    - [value, '1.493', part, {slope: '-2 sum(y_i - 2 b x_i)'}]

- name: lagrange
  spec: |
    title: A die
    data: {c: [3, 5, 12]}
    model:
      parameters: {p: {min: 0, max: 1, length: 3, total: 1}}
      likelihood: c ~ multinomial(p)
    symbols: {N: {definition: sum(c_i)}}
    text: '{{ c }}'
    parts:
      lagrangian: {ask: lagrangian}
      derivative: {ask: derivative}
      stationary: {prompt: Solve., kind: expression, answer: -c_i/lambda, symbols: {lambda: {max: 0}}}
      multiplier: {ask: estimator, of: lambda}
      formula: {ask: estimator}
      estimates: {ask: estimate}
  cases:
    - [stationary, 'c_i/lambda', part, {derivative: 'c_i/p_i - lambda'}]
    - [stationary, 'c_i/lambda', part, {lagrangian: 'sum(c_i ln(p_i)) - lambda (sum(p_i) - 1)'}]
    - [stationary, '-lambda/c_i', part, {derivative: 'c_i p_i + lambda'}]
    - [stationary, 'c_i/lambda', wrong, {derivative: 'c_i/p_i + lambda'}]
    - [stationary, 'c_i*lambda', wrong, {derivative: 'c_i/p_i - lambda'}]
    - [multiplier, 'N', part, {stationary: 'c_i/lambda'}]
    - [multiplier, 'sum(c_i)', part, {derivative: 'c_i/p_i - lambda'}]
    - [multiplier, 'N', wrong]
    - [formula, '(c_i + 1)/(N + 3)', part, {derivative: '(c_i + 1)/p_i + lambda'}]
    - [formula, '-c_i/N', part, {multiplier: 'N'}]
    - [estimates, '[4/23, 6/23, 13/23]', part, {derivative: '(c_i + 1)/p_i + lambda'}]

- name: ridge
  spec: |
    title: Ridge
    data: {x: [-2, 1, 3], y: [-4.4, 2.9, 5.1], s: 3, t: 0.5}
    model:
      parameters: {b: {}}
      likelihood: y_i ~ normal(b*x_i, s)
      prior: b ~ normal(0, t)
    text: '{{ x }} {{ y }} {{ s }} {{ t }}'
    parts:
      penalty: {prompt: Give the penalty., kind: expression, answer: s^2/t^2}
      formula: {ask: estimator, method: map}
      value: {ask: estimate, method: map}
  cases:
    - [formula, 'sum(x_i y_i)/(sum(x_i^2) + t^2/s^2)', part, {penalty: 't^2/s^2'}]
    - [formula, 'sum(x_i y_i)/(sum(x_i^2) + s/t)', part, {penalty: 's/t'}]
    - [formula, 'sum(x_i y_i)/(sum(x_i^2) + s/t)', wrong, {penalty: 't^2/s^2'}]
    - [value, '27/20', part, {penalty: 's/t'}]

- name: two coefficients
  spec: |
    title: A line
    data: {x: [1, 2, 4, 7], y: [5.1, 7.8, 14.5, 22.4]}
    model:
      parameters: {a: {}, b: {}, sigma: {min: 0}}
      likelihood: y_i ~ normal(a + b*x_i, sigma)
    text: '{{ x }} {{ y }}'
    parts:
      slope: {ask: derivative, of: b}
      formula: {ask: estimator, of: b}
  cases:
    - [formula, 'sum(x_i^2 (y_i - mean(y)))/sum(x_i^2 (x_i - mean(x)))', part, {slope: 'sum(x_i^2 (y_i - a - b x_i))'}]

- name: lists
  spec: |
    title: Through lists
    data:
      catch: [cod, ling, cod, bass, cod, ling, cod, hake, bass, cod, ling]
      species: [bass, cod, hake, ling]
      c: entries(counts(catch, species))
      h: [0.2, 0.35, 0.5]
      like: h_i^3*(1 - h_i)^4
    text: '{{ catch }} {{ h }}'
    parts:
      counts: {prompt: Count them., answer: 'counts(catch, species)'}
      shares: {prompt: Give the shares., answer: 'marginal_table(catch)'}
      commonest: {prompt: "Which is commonest?", choices: species, shuffle: false, answer: most_common(catch)}
      error: {prompt: "What fraction is not of that species?", answer: 1 - max(c)/sum(c)}
      values: {prompt: Give the likelihoods., answer: like}
      best: {prompt: "Which is best?", choices: h, shuffle: false, answer: 'argmax(labelled(h, like))'}
      logarithm: {prompt: Give the logarithm at 0.35., answer: '3*ln(h[2]) + 4*ln(1 - h[2])'}
  cases:
    - [error, '0.6', part, {counts: 'bass: 2, cod: 4, hake: 1, ling: 3'}]
    - [error, '0.6', wrong]
    - [shares, 'bass: 0.2, cod: 0.4, hake: 0.1, ling: 0.3', part, {counts: 'bass: 2, cod: 4, hake: 1, ling: 3'}]
    - [commonest, 'ling', part, {counts: 'bass: 2, cod: 3, hake: 1, ling: 5'}]
    - [commonest, 'ling', wrong, {counts: 'bass: 2, cod: 4, hake: 1, ling: 3'}]
    - [best, 'a', part, {values: '[0.03, 0.0077, 0.0078]'}]
    - [logarithm, 'ln(0.02)', part, {values: '[0.00328, 0.02, 0.0078]'}]
    - [logarithm, 'ln(0.02)', wrong, {values: '[0.02, 0.00765, 0.0078]'}]

- name: peak
  spec: |
    title: A whole-number peak
    data: {M: 50, n: 61, k: 7}
    model:
      parameters: {T: {min: M + n - k, integer: true}}
      likelihood: k ~ hypergeometric(T, M, n)
    text: '{{ M }} {{ n }} {{ k }}'
    parts:
      ratio: {prompt: Give L(T)/L(T - 1)., kind: expression, answer: (T - M)*(T - n)/(T*(T - M - n + k))}
      mle: {ask: estimate}
  cases:
    - [mle, '435', right]
    - [mle, '436', wrong]
    - [mle, '217', part, {ratio: '(T - M)(T - n)/(T (T - M - n + 2k))'}]
    - [mle, '218', wrong, {ratio: '(T - M)(T - n)/(T (T - M - n + 2k))'}]
    - [ratio, 'C(T-M, n-k) C(T-1, n)/(C(T, n) C(T-1-M, n-k))', unreadable]

- name: ratio
  library: capture-recapture
  cases:
    - [ratio, '(T - M)(T - n)/(T (T - M - n + k))', right]
    - [ratio, '(1 - M/T)(T - n)/(T - M - n + k)', right]
    - [ratio, '(C(T-M, n-k)/C(T, n))/(C(T-1-M, n-k)/C(T-1, n))', unreadable]
    - [ratio, '(T-M)!/(T-M-1)! (T - n)/(T (T - M - n + k))', unreadable]
    - [ratio, '(T - n)(T - M)/(T (T - M - k))', part, {likelihood: 'C(T-M, k)/C(T, n)'}]

- name: the same equation twice
  library: fish-line
  cases:
    - [slope_formula, 'sum(x_i*y_i)/sum(x_i^2)', wrong, {derivative_b: 'sum(y_i-a-b*x_i)/sigma^2'}]
