# Model-written and model-labelled: names from code, and English that symbols could spell.

- name: coin-map-working
  library: coin-map-working
  cases:
  - - derive
    - |-
      log_post = (D+1)*log(theta) + (N-D+1)*log(1-theta)
      d_log_post = (D+1)/theta - (N-D+1)/(1-theta)
      theta = (D+1)/(N+2)
    - right
  - - derive
    - |-
      log_post = (D+1)*log(theta) + (N-D+1)*log(1-theta)
      dll = (D+1)/theta - (N-D+1)/(1-theta)
      theta = (D+1)/(N+2)
    - right
  - - derive
    - |-
      log_post = (D+1)*log(theta) + (N-D+1)*log(1-theta)
      dlp = (D+1)/theta - (N-D+1)/(1-theta)
      theta = (D+1)/(N+2)
    - right
  - - derive
    - |-
      log_post = (D+1)*log(theta) + (N-D+1)*log(1-theta)
      grad = (D+1)/theta - (N-D+1)/(1-theta)
      theta = (D+1)/(N+2)
    - right
  - - derive
    - |-
      log_post = (D+1)*log(theta) + (N-D+1)*log(1-theta)
      score = (D+1)/theta - (N-D+1)/(1-theta)
      theta = (D+1)/(N+2)
    - right
  - - derive
    - |-
      log_post = (D+1)*log(theta) + (N-D+1)*log(1-theta)
      deriv_log_post = (D+1)/theta - (N-D+1)/(1-theta)
      theta = (D+1)/(N+2)
    - right
  - - derive
    - |-
      log_post = (D+1)*log(theta) + (N-D+1)*log(1-theta)
      dlogpost_dtheta = (D+1)/theta - (N-D+1)/(1-theta)
      theta = (D+1)/(N+2)
    - right
  - - derive
    - |-
      log_post = (D+1)*log(theta) + (N-D+1)*log(1-theta)
      log_post_prime = (D+1)/theta - (N-D+1)/(1-theta)
      theta = (D+1)/(N+2)
    - right
  - - derive
    - |-
      log_post = (D+1)*log(theta) + (N-D+1)*log(1-theta)
      log_post_slope = (D+1)/theta - (N-D+1)/(1-theta)
      theta = (D+1)/(N+2)
    - right
  - - derive
    - |-
      log_post = (D+1)*log(theta) + (N-D+1)*log(1-theta)
      d_log_post = (D+1)/theta + (N-D+1)/(1-theta)
      theta = (D+1)/(N+2)
    - part
  - - derive
    - |-
      log_post = (D+1)*log(theta) + (N-D+1)*log(1-theta)
      log_post_slope = (D+1)/theta + (N-D+1)/(1-theta)
      theta = (D+1)/(N+2)
    - part
  - - derive
    - |-
      log_post = (D+1)*log(theta) + (N-D+1)*log(1-theta)
      log_post = (D+1)/theta - (N-D+1)/(1-theta)
      theta = (D+1)/(N+2)
    - part
  - - derive
    - |-
      score = (D+1)*log(theta) + (N-D+1)*log(1-theta)
      grad = (D+1)/theta - (N-D+1)/(1-theta)
      theta = (D+1)/(N+2)
    - right
  - - derive
    - |-
      log_post = (D+1)*log(theta) + (N-D+1)*log(1-theta)
      d_log_post = (D+1)/theta - (N-D+1)/(1-theta)
      d_log_post = 0
      theta = (D+1)/(N+2)
      d2_log_post = -(D+1)/theta^2 - (N-D+1)/(1-theta)^2
    - right
  - - derive
    - |-
      logpost <- function(theta) (D+1)*log(theta) + (N-D+1)*log(1-theta)
      score <- function(theta, D, N) (D+1)/theta - (N-D+1)/(1-theta)
      theta_hat <- (D+1)/(N+2)
    - right
  - - derive
    - |-
      logpost <- function(theta) {
        (D+1)*log(theta) + (N-D+1)*log(1-theta)
      }
      dlp <- function(theta) { (D+1)/theta - (N-D+1)/(1-theta) }
      theta = (D+1)/(N+2)
    - right
  - - derive
    - |-
      log_post = lambda theta: (D+1)*log(theta) + (N-D+1)*log(1-theta)
      grad = lambda theta: (D+1)/theta - (N-D+1)/(1-theta)
      theta = (D+1)/(N+2)
    - right
  - - derive
    - |-
      log_post = lambda theta: (D+1)*log(theta) + (N-D+1)*log(1-theta)
      grad = lambda theta: (D+1)/theta + (N-D+1)/(1-theta)
      theta = (D+1)/(N+2)
    - part
