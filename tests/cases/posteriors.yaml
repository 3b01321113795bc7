# Model-written. The numbers are from SciPy. README.md gives the format.

- name: gamma
  spec: |
    title: Calls
    data:
      x: [3, 7, 4, 6, 2, 5, 8, 4, 6]
    model:
      parameters: {lambda: {min: 0}}
      likelihood: x_i ~ poisson(lambda)
      prior: lambda ~ gamma(2, 1.5)
    text: The counts are {{ x }}.
    parts:
      family: {ask: posterior_distribution}
      mean: {ask: posterior_mean}
      mode: {ask: estimate, method: map}
      variance: {ask: posterior_variance}
      sd: {prompt: Give the posterior standard deviation., answer: sqrt(posterior_variance(lambda))}
      credible: {ask: credible_interval}
      narrow: {prompt: Give the 80% interval., kind: interval, answer: "credible_interval(lambda, level=0.8)"}
      next: {ask: predictive, of: 4}
      evidence: {ask: marginal_likelihood}
      wait: {ask: posterior_distribution, of: 1/lambda}
  cases:
    - [family, 'Gamma(47, 10.5)', right]
    - [family, 'gamma(shape=47, scale=1/10.5)', right]
    - [family, 'Gamma(rate = 10.5, shape = 47)', right]
    - [family, 'Ga(2 + 45, 1.5 + 9) = Ga(47, 21/2)', right]
    - [family, 'λ | x ~ Γ(α = 47, β = 10.5)', right]
    - [family, '$\lambda \mid x \sim \operatorname{Gamma}\left(47, \frac{21}{2}\right)$', right]
    - [family, 'p(lambda | x) = Gamma(lambda; 47, 10.5)', right]
    - [family, 'a gamma distribution with shape 47 and rate 10.5', right]
    - [family, 'Gamma(k=47, theta=0.0952)', right]
    - [family, 'Erlang(47, 10.5)', right]
    - [family, 'Gamma(47, 9)', wrong]
    - [family, 'Gamma(10.5, 47)', wrong]
    - [family, 'Gamma(47, scale=10.5)', wrong]
    - [family, 'Beta(47, 10.5)', wrong]
    - [family, 'Poisson(4.476)', wrong]
    - [family, 'Gamma(47, 0.09524)', named]
    - [family, 'Gamma(45, 9)', named]
    - [family, 'Gamma(46, 9)', named]
    - [family, 'Gamma(2, 1.5)', named]
    - [family, 'Gamma(47, 2.5)', named]
    - [family, 'Gamma(46, 10.5)', named]
    - [family, 'Gamma(47)', unreadable]
    - [family, 'Gamma(47, 10.5, 2)', unreadable]
    - [family, '47, 10.5', unreadable]
    - [family, 'Gama(47, 10.5)', unreadable]
    - [family, 'Gamma(47, size=10.5)', unreadable]
    - [family, 'Gamma(47, rate=10.5, scale=2)', unreadable]
    - [family, 'Gamma(47, 9) or Gamma(47, 10.5)', unreadable]
    - [family, 'not Gamma(47, 10.5)', unreadable]
    - [family, '2 Gamma(47, 10.5)', unreadable]
    - [family, 'Gamma(47, 10.5)/2', unreadable]
    - [mean, '4.476', right]
    - [mean, '5.222', part, {family: 'Gamma(47, 9)'}]
    - [mean, '5.222', wrong]
    - [mean, '5.222', wrong, {family: 'Gamma(-47, -9)'}]
    - [mean, '5', named]
    - [mode, '5.111', part, {family: 'Gamma(47, 9)'}]
    - [variance, '0.4263', right]
    - [variance, '0.43909', wrong]
    - [variance, '0.6529', named]
    - [variance, '0.5802', part, {family: 'Gamma(47, 9)'}]
    - [variance, '0.25', part, {family: 'Normal(4.5, 0.5)'}]
    - [sd, '0.7617', part, {family: 'Gamma(47, 9)'}]
    - [credible, '[3.28894, 5.84358]', right]
    - [credible, '[2.77801, 6.3545]', wrong]
    - [credible, '[3.459, 5.6015]', named]
    - [credible, '[3.1965, 5.7559]', named]
    - [credible, '[3.8371, 6.8175]', part, {family: 'Gamma(47, 9)'}]
    - [narrow, '[3.6625, 5.3307]', right]
    - [next, '0.1831', right]
    - [next, '0.1903', named]
    - [next, '0.1628', part, {family: 'Gamma(47, 9)'}]
    - [evidence, '1.4304e-10', right]
    - [evidence, '1.4733e-10', wrong]
    - [evidence, '-22.668', named]
    - [wait, 'Inv-Gamma(47, 10.5)', right]
    - [wait, 'Scaled-Inv-χ²(94, 21/94)', right]
    - [wait, 'Gamma(47, 10.5)', wrong]

