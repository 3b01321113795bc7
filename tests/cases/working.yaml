# Model-written and model-labelled derivations. README.md gives the format.

- name: coin
  spec: |
    title: A coin
    data: {N: 43, D: 13}
    model:
      parameters: {theta: {min: 0, max: 1}}
      likelihood: D ~ binomial(N, theta)
    text: '{{ D }} heads in {{ N }} tosses.'
    parts:
      derive: {ask: estimator, working: true, points: 4}
      mle: {ask: estimate}
  cases:
    - - derive
      - |-
        L = theta^D (1-theta)^(N-D)
        ln L = D ln theta + (N-D) ln(1-theta)
        D/theta - (N-D)/(1-theta) = 0
        D(1-theta) = (N-D) theta
        theta = D/N
      - right
    - - derive
      - |-
        Take logs:
        l = D ln theta + (N-D) ln(1-theta)
        dl/dtheta = D/theta - (N-D)/(1-theta)
        = (D - N theta)/(theta(1-theta))
        Set this to zero
        D - N theta = 0
        so theta = D/N
      - right
    - - derive
      - |-
        l = D ln theta + (N-D) ln(1-theta)
        D/theta + (N-D)/(1-theta) = 0
        theta = D/N
      - part
    - - derive
      - |-
        l = D ln theta + (N-D) ln(1-theta)
        D/theta - (N-D)/(1-theta) = 0
        D - D theta = N theta
        theta = D/(N+D)
      - part
    - - derive
      - |-
        theta = D/N
      - part
    - - derive
      - |-
        theta = N/D
      - wrong
    - - derive
      - |-
        L(θ) = C(N,D) θ^D (1−θ)^(N−D)
        ℓ(θ) = ln C(N,D) + D ln θ + (N−D) ln(1−θ)
        ℓ′(θ) = D/θ − (N−D)/(1−θ) = 0 ⇒ D(1−θ) = (N−D)θ ⇒ D = Nθ
        ∴ θ̂ = D/N = 13/43 ≈ 0.302
        ℓ″(θ) = −D/θ² − (N−D)/(1−θ)² < 0, so it is a maximum.
      - right
    - - derive
      - |-
        \begin{align*}
        L(\theta) &= \binom{N}{D}\theta^D(1-\theta)^{N-D} \\
        \ell(\theta) &= \log\binom{N}{D} + D\log\theta + (N-D)\log(1-\theta) \\
        \frac{d\ell}{d\theta} &= \frac{D}{\theta} - \frac{N-D}{1-\theta} \stackrel{!}{=} 0 \\
        \implies \hat{\theta}_{\text{MLE}} &= \frac{D}{N}
        \end{align*}
      - right
    - - derive
      - |-
        The likelihood is proportional to theta^D (1-theta)^(N-D).
        Taking logs gives D log(theta) + (N-D) log(1-theta), which we differentiate with respect to theta to get D/theta - (N-D)/(1-theta).
        Setting this to zero and multiplying through by theta(1-theta), we have D(1-theta) - (N-D) theta = 0.
        Hence the MLE is D/N.
      - right
    - - derive
      - |-
        1. log-likelihood = D*log(theta) + (N-D)*log(1-theta) + const
        2. derivative = D/theta - (N-D)/(1-theta)
        3. set derivative = 0
        4. D/theta = (N-D)/(1-theta)
        5. D - D*theta = N*theta - D*theta
        6. theta_hat = D/N
      - right
    - - derive
      - |-
        l(theta) = 13 ln(theta) + 30 ln(1-theta)
        l'(theta) = 13/theta - 30/(1-theta) = 0
        13 - 43 theta = 0
        theta = 13/43 = 0.302
        in general theta = D/N
      - right
    - - derive
      - |-
        l(theta) = 13 ln(theta) + 30 ln(1-theta)
        l'(theta) = 13/theta - 30/(1-theta) = 0
        theta = 13/43
      - part
    - - derive
      - |-
        We minimise the negative log-likelihood
        NLL = -D log theta - (N - D) log(1 - theta)
        d NLL/d theta = -D/theta + (N-D)/(1-theta) = 0
        (N-D) theta = D (1 - theta)
        theta* = D/N
      - right
    - - derive
      - |-
        P(D | theta) = (N choose D) theta^D (1-theta)^(N-D)
        log P(D | theta) = log(N choose D) + D log theta + (N-D) log(1-theta)
        d/dtheta log P(D | theta) = D/theta - (N-D)/(1-theta)   (the first term is constant)
        0 = D/theta - (N-D)/(1-theta)
        0 = D - N theta
        theta = D/N
        Check: L = 0 at theta = 0 and theta = 1, so this is the max.
      - right
    - - derive
      - |-
        d/dθ [D ln θ + (N-D) ln(1-θ)] = D/θ - (N-D)/(1-θ)
        D/θ = (N-D)/(1-θ) => (1-θ)/θ = (N-D)/D => 1/θ - 1 = N/D - 1 => θ = D/N
      - right
    - - derive
      - |-
        Let T = N - D be the number of tails.
        $L = \theta^D (1-\theta)^T$
        $\ln L = D \ln\theta + T \ln(1-\theta)$
        Since d/dtheta ln(1-theta) = -1/(1-theta),
        $\partial \ln L / \partial\theta = D/\theta - T/(1-\theta) = 0$
        $\hat\theta = D/(D+T) = D/N$
      - right
    - - derive
      - |-
        theta hat = D/N, because
        l = D ln theta + (N-D) ln(1-theta), and
        l' = D/theta - (N-D)/(1-theta), which is zero there.
      - right
    - - derive
      - |-
        l = D ln theta + (N-D) ln(1-theta)
        dl/dtheta = D/theta - (N-D)/(1-theta)
        theta = D/N
        theta = N/D
        theta = D/(N+1)
      - part
    - - derive
      - |-
        theta = D/N or theta = N/D or theta = (N-D)/N
      - wrong
    - - derive
      - |-
        l = D ln theta + N ln(1-theta)
        dl/dtheta = D/theta - N/(1-theta) = 0
        D(1-theta) = N theta
        theta = D/(N+D)
      - part
    - - derive
      - |-
        l = D ln theta + (N-D) ln(1-theta)
        l = D ln theta + N ln(1-theta)
        dl/dtheta = D/theta - (N-D)/(1-theta)
        theta = D/N
      - part
    - - derive
      - |-
        l = D ln theta + (N-D) ln(1-theta)
        dl/dtheta = D/theta + (N-D)/(1-theta)
        dl/dtheta = D/theta - (N-D)/(1-theta)
        theta = D/N
      - part
    - - derive
      - |-
        l = D ln theta + (N-D) ln(1-theta)
        differentiate and set to zero
        theta = D/N
      - part
    - - derive
      - |-
        l = D ln theta + (N-D) ln(1-theta)
        dl/dtheta = D/theta - (N-D)/(1-theta) = 0
      - part
    - - derive
      - |-
        theta = D/N
        N theta = D
        theta - D/N = 0
        2 N theta = 2 D
      - part
    - - derive
      - |-
        l = theta
        dl/dtheta = 1
        theta = 1
      - wrong
    - - derive
      - |-
        I would take logs and differentiate.
      - unreadable
    - - derive
      - |-
        l = D ln theta + (N-D) ln(1-theta)
        dl/dtheta = D/theta - (N-D)/(1-theta) = 0
        theta = D/N
        d2l/dtheta2 = D/theta^2 + (N-D)/(1-theta)^2 > 0
      - part
    - - derive
      - |-
        l = D ln theta + (N-D) ln(1-theta)
        dl/dtheta = D/theta - (N-D)/(1-theta) = 0
        theta = D/N (the proportion of heads)
        d^2l/dtheta^2 = -D/theta^2 - (N-D)/(1-theta)^2
        at theta = D/N this is -N^3/(D(N-D)) < 0
      - right