- name: die-lagrange-working
  library: die-lagrange-working
  cases:
  - - derive
    - |-
      L = \sum_i c_i \ln \pi_i + \lambda(1 - \sum_i \pi_i)
      \partial L/\partial \pi_i = c_i/\pi_i - \lambda = 0
      \hat\pi_i = \frac{c_i}{N}
    - right
  - - derive
    - |-
      L = \sum_i c_i \ln \pi_i + \lambda(1 - \sum_i \pi_i)
      \partial L/\partial \pi_i = c_i/\pi_i - \lambda = 0
      \hat\pi_i = \frac{c_i}{6}
    - part
- name: custom-density
  library: custom-density
  cases:
  - - likelihood
    - (theta+1)^N times the product of x_i^theta
    - right
  - - likelihood
    - (theta+1)^N times the sum of x_i^theta
    - wrong
  - - likelihood
    - (theta+1)^N then prod(x_i^theta)
    - unreadable
  - - log_likelihood
    - loglik <- function(theta) N*log(theta+1) + theta*sum(log(x))
    - right
  - - log_likelihood
    - function(theta, x) { N*log(theta+1) + theta*sum(log(x)) }
    - right
  - - log_likelihood
    - 'lambda theta: N*log(theta+1) + theta*sum(log(x))'
    - right
  - - log_likelihood
    - 'll = lambda theta, x: N*log(theta+1) + theta*sum(log(x))'
    - right
  - - log_likelihood
    - 'lambda theta: -N*log(theta+1) + theta*sum(log(x))'
    - wrong
  - - log_likelihood
    - 'lambda q: N*log(theta+1) + theta*sum(log(x))'
    - unreadable
  - - log_likelihood
    - function(theta = 2) N*log(theta+1) + theta*sum(log(x))
    - unreadable
- name: words
  spec: |
    title: Words
    data: {a: 2, b: 3, N: 5, D: 4, y: 7, z: ['"a"', '"b"', '"b"']}
    symbols: {a: {min: 1, max: 3}, b: {min: 1, max: 4}, N: {min: 1, max: 9}, D: {min: 1, max: 9}, y: {min: 1, max: 9}}
    text: Some numbers.
    parts:
      line: {prompt: 'Which formula?', answer: a + b*y, kind: expression}
      growth: {prompt: 'Which formula?', answer: b*exp(y), kind: expression}
      third: {prompt: 'What is it?', answer: 1/3}
      half: {prompt: 'What is it?', answer: 1/2}
      quarter: {prompt: 'What is it?', answer: 1/4}
      step: {prompt: 'Which values?', answer: 'counts(z)'}
  cases:
  - - line
    - a + by
    - right
  - - line
    - a and by
    - unreadable
  - - line
    - a + N by 2
    - unreadable
  - - growth
    - be^y
    - right
  - - growth
    - b be y
    - unreadable
  - - growth
    - b end y
    - unreadable
  - - growth
    - b den y
    - unreadable
  - - growth
    - b bed y
    - unreadable
  - - third
    - a third
    - right
  - - third
    - about a third
    - right
  - - third
    - It is a third.
    - right
  - - half
    - a half
    - right
  - - quarter
    - a quarter
    - right
  - - third
    - a quarter
    - wrong
  - - third
    - the third
    - unreadable
  - - third
    - not a third
    - unreadable
  - - third
    - mean of x 0.3333333
    - right
  - - third
    - mean of x -0.3333333
    - wrong
  - - third
    - log of x 0.3333333
    - unreadable
  - - third
    - $root [1] 0.3333333
    - right
  - - third
    - $root [1] 0.4076085
    - wrong
  - - third
    - root 0.3333333
    - not_right
  - - step
    - new a = 1, new b = 2
    - right
  - - step
    - 'updated b: 2, updated a: 1'
    - right
  - - step
    - new a = 2, new b = 1
    - wrong
  - - step
    - old a = 1, new b = 2
    - unreadable
