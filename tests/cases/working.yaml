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
    - - derive
      - |-
        The probability of D heads in N tosses is L(θ) = (N choose D) θ^D (1-θ)^(N-D).
        It's easier to work with the log, as it is monotonic:
        log L(θ) = log(N choose D) + D log θ + (N - D) log(1 - θ)
        The first term doesn't depend on θ, so
        d/dθ log L(θ) = D/θ + (N-D) * (-1)/(1-θ)
        At the maximum this must equal 0, i.e. D/θ = (N-D)/(1-θ).
        Cross-multiplying: D - Dθ = Nθ - Dθ
        Add Dθ to both sides: D = Nθ
        Divide by N: θ = D/N. QED
      - right
    - - derive
      - |-
        - likelihood: theta**D * (1-theta)**(N-D)
        - log-likelihood: D*np.log(theta) + (N-D)*np.log(1-theta)
        - gradient: D/theta - (N-D)/(1-theta)
        - solve: theta_mle = D/N
      - right
    - - derive
      - |-
        ln(L) = D ln(θ) + (n-D) ln(1-θ)
        d(ln L)/dθ = D/θ - (n-D)/(1-θ) = [D(1-θ) - (n-D)θ] / [θ(1-θ)] = 0
        numerator = 0 -> D - nθ = 0 -> θ = D/n
      - right
    - - derive
      - |-
        $$\ell(\theta) = \ln\left(\theta^D(1-\theta)^{N-D}\right) = D\ln\theta + (N-D)\ln(1-\theta)$$
        $$\ell'(\theta) = \dfrac{D}{\theta} - \dfrac{N-D}{1-\theta}$$
        $$\ell'(\hat\theta) = 0 \iff \frac{D}{\hat\theta} = \frac{N-D}{1-\hat\theta} \iff \boxed{\hat\theta = \frac{D}{N}}$$
        $$\ell''(\hat\theta) = -\frac{N}{\hat\theta(1-\hat\theta)} < 0$$
      - right
    - - derive
      - |-
        l(theta) = log(choose(N, D)) + D log(theta)
                   + (N - D) log(1 - theta)
        dl/d(theta) = D/theta -
           (N - D)/(1 - theta)
        theta = D/N, provided 0 < D < N. If D = 0 then theta = 0.
      - right
    - - derive
      - |-
        theta_ML = argmax_theta L(theta)
        = argmax_theta [D ln theta + (N-D) ln(1-theta)]
        FOC: D/theta - (N-D)/(1-theta) = 0
        theta_ML = D/N
      - right
    - - derive
      - |-
        L ∝ θ^D (1-θ)^(N-D)
        l = D ln θ + (N-D) ln(1-θ)
        # dl/dθ = D/θ + (N-D)/(1-θ)   oops
        dl/dθ = D θ^-1 - (N-D)(1-θ)^-1
        dl/dθ = 0 ⟺ θ = D/N
        dl/dθ > 0 for θ < D/N and dl/dθ < 0 for θ > D/N
      - right
    - - derive
      - |-
        Die Log-Likelihood ist l = D ln θ + (N-D) ln(1-θ)
        Ableitung: l' = D/θ - (N-D)/(1-θ) = 0
        also θ = D/N
      - right
    - - derive
      - |-
        The log likelihood is D ln θ + (N-D) ln(1-θ).
        The derivative of D ln θ is D/θ and the derivative of (N-D) ln(1-θ) is -(N-D)/(1-θ).
        So the score is D/θ - (N-D)/(1-θ).
        The second derivative is -D/θ^2 - (N-D)/(1-θ)^2 which is negative.
        The maximum likelihood estimator is therefore θ = D/N, which is 0.302 here.
      - right
    - - derive
      - |-
        N = 43, D = 13
        L = θ^13 (1-θ)^30
        ln L = 13 ln θ + 30 ln(1-θ)
        13/θ - 30/(1-θ) = 0
        13 - 13θ = 30θ
        θ = 13/43 = D/N
      - right
    - - derive
      - |-
        (1) l = D ln θ + (N-D) ln(1-θ)
        (2) ∂l/∂θ = D/θ − (N−D)/(1−θ)
        (3) from (2), D(1−θ) − θ(N−D) = 0
        (4) D − Dθ − Nθ + Dθ = 0
        (5) θ^ = D/N
      - right
    - - derive
      - |-
        l/N = (D/N) ln θ + (1 - D/N) ln(1-θ)
        l'/N = D/(Nθ) - (1 - D/N)/(1-θ) = 0
        θ/(1-θ) = D/(N-D)
        Answer: D/N
      - right
    - - derive
      - |-
        L = θ^D (1-θ)^(N-D); l = D ln θ + (N-D) ln(1-θ); l' = D/θ - (N-D)/(1-θ) = 0; θ = D/N
      - right
    - - derive
      - |-
        L = θ^D (1-θ)^(N-D)
        dL/dθ = D θ^(D-1) (1-θ)^(N-D) - (N-D) θ^D (1-θ)^(N-D-1) = 0
        θ = D/N
      - part
    - - derive
      - |-
        l = D ln θ + (N-D) ln(1-θ)
        The derivative is either D/θ + (N-D)/(1-θ) or D/θ - (N-D)/(1-θ)
        θ = D/N
      - part
    - - derive
      - |-
        l = D ln θ + (N-D) ln(1-θ)
        dl/dθ = D/θ - (N-D)/(1-θ) = 0
        the answer is D/N, N/D, (D+1)/N
      - part
    - - derive
      - |-
        l = D ln θ + (N-D) ln(1-θ)
        dl/dθ = D/θ - (N-D)/(1-θ) = 0
        θ = D/N
        θ = 1/2
      - part
    - - derive
      - |-
        l = D ln θ + (N-D) ln(1-θ)
        dl/dθ = D/θ - (N-D)/(1-θ) = 0
        θ = 0
        θ = 1
        θ = D/N
      - part
    - - derive
      - |-
        l = D ln θ + (N-D) ln(1-θ)
        dl/dθ = 0
        D/N - θ = 0
        θ = D/N
      - part
    - - derive
      - |-
        l = D ln θ + (N-D) ln(1-θ)
        dl/dθ = D/θ - (N-D)/(1-θ) = (D + Nθ)/(θ(1-θ))
        θ = D/N
      - part
    - - derive
      - |-
        l = D ln θ + (N-D) ln(1-θ)
        dl/dθ = D/θ - (N-D)/(1-θ) = 0
        N/D is the answer, or D/N is.
      - part
    - - derive
      - |-
        L = θ^D + (1-θ)^(N-D)
        ln L = D ln θ + (N-D) ln(1-θ)
        D/θ - (N-D)/(1-θ) = 0
        θ = D/N
      - part
    - - derive
      - |-
        l = D ln θ + (N-D) ln(1-θ)
        dl/dθ = D/θ - (N-D)/(1-θ) = 0
        θ ≠ D/N
      - part
    - - derive
      - |-
        l = D ln θ + (N-D) ln(1-θ)
        dl/dθ = D/θ - (N-D)/(1-θ) = 0
        The estimator is not D/N.
      - part
    - - derive
      - |-
        l = D ln θ + (N-D) ln(1-θ)
        dl/dθ = D/θ - (N-D)/(1-θ) = 0
        D = 2N
        θ = D/N
      - part
    - - derive
      - |-
        0 = 0
        θ = θ
        N = N
      - wrong
    - - derive
      - |-
        Each toss is heads with probability θ and tails with probability 1 - θ.
        The number of tails is N - D.
        L(θ) = θ^D · (1-θ)^(N-D)
        The log of the binomial coefficient is ln C(N, D), which we can ignore.
        ℓ(θ) = D·ln(θ) + (N−D)·ln(1−θ)
        Differentiating ln(1-θ) gives -1/(1-θ).
        ℓ'(θ) = D/θ − (N−D)/(1−θ)
        Set ℓ'(θ) = 0:
        θ̂ = D/N
        The variance of this estimator is θ(1-θ)/N.
      - right
    - - derive
      - |-
        ln L(theta) = ln[theta^D * (1-theta)^(N-D)]
                    = ln(theta^D) + ln((1-theta)^(N-D))
                    = D*ln(theta) + (N-D)*ln(1-theta)
        d/dtheta ln L(theta) = d/dtheta (D*ln(theta)) + d/dtheta ((N-D)*ln(1-theta))
                             = D/theta - (N-D)/(1-theta)
                             = 0
        <=> D/theta = (N-D)/(1-theta)
        <=> theta = D/N
      - right
    - - derive
      - |-
        first the log likelihood D*log(theta)+(N-D)*log(1-theta)
        then its derivative D/theta-(N-D)/(1-theta)
        set to 0 and solve for theta
        D/N
      - right
    - - derive
      - |-
        LL = D ln θ + (N - D) ln(1 - θ)
        dLL/dθ = D/θ + (D - N)/(1 - θ)
        Setting dLL/dθ equal to 0 we obtain D/θ = (N - D)/(1 - θ), or equivalently D - Nθ = 0.
        Therefore, θ = D/N maximises the likelihood (since d²LL/dθ² = -D/θ² - (N-D)/(1-θ)² < 0 for all θ in (0,1)).
      - right
    - - derive
      - |-
        \log L = D \log \theta + (N - D) \log (1 - \theta)
        \frac{\mathrm{d}}{\mathrm{d}\theta} \log L = \frac{D}{\theta} - \frac{N - D}{1 - \theta}
        \text{Setting this to } 0 \text{ gives } \theta = \frac{D}{N}
        \frac{\mathrm{d}^2}{\mathrm{d}\theta^2} \log L = -\frac{D}{\theta^2} - \frac{N-D}{(1-\theta)^2} < 0
      - right
    - - derive
      - |-
        L(θ) = θ^D (1-θ)^(N-D), 0 ≤ θ ≤ 1
        l(θ) = log L(θ) = D log θ + (N-D) log(1-θ)
        l'(θ) = D/θ - (N-D)/(1-θ) = (D - Nθ)/(θ(1-θ))
        l'(θ) = 0 iff D - Nθ = 0 iff θ = D/N
        l''(D/N) = -N²/D - N²/(N-D) < 0
        So θ̂ = D/N = 0.30 (2 d.p.)
      - right
    - - derive
      - |-
        l = D ln θ + (N-D) ln(1-θ)
        dl/dθ = D/θ - (N-D)/(1-θ)
        D/θ - (N-D)/(1-θ) = 0     | * θ(1-θ)
        D(1-θ) - (N-D)θ = 0       [expand]
        D = Nθ                    (divide by N)
        θ = D/N
      - right
    - - derive
      - |-
        l = D ln θ + (N-D) ln(1-θ)
        ∂l/∂θ = D/θ - (N-D)/(1-θ) ≟ 0
        θ = D/N ~ 0.302
      - right
    - - derive
      - |-
        l = D ln θ + (N-D) ln(1-θ)
        D/θ - (N-D)/(1-θ) = 0
        maybe D/N, maybe N/D
      - part
    - - derive
      - |-
        D ln θ + (N-D) ln(1-θ)
        D ln θ + N ln(1-θ)
        D ln θ - (N-D) ln(1-θ)
        D/θ - (N-D)/(1-θ)
        D/θ + (N-D)/(1-θ)
        D/N
      - part
    - - derive
      - |-
        l = D ln θ + (N-D) ln(1-θ)
        l' = D/θ - (N-D)/(1-θ) = 0
        θ = D/N
        Actually, the MLE is (D+1)/(N+2).
      - part
    - - derive
      - |-
        l = D ln θ + (N-D) ln(1-θ)
        l' = D/θ - (N-D)/(1-θ) = 1
        θ = D/N
      - part
    - - derive
      - |-
        l = D ln θ + (N-D) ln(1-θ)
        l' = D/θ - (N-D)/(1-θ) = 0
        θ = D/N = N/D
      - part
    - - derive
      - |-
        L = θ^D (1-θ)^(N-D)
        θ = D/N
      - part
    - - derive
      - |-
        P(D | θ) = θ^D (1-θ)^N
        l = D ln θ + (N-D) ln(1-θ)
        l' = D/θ - (N-D)/(1-θ)
        θ = D/N
      - part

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
    - - derive
      - |-
        log p(θ | D) = log p(D | θ) + log p(θ) - log p(D)
        = D log θ + (N-D) log(1-θ) + log θ + log(1-θ) + K
        ∂/∂θ log p(θ | D) = (D+1)/θ - (N-D+1)/(1-θ) = 0
        (D+1) - (D+1)θ - (N-D+1)θ = 0
        θ̂_MAP = (D+1)/(N+2)
        This is Laplace's rule; the MLE would be D/N.
      - right
    - - derive
      - |-
        prior × likelihood = 6 θ^(D+1) (1-θ)^(N-D+1)
        Let a = D + 1 and b = N - D + 1
        log: a ln θ + b ln(1-θ)
        a/θ - b/(1-θ) = 0
        θ = a/(a+b) = (D+1)/(N+2)
      - right
    - - derive
      - |-
        Posterior ∝ likelihood × prior
        ∝ θ^D (1-θ)^(N-D) × θ(1-θ)
        Take logs: (D+1) ln θ + (N-D+1) ln(1-θ)
        Differentiate: (D+1)/θ - (N-D+1)/(1-θ)
        Equate to zero: (D+1)/θ = (N-D+1)/(1-θ)
        θ_MAP = (D+1)/(N+2)
      - right
    - - derive
      - |-
        L(θ) = C(N,D) θ^D (1-θ)^(N-D)
        l(θ) = D ln θ + (N-D) ln(1-θ) + c
        ln p(θ) = ln 6 + ln θ + ln(1-θ)
        l(θ) + ln p(θ) = (D+1) ln θ + (N-D+1) ln(1-θ) + c'
        dl/dθ = D/θ - (N-D)/(1-θ)
        d/dθ (l + ln p) = (D+1)/θ - (N-D+1)/(1-θ) = 0
        θ = (D+1)/(N+2)
      - right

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
    - - derive
      - |-
        L = N!/prod(c_i!) * prod(pi_i^c_i)
        ln L = ln(N!) - sum(ln(c_i!)) + sum(c_i ln pi_i)
        constraint: g(pi) = sum(pi_i) - 1 = 0
        F = ln L - lambda*g
        dF/dpi_i = c_i/pi_i - lambda = 0, i = 1..6
        lambda*pi_i = c_i
        lambda*sum(pi_i) = sum(c_i) => lambda = N
        pi_hat_i = c_i/N
      - right
    - - derive
      - |-
        Λ = c_1 ln π_1 + ... + c_6 ln π_6 - λ(π_1 + ... + π_6 - 1)
        ∂Λ/∂π_1 = c_1/π_1 - λ = 0, and likewise for the others
        c_1/π_1 = c_2/π_2 = ... = λ
        π_i ∝ c_i
        π_i = c_i/N
      - right
    - - derive
      - |-
        Log-likelihood: l(pi) = sum_i c_i log(pi_i)
        Constraint: sum_i pi_i = 1
        L(pi, lambda) = sum_i c_i log(pi_i) - lambda (sum_i pi_i - 1)
        partial L/partial pi_i = c_i/pi_i - lambda
        partial L/partial lambda = -(sum_i pi_i - 1)
        Setting the first to zero, pi_i = c_i/lambda.
        Plug into the constraint: sum_i c_i/lambda = 1, so lambda = sum_i c_i = N.
        Hence pi_i = c_i/N for each face i.
      - right
    - - derive
      - |-
        l = Σ c_i ln π_i
        ∂l/∂π_i = c_i/π_i
        Lagrange: c_i/π_i + λ = 0
        λ = -c_i/π_i
        π_i = -c_i/λ = c_i/N
      - right
    - - derive
      - |-
        Λ = Σ c_i ln π_i + λ(Σ π_i - 1)
        ∂Λ/∂π_i = c_i/π_i + λ = 0
        π_i = c_i/λ
        λ = N
        π_i = c_i/N
      - part
    - - derive
      - |-
        L = N! prod(pi_i^c_i)/prod(c_i!)
        l = sum(c_i ln pi_i)
        c_i pi_i^2 + lambda = 0
        pi_i = c_i/N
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
        S = Σ(y_i - b x_i)²
        dS/db = -2 Σ x_i(y_i - b x_i) = 0
        b = Σ x_i y_i / Σ x_i²
      - right
    - - derive
      - |-
        ln L = Σ(y_i - b x_i)²
        d ln L/db = -2 Σ x_i(y_i - b x_i) = 0
        b = Σ x_i y_i / Σ x_i²
      - part
    - - derive_variance
      - |-
        S = Σ(y_i - b x_i)²
        -N/σ + S/σ³ = 0
        σ² = S/N
      - part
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
    - - derive
      - |-
        y_i ~ N(b x_i, σ²)
        p(y_i | x_i, b) = (2πσ²)^(-1/2) exp(-(y_i - b x_i)²/(2σ²))
        L = (2πσ²)^(-N/2) exp(-Σ(y_i - b x_i)²/(2σ²))
        ln L = -N/2 ln(2π) - N ln σ - 1/(2σ²) Σ (y_i² - 2b x_i y_i + b² x_i²)
        ∂ ln L/∂b = -1/(2σ²) Σ (-2 x_i y_i + 2 b x_i²) = 0
        Σ x_i y_i = b Σ x_i²
        b = (Σ x_i y_i)/(Σ x_i²)
        ∂² ln L/∂b² = -Σ x_i²/σ² < 0
      - right
    - - derive
      - |-
        Let r_i = y_i - b x_i be the residual.
        l = -N ln σ - Σ r_i²/(2σ²)
        dl/db = Σ x_i r_i/σ²
        dl/dσ = -N/σ + Σ r_i²/σ³
        Σ x_i r_i = 0 gives b = Σ x_i y_i/Σ x_i², and σ² = Σ r_i²/N.
      - right
    - - derive
      - |-
        l = -N log(sigma) - ||y - b x||^2/(2 sigma^2)
        dl/db = x.T @ (y - b x)/sigma^2 = 0
        b = (x @ y)/(x @ x)
      - right
    - - derive_variance
      - |-
        l = -N/2 log(2 pi) - N/2 log(sigma^2) - 1/(2 sigma^2) sum_i (y_i - b x_i)^2
        From before, b = sum(x_i y_i)/sum(x_i^2).
        dl/dsigma^2 = -N/(2 sigma^2) + 1/(2 (sigma^2)^2) sum_i (y_i - b x_i)^2 = 0
        multiply by 2 sigma^4: -N sigma^2 + sum_i (y_i - b x_i)^2 = 0
        sigma2_hat = mean((y_i - b x_i)^2)
      - right
    - - derive
      - |-
        The errors e_i = y_i - b x_i are iid N(0, sigma^2).
        L(b) = prod_{i=1}^N 1/sqrt(2 pi sigma^2) * exp(-(y_i - b*x_i)^2 / (2 sigma^2))
        l(b) = sum_{i=1}^N [ -1/2 ln(2 pi sigma^2) - (y_i - b*x_i)^2/(2 sigma^2) ]
        l'(b) = sum_{i=1}^N (y_i - b*x_i)*x_i/sigma^2
        l'(b) = 0 => sum x_i y_i - b sum x_i^2 = 0 => b_hat = (sum x_i y_i)/(sum x_i^2)
      - right
    - - derive
      - |-
        ℓ ∝ -Σ(yᵢ - bxᵢ)²
        dℓ/db = 2Σxᵢ(yᵢ - bxᵢ) = 0
        b = Σxᵢyᵢ / Σxᵢ²
      - right
    - - derive
      - |-
        ln L = -N ln(σ√(2π)) - (Σy² - 2bΣxy + b²Σx²)/(2σ²)
        Sxy = Σ x_i y_i, Sxx = Σ x_i²
        ∂ ln L/∂b = (Sxy - b Sxx)/σ² = 0
        b = Sxy/Sxx
      - right
    - - derive
      - |-
        l = -N ln σ - Σ(y_i - b x_i)²/(2σ²)
        dl/db = -Σ x_i(y_i - b x_i)/σ² = 0
        b = Σ x_i y_i/Σ x_i²
      - part
    - - derive_variance
      - |-
        RSS = sum((y_i - b x_i)^2)
        l = -N ln sigma - RSS/(2 sigma^2)
        -N/sigma + RSS/sigma^3 = 0
        N sigma^2 = RSS
        sigma^2 = RSS/N
      - right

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
    - - derive
      - |-
        The mean of the exponential is 1/λ.
        L = Π_{i=1}^n λ exp(-λ x_i)
        log L = n log λ - λ(x_1 + ... + x_n)
        S = x_1 + ... + x_n = 7.8
        d log L/dλ = n/λ - S = 0
        λ = n/S = 5/7.8 = 0.641
      - right
    - - derive
      - |-
        T = sum(x)
        l = 5 ln(lambda) - 7.8 lambda
        5/lambda - 7.8 = 0
        lambda = 0.641 = N/T
      - right
    - - derive
      - |-
        S = sum(x_i)
        l = N ln lambda - lambda S
        (N ln lambda)' = N/lambda
        N/lambda = S
        lambda = N/S
      - right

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
    - - derive
      - |-
        l = -N ln sigma - sum((y_i - a - b x_i)^2)/(2 sigma^2)
        N a + b sum(x_i) = sum(y_i)
        a sum(x_i) + b sum(x_i^2) = sum(x_i y_i)
        S_xy = b S_xx
        b = cov(x, y)/var(x)
      - right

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