- name: coin-map-working
  library: coin-map-working
  cases:
    - - derive
      - |-
        p(θ|D) ∝ p(D|θ) p(θ) ∝ θ^D (1-θ)^(N-D) · θ(1-θ) = θ^(D+1) (1-θ)^(N-D+1)
        ln p(θ|D) = (D+1) ln θ + (N-D+1) ln(1-θ) + C
        d/dθ: (D+1)/θ - (N-D+1)/(1-θ) = 0
        (D+1)(1-θ) = (N-D+1)θ
        θ_MAP = (D+1)/(N+2)
      - right
    - - derive
      - |-
        Likelihood: L = theta^D (1-theta)^(N-D)
        Prior: p(theta) = 6 theta (1-theta)
        log likelihood = D ln theta + (N-D) ln(1-theta)
        log prior = ln 6 + ln theta + ln(1-theta)
        log posterior = log likelihood + log prior + const
        = D ln theta + (N-D) ln(1-theta) + ln 6 + ln theta + ln(1-theta) + const
        derivative: D/theta - (N-D)/(1-theta) + 1/theta - 1/(1-theta) = 0
        D + 1 = (N + 2) theta
        theta = (D+1)/(N+2)
      - right
    - - derive
      - |-
        f(theta) = (D+1)*log(theta) + (N-D+1)*log(1-theta) + log(b)
        f'(theta) = (D+1)/theta - (N-D+1)/(1-theta)
        f'(theta) = 0 when theta = (D+1)/(N+2)
      - right
    - - derive
      - |-
        l = D ln theta + (N-D) ln(1-theta)
        dl/dtheta = D/theta - (N-D)/(1-theta) = 0
        theta = D/N
      - part
    - - derive
      - |-
        l = (D+1) ln theta + (N-D+1) ln(1-theta)
        dl/dtheta = (D+1)/theta - (N-D+1)/(1-theta) = 0
        D + 1 = (N+1) theta
        theta = (D+1)/(N+1)
      - part
    - - derive
      - |-
        The posterior is Beta(D+2, N-D+2), whose mode is (D+1)/(N+2).
      - part