- name: other names
  spec: |
    title: Nothing seen
    data: {D: 0, t: 0.25}
    model:
      parameters: {r: {min: 0}}
      likelihood: D ~ poisson(r*t)
      prior: exp(-r/4)
    text: In {{ t }} hours there are {{ D }} calls.
    parts:
      family: {ask: posterior_distribution}
      typed: {prompt: Name the prior., kind: distribution, answer: '["exponential", 1/4]'}
  cases:
    - [family, 'Gamma(1, 0.5)', right]
    - [family, 'Exponential(0.5)', right]
    - [family, 'Exp(mean=2)', right]
    - [family, 'chi2(2)', right]
    - [family, '\chi^2_2', right]
    - [family, 'Exponential(2)', wrong]
    - [typed, 'Gamma(1, scale=4)', right]

- name: normal
  spec: |
    title: Heights
    data:
      x: [171.2, 165.8, 180.4, 176.1]
    model:
      parameters: {mu: {}}
      likelihood: x_i ~ normal(mu, 5)
      prior: mu ~ normal(160, 4)
    text: The heights are {{ x }}.
    parts:
      family: {ask: posterior_distribution}
      credible: {ask: credible_interval}
  cases:
    - [family, 'Normal(169.62, 2.12)', right]
    - [family, 'N(169.62, 2.12^2)', right]
    - [family, '\mathcal{N}(\mu = 169.62, \sigma^2 = 4.494)', right]
    - [family, 'Gaussian(mean 169.62, variance 4.494)', right]
    - [family, 'Normal(169.62, precision=0.2225)', right]
    - [family, 'Normal(169.62, 4.494)', named]
    - [family, 'Normal(173.38, 2.5)', named]
    - [family, 'Normal(165.22, 3.123)', named]
    - [credible, '169.62 ± 1.96*2.12', right]
    - [credible, '[160.81, 178.43]', part, {family: 'N(169.62, 4.4944)'}]

- name: dice
  spec: |
    title: Which die?
    data:
      x: [5, 3]
    model:
      parameters: {s: {}}
      likelihood: x_i ~ integers(1, s)
      prior: s ~ choice([4, 6, 8, 12, 20])
    text: The rolls are {{ x }}.
    parts:
      table: {ask: posterior}
      map: {ask: estimate, method: map}
      mean: {ask: posterior_mean}
      next: {ask: predictive, of: 7}
      evidence: {ask: marginal_likelihood}
  cases:
    - [table, '4: 0, 6: 0.5256, 8: 0.2957, 12: 0.1314, 20: 0.04731', right]
    - [table, '4: 0, 6: 0.005556, 8: 0.003125, 12: 0.001389, 20: 0.0005', named]
    - [table, '4: 0, 6: 0.3922, 8: 0.2941, 12: 0.1961, 20: 0.1176', wrong]
    - [map, '6', right]
    - [map, '5', wrong]
    - [map, '8', part, {table: '4: 0, 6: 0.2, 8: 0.5, 12: 0.2, 20: 0.1'}]
    - [mean, '8.042', right]
    - [mean, '8.2833', wrong]
    - [mean, '9.412', part, {table: '4: 0, 6: 0.3922, 8: 0.2941, 12: 0.1961, 20: 0.1176'}]
    - [mean, '0.425', wrong, {table: '4: 0, 6: 0.02778, 8: 0.01562, 12: 0.006944, 20: 0.0025'}]
    - [next, '0.05027', right]
    - [next, '0.05899', part, {table: '4: 0, 6: 0.3922, 8: 0.2941, 12: 0.1961, 20: 0.1176'}]
    - [evidence, '0.01057', right]