- name: normal
  spec: |
    title: A normal sample
    data: {x: [1.2, 2.4, 3.1, 2.2, 4.0]}
    model:
      parameters: {mu: {}, sigma: {min: 0}}
      likelihood: x_i ~ normal(mu, sigma)
    text: '{{ x }}'
    parts:
      derive: {ask: estimator, of: mu, working: true}
      spread: {ask: estimator, of: sigma^2, working: true}
  cases:
    - - derive
      - |-
        l(mu, sigma) = -n/2 ln(2 pi sigma^2) - 1/(2 sigma^2) sum((x_i - mu)^2)
        dl/dmu = (1/sigma^2) sum(x_i - mu) = n(xbar - mu)/sigma^2
        sum(x_i) - n mu = 0
        mu = (1/n) sum(x_i) = x bar, the sample mean
      - right
    - - spread
      - |-
        l = -n ln σ - Σ(x_i - μ)²/(2σ²) + const
        ∂l/∂μ = Σ(x_i - μ)/σ² = 0 ⇒ μ̂ = x̄
        ∂l/∂σ = -n/σ + Σ(x_i - x̄)²/σ³ = 0
        σ̂² = (1/n) Σ(x_i - x̄)² = mean(x_i²) - x̄²
      - right
    - - derive
      - |-
        l = -n ln σ - Σ(x_i - μ)²/(2σ²)
        μ = x̄
      - part
    - - spread
      - |-
        Let θ = σ².
        l(μ, θ) = -(n/2) ln θ - Σ(x_i - μ)²/(2θ)
        μ̂ = x̄ as usual
        ∂l/∂θ = -n/(2θ) + Σ(x_i - x̄)²/(2θ²) = 0
        θ̂ = Σ(x_i - x̄)²/n
        The unbiased estimator would be σ² = Σ(x_i - x̄)²/(n-1).
      - right