- name: die-lagrange-working
  library: die-lagrange-working
  cases:
    - - derive
      - |-
        l = sum(c_i ln pi_i)
        Lagrangian = sum(c_i ln pi_i) + lambda (sum(pi_i) - 1)
        dLagrangian/dpi_i = c_i/pi_i + lambda = 0
        pi_i = -c_i/lambda
        sum(pi_i) = 1 so lambda = -sum(c_i) = -N
        pi_i = c_i/N
      - right
    - - derive
      - |-
        L(π) ∝ ∏ π_i^c_i
        Λ(π, λ) = Σ c_i log π_i + λ(1 − Σ π_i)
        ∂Λ/∂π_k = c_k/π_k − λ = 0 for all k
        ∂Λ/∂λ = 1 − Σ π_i = 0
        ⇒ c_k = λ π_k
        Summing over k: N = λ
        ⇒ π̂_k = c_k / N
      - right
    - - derive
      - |-
        \ell(\pi) = \sum_{i=1}^{6} c_i \ln \pi_i + \text{const}
        \mathcal{L} = \ell(\pi) - \mu\left(\sum_{i=1}^6 \pi_i - 1\right)
        \frac{\partial \mathcal{L}}{\partial \pi_j} = \frac{c_j}{\pi_j} - \mu = 0 \quad \Rightarrow \quad \pi_j = \frac{c_j}{\mu}
        1 = \sum_j \pi_j = \frac{1}{\mu}\sum_j c_j = \frac{N}{\mu}
        \hat{\pi}_j = \frac{c_j}{N}, \quad j = 1, \dots, 6
      - right
    - - derive
      - |-
        maximise sum(c_i*log(pi_i)) subject to sum(pi_i) = 1
        c_i/pi_i = lambda
        pi_i = c_i/lambda, and these add to 1, so lambda = sum(c_j)
        pi_i = c_i/sum(c_j)
      - right
    - - derive
      - |-
        J = sum(c_i ln pi_i) + lambda (sum(pi_i) - 1)
        dJ/dpi_i = c_i/pi_i + lambda = 0
        pi_i = -c_i/lambda
      - part
    - - derive
      - |-
        J = sum(c_i ln pi_i) + lambda (sum(pi_i) - 1)
        dJ/dpi_i = c_i/pi_i + lambda = 0
        pi_i = -c_i/lambda
        lambda = -6
        pi_i = c_i/6
      - part
    - - derive
      - |-
        J = sum(c_i ln pi_i) + lambda (sum(pi_i) - 1)
        dJ/dpi_i = c_i pi_i + lambda = 0
        pi_i = -lambda/c_i
        lambda = -1/sum(1/c_i)
        pi_i = (1/c_i)/sum(1/c_j)
      - part

- name: fish-slope-working
  library: fish-slope-working
  cases:
    - - derive
      - |-
        L = prod(1/(sigma sqrt(2 pi)) exp(-(y_i - b x_i)^2/(2 sigma^2)))
        l = -N ln(sigma) - N/2 ln(2 pi) - 1/(2 sigma^2) sum(y_i - b x_i)^2
        dl/db = 1/sigma^2 sum(x_i (y_i - b x_i)) = 0
        sum(x_i y_i) = b sum(x_i^2)
        b = sum(x_i y_i)/sum(x_i^2)
      - right
    - - derive
      - |-
        ℓ(b, σ) = −(N/2) ln(2πσ²) − Σ(y_i − b x_i)²/(2σ²)
        Maximising ℓ over b is the same as minimising S(b) = Σ(y_i − b x_i)²
        S'(b) = −2 Σ x_i(y_i − b x_i) = 0
        Σ x_i y_i − b Σ x_i² = 0
        b̂ = Σ x_i y_i / Σ x_i²
        S''(b) = 2 Σ x_i² > 0
      - right
    - - derive
      - |-
        log L = const - sum((y - b*x)^2)/(2*sigma^2)
        d logL / db = sum(x*(y - b*x))/sigma^2 = (sum(x*y) - b*sum(x^2))/sigma^2
        This is 0 at b_hat = A/B, where A = sum(x*y) and B = sum(x^2)
      - right
    - - derive
      - |-
        l = -N ln(sigma) - sum((y_i - b x_i)^2)/(2 sigma^2)
        dl/db = sum(y_i - b x_i)/sigma^2 = 0
        sum(y_i) = b sum(x_i)
        b = sum(y_i)/sum(x_i)
      - part
    - - derive
      - |-
        l = -N ln(sigma) - sum((y_i - b x_i)^2)/(2 sigma^2)
        dl/db = sum(x_i (y_i - b x_i))/sigma^2 = 0
        b = sum(x_i y_i)/sum(x_i^2) = sum(y_i)/sum(x_i)
      - part
    - - derive_variance
      - |-
        l = -N/2 ln(2 pi sigma^2) - sum((y_i - b x_i)^2)/(2 sigma^2)
        dl/d(sigma^2) = -N/(2 sigma^2) + sum((y_i - b x_i)^2)/(2 sigma^4) = 0
        N sigma^2 = sum((y_i - b x_i)^2)
        sigma_hat^2 = (1/N) sum((y_i - b_hat x_i)^2)
      - right
    - - derive_variance
      - |-
        Write RSS = sum((y_i - b x_i)^2) and v = sigma^2.
        l = -N/2 ln v - RSS/(2v) + const
        dl/dv = -N/(2v) + RSS/(2v^2) = 0
        v = RSS/N
      - right
    - - derive_variance
      - |-
        \ell = -N\log\sigma - \frac{1}{2\sigma^2}\sum_{i=1}^N (y_i - b x_i)^2
        \frac{\partial\ell}{\partial\sigma} = -\frac{N}{\sigma} + \frac{1}{\sigma^3}\sum_{i=1}^N (y_i - b x_i)^2 = 0
        \hat\sigma = \sqrt{\frac{1}{N}\sum_{i=1}^N (y_i - \hat b x_i)^2}
      - right
    - - derive_variance
      - |-
        l = -N ln(sigma) - sum((y_i - b x_i)^2)/(2 sigma^2)
        dl/dsigma = -N/sigma + sum((y_i - b x_i)^2)/sigma^3 = 0
        sigma^2 = sum((y_i - b x_i)^2)/(N-1)
      - part

- name: waiting
  spec: |
    title: Waiting times
    data: {x: [1.2, 0.4, 3.1, 2.2, 0.9]}
    model:
      parameters: {lambda: {min: 0}}
      likelihood: x_i ~ exponential(lambda)
    text: The waits were {{ x }}.
    parts:
      derive: {ask: estimator, working: true}
  cases:
    - - derive
      - |-
        f(x_i | λ) = λ e^(-λ x_i)
        L(λ) = ∏ f(x_i | λ) = λ^n e^(-λ Σx_i)
        l(λ) = n ln λ - λ Σx_i
        l'(λ) = n/λ - Σx_i = 0
        λ = n/Σx_i = 1/x̄
        l''(λ) = -n/λ² < 0 ✓
      - right
    - - derive
      - |-
        loglik <- N*log(lam) - lam*sum(x)
        score <- N/lam - sum(x)
        lam_hat <- 1/mean(x)
      - right
    - - derive
      - |-
        **Step 1** (log-likelihood): l = sum(ln(lambda) - lambda x_i) = N ln lambda - lambda N xbar
        **Step 2** (score): U(lambda) = N/lambda - N xbar
        **Step 3**: U = 0 iff lambda = 1/xbar
      - right
    - - derive
      - |-
        L = lambda e^(-lambda sum(x_i))
        l = ln lambda - lambda sum(x_i)
        dl/dlambda = 1/lambda - sum(x_i) = 0
        lambda = 1/sum(x_i)
      - part
    - - derive
      - |-
        l = N ln lambda - lambda sum(x_i)
        dl/dlambda = N/lambda - sum(x_i) = 0
        lambda = sum(x_i)/N
      - part