- name: geometric
  spec: |
    title: Trials to a success
    data: {k: [3, 1, 4, 2, 6]}
    model:
      parameters: {p: {min: 0, max: 1}}
      likelihood: k_i ~ geometric(p)
    text: '{{ k }}'
    parts:
      derive: {ask: estimator, working: true}
  cases:
    - - derive
      - |-
        P(K = k_i | p) = p (1-p)^(k_i - 1)
        L(p) = p^N (1-p)^(sum(k) - N)
        l(p) = N log p + (sum(k) - N) log(1-p)
        dl/dp = N/p - (sum(k) - N)/(1-p) = 0
        N - N p = p sum(k) - N p
        p = N/sum(k) = 1/kbar
      - right

- name: survival
  spec: |
    title: Bulbs
    data: {t: [12.9, 8.9, 10.8, 3.4], c: [18, 19]}
    model:
      parameters: {r: {min: 0}}
      likelihood: ['t_i ~ exponential(r)', 'c_j ~ exponential(r, censored="right")']
    text: Bulbs failed at {{ t }}. Others still burned at {{ c }}.
    parts:
      derive: {ask: estimator, working: true}
  cases:
    - - derive
      - |-
        Let T = sum(t_i) + sum(c_j) be the total time on test.
        L = r^N exp(-r T)
        l = N ln r - r T
        l' = N/r - T = 0
        r = N/T
      - right

- name: invariance
  spec: |
    title: No calls
    data: {x: [3, 0, 4, 2, 6]}
    model:
      parameters: {lambda: {min: 0}}
      likelihood: x_i ~ poisson(lambda)
    text: '{{ x }}'
    parts:
      derive: {ask: estimator, of: exp(-lambda), working: true}
  cases:
    - - derive
      - |-
        l = -N lambda + sum(x_i) ln lambda - sum(ln(x_i!))
        l' = -N + sum(x_i)/lambda = 0
        lambda = xbar
        By invariance, the MLE of P(X = 0) = exp(-lambda) is exp(-xbar).
      - right
    - - derive
      - |-
        l = -5 lambda + 15 ln lambda
        l' = -5 + 15/lambda = 0, so lambda = 3 = xbar
        e^(-lambda) = e^(-xbar)
      - right