- name: line
  spec: |
    title: A line
    data: {x: [1, 2, 4, 5, 7], y: [2.1, 2.9, 5.2, 5.8, 8.4]}
    model:
      parameters: {a: {}, b: {}, sigma: {min: 0}}
      likelihood: y_i ~ normal(a + b*x_i, sigma)
    text: '{{ x }} and {{ y }}'
    parts:
      derive: {ask: estimator, of: b, working: true}
  cases:
    - - derive
      - |-
        l = -N ln sigma - sum((y_i - a - b x_i)^2)/(2 sigma^2) + c
        dl/da = sum(y_i - a - b x_i)/sigma^2 = 0, so a = ybar - b xbar
        dl/db = sum(x_i (y_i - a - b x_i))/sigma^2 = 0
        Substituting for a: sum(x_i (y_i - ybar)) = b sum(x_i (x_i - xbar))
        b = S_xy/S_xx
      - right
    - - derive
      - |-
        l = -N ln sigma - sum((y_i - a - b x_i)^2)/(2 sigma^2)
        dl/da = sum(y_i - a - b x_i)/sigma^2 = 0
        dl/db = sum(x_i (y_i - a - b x_i))/sigma^2 = 0
        b = sum(x_i y_i)/sum(x_i^2)
      - part

- name: counts
  spec: |
    title: Counts with a prior
    data: {k: [3, 0, 4, 2, 6], alpha: 3, beta: 2}
    model:
      parameters: {mu: {min: 0}}
      likelihood: k_i ~ poisson(mu)
      prior: mu ~ gamma(alpha, beta)
    text: '{{ k }}, {{ alpha }}, {{ beta }}'
    parts:
      derive: {ask: estimator, method: map, working: true}
  cases:
    - - derive
      - |-
        posterior ∝ mu^(sum k_i) e^(-N mu) * mu^(alpha-1) e^(-beta mu)
        log posterior = (sum(k_i) + alpha - 1) ln mu - (N + beta) mu + terms not involving mu
        Differentiating, (sum(k_i) + alpha - 1)/mu - (N + beta) = 0
        mu = (sum(k_i) + alpha - 1)/(N + beta)
      - right
    - - derive
      - |-
        g(mu) = sum(k_i ln mu - mu - ln(k_i!)) + 2 ln mu - 2 mu
        g'(mu) = sum(k_i)/mu - N + 2/mu - 2 = 0
        mu = (sum(k_i) + 2)/(N + 2)
      - right

- name: edge
  spec: |
    title: Uniform
    data: {x: [1.2, 0.4, 3.1, 2.2]}
    model:
      parameters: {theta: {min: 0}}
      likelihood: x_i ~ uniform(0, theta)
    text: '{{ x }}'
    parts:
      derive: {ask: estimator, working: true}
  cases:
    - - derive
      - |-
        L = 1/theta^N for theta >= max(x)
        l = -N ln theta
        dl/dtheta = -N/theta < 0, so l is decreasing
        take theta as small as possible: theta = max(x_i)
      - right

- name: quadratic
  spec: |
    title: Mean equal to variance
    data: {x: [1.2, 2.4, 3.1, 2.2]}
    model:
      parameters: {theta: {min: 0}}
      likelihood: x_i ~ normal(theta, sqrt(theta))
    text: '{{ x }}'
    parts:
      derive: {ask: estimator, working: true}
  cases:
    - - derive
      - |-
        l = -N/2 ln(theta) - sum((x_i - theta)^2)/(2 theta)
        = -N/2 ln(theta) - sum(x_i^2)/(2 theta) + sum(x_i) - N theta/2
        l' = -N/(2 theta) + sum(x_i^2)/(2 theta^2) - N/2 = 0
        Let m = sum(x_i^2)/N. Then theta^2 + theta - m = 0
        theta = (-1 ± sqrt(1 + 4m))/2
        theta > 0, so theta = (-1 + sqrt(1 + 4m))/2
      - right
    - - derive
      - |-
        l = -N/2 ln(theta) - sum((x_i - theta)^2)/(2 theta)
        l' = -N/(2 theta) + sum(x_i^2)/(2 theta^2) - N/2 = 0
        theta = (-1 ± sqrt(1 + 4 sum(x_i^2)/N))/2
      - part
