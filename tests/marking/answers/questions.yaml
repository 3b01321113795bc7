coin:
  reference: D/N
  symbols: &coin
    N: {min: 1, max: 80, integer: true}
    D: {min: 0, max: N, integer: true}
    theta: {min: 0, max: 1}
coin-likelihood:
  {reference: "binomial(N, D)*theta^D*(1-theta)^(N-D)", symbols: *coin, up_to: factor, wrt: [theta]}
coin-mass: {reference: "binomial(N, D)*theta^D*(1-theta)^(N-D)", symbols: *coin}
coin-log: {reference: D*ln(theta) + (N-D)*ln(1-theta), symbols: *coin, up_to: constant, wrt: [theta]}
coin-score: {reference: D/theta - (N-D)/(1-theta), symbols: *coin}
coin-equation:
  kind: equation
  reference: D/theta - (N-D)/(1-theta)
  wrt: [theta]
  symbols:
    N: {min: 2, max: 80, integer: true}
    D: {min: 1, max: N-1, integer: true}
    theta: {min: 0, max: 1}
line: {reference: x, symbols: {x: {min: -2, max: 50}}}
laplace:
  reference: exp(-abs(x-mu)/b)/(2*b)
  symbols: {x: {min: -6, max: 6}, mu: {min: -3, max: 3}, b: {min: 0, max: 4}}
normal:
  reference: -ln(2*pi)/2 - ln(sigma) - (x-mu)^2/(2*sigma^2)
  symbols: {x: {min: -6, max: 6}, mu: {min: -3, max: 3}, sigma: {min: 0, max: 4}}
shrink:
  reference: (tau^2*S + sigma^2*mu_0)/(n*tau^2 + sigma^2)
  symbols:
    n: {min: 1, max: 40, integer: true}
    S: {min: -50, max: 50}
    mu_0: {min: -3, max: 3}
    sigma: {min: 0, max: 4}
    tau: {min: 0, max: 4}
entropy: {reference: -(p*ln(p) + (1-p)*ln(1-p))/ln(2), symbols: {p: {min: 0, max: 1}}}
slope:
  reference: sum(x_i*y_i)/sum(x_i^2)
  symbols: &pairs
    N: {min: 2, max: 7, integer: true}
    x: {min: 1, max: 30, length: N}
    y: {min: -30, max: 30, length: N}
    b: {min: -4, max: 4}
    sigma: {min: 0, max: 5}
regression-log:
  reference: -N*ln(sigma) - sum((y_i-b*x_i)^2)/(2*sigma^2)
  symbols: *pairs
  up_to: constant
  wrt: [b, sigma]
variance: {reference: sum((y_i-mean(y))^2)/N, symbols: *pairs}
widest: {reference: max(abs(y_i-b*x_i)), symbols: *pairs}
sigma-equation:
  {kind: equation, reference: -N/sigma + sum((y_i-b*x_i)^2)/sigma^3, wrt: [sigma], symbols: {
    N: {min: 2, max: 5, integer: true}, x: {min: 0, max: 2, length: N},
    y: {min: 0, max: 2, length: N}, b: {min: -1, max: 1}, sigma: {min: 0, max: 9}}}
power-law:
  reference: prod((theta+1)*x_i^theta)
  symbols: &unit
    N: {min: 1, max: 6, integer: true}
    x: {min: 0, max: 1, length: N}
    theta: {min: -1, max: 30}
power-equation:
  {kind: equation, reference: N/(theta+1) + sum(ln(x_i)), symbols: *unit, wrt: [theta]}
half-life:
  kind: equation
  reference: exp(-lambda*t) - 1/2
  wrt: [lambda]
  symbols: {t: {min: 1, max: 9}, lambda: {min: 0, max: 3}}
add-k:
  reference: (c_i+k)/(N+k*V)
  symbols:
    V: {min: 2, max: 6, integer: true}
    N: {min: 1, max: 40, integer: true}
    c: {min: 0, max: N, integer: true, length: V, total: N}
    k: {min: 0, max: 2}
die-log:
  reference: sum(c_i*ln(p_i))
  up_to: constant
  wrt: [p]
  symbols:
    K: {min: 2, max: 6, integer: true}
    c: {min: 1, max: 20, integer: true, length: K}
    p: {min: 0, max: 1, length: K, total: 1}
sevenths: {reference: 3/7}
tiny: {reference: 0.2^40*0.8^60}
log-value: {reference: 7*ln(0.7) + 3*ln(0.3)}
mass: {reference: "binomial(12, 4)*0.25^4*0.75^8"}
exact-root: {reference: sqrt(2)/2, tolerance: {relative: 0}}
big: {reference: 1234.5}
infinite: {reference: -inf}
vector: {reference: [1/8, 3/8, 1/2]}
table: {reference: {cod: 1/6, sea bass: 1/3, salmon: 1/2}}
counts: {reference: {"0": 1/4, "1": 1/2, "2": 1/4}}
joint: {reference: {"(S, a)": 1/6, "(l, a)": 1/2, "(l, o)": 1/3}}
letters: {kind: set, reference: [e, t, I, x]}
pairs: {kind: set, reference: ["(S, a)", "(l, a)", "(l, o)"]}
faces: {kind: set, reference: [2, 3, 4, 5, 6, 7, 8]}
logistic-log:
  reference: sum(y_i*(a + b*x_i) - ln(1 + exp(a + b*x_i)))
  up_to: constant
  wrt: [a, b]
  symbols: &logistic
    N: {min: 2, integer: true}
    x: {length: N}
    y: {min: 0, max: 1, integer: true, length: N}
    a: {}
    b: {}
logistic-equation:
  {kind: equation, reference: sum(y_i - 1/(1 + exp(-a - b*x_i))), wrt: [a], symbols: *logistic}
thirty-second: {reference: x/32, symbols: {x: {min: 0, max: 9}}}
poisson:
  reference: mean(x)
  symbols:
    N: {min: 1, max: 30, integer: true}
    x: {min: 0, max: 12, integer: true, length: N}
beta-mode:
  reference: (a-1)/(a+b-2)
  symbols: {a: {min: 1, max: 9}, b: {min: 1, max: 9}, E: {min: 0, max: 1}}
mixture:
  reference: ln(w*exp(-(x-m)^2/2) + (1-w)*exp(-(x+m)^2/2))
  symbols: {w: {min: 0, max: 1}, m: {min: 0, max: 50}, x: {min: -200, max: 200}}
uniform-likelihood:
  reference: theta^(-N)
  up_to: factor
  wrt: [theta]
  symbols:
    N: {min: 1, max: 6, integer: true}
    x: {min: 0, max: 5, length: N}
    theta: {min: max(x), max: 20}
pareto:
  reference: N/sum(ln(x_i/m))
  symbols:
    N: {min: 2, max: 6, integer: true}
    m: {min: 0, max: 3}
    x: {min: m, max: 10, length: N}
huge-counts:
  reference: (D+1)/(N+2)
  symbols:
    N: {min: 1000000, max: 1000000000000, integer: true}
    D: {min: 0, max: N, integer: true}
edge-equation:
  {kind: equation, reference: D/theta - (N-D)/(1-theta), wrt: [theta], symbols: *coin}
two-roots: {kind: equation, reference: x^2 - a, wrt: [x], symbols: {a: {min: -1, max: 9}, x: {min: -2, max: 5}}}
odds:
  reference: D/(N-D)
  symbols:
    N: {min: 2, max: 1000000, integer: true}
    D: {min: 1, max: N-1, integer: true}
curvature:
  reference: -D/theta^2 - (N-D)/(1-theta)^2
  symbols: &tosses
    N: {min: 1, max: 40, integer: true}
    D: {min: 0, max: N, integer: true}
    theta: {min: 0, max: 1}
prior-log:
  {reference: (D+2)*ln(theta) + (N-D+2)*ln(1-theta) + ln(30), symbols: *tosses, up_to: constant, wrt: [theta]}
prior-equation:
  {kind: equation, reference: (D+2)/theta - (N-D+2)/(1-theta), symbols: *tosses, wrt: [theta]}
rare:
  reference: 1 - (1-p)^n
  symbols:
    p: {min: 0, max: 1.0e-12}
    n: {min: 1, max: 1000, integer: true}
waiting:
  reference: lambda^k*t^(k-1)*exp(-lambda*t)/factorial(k-1)
  symbols:
    k: {min: 1, max: 12, integer: true}
    lambda: {min: 0, max: 1000}
    t: {min: 0, max: 1000}
log-normal:
  reference: -ln(2*pi)/2 - ln(sigma) - (x-mu)^2/(2*sigma^2)
  symbols:
    x: {min: -1000000, max: 1000000}
    mu: {min: -10, max: 10}
    sigma: {min: 0, max: 100}
sigmoid:
  reference: 1/(1+exp(-w*x))
  symbols:
    w: {min: -50, max: 50}
    x: {min: -50, max: 50}
bits:
  reference: -(p*ln(p) + (1-p)*ln(1-p))/ln(2)
  symbols:
    p: {min: 0, max: 1}
hinge:
  reference: max(0, 1-z)
  symbols:
    z: {min: -1000, max: 1.5}
posterior-mean:
  reference: (sum(x_i)/sigma^2 + m/tau^2)/(N/sigma^2 + 1/tau^2)
  symbols:
    N: {min: 1, max: 9, integer: true}
    x: {min: -20, max: 20, length: N}
    m: {min: -5, max: 5}
    sigma: {min: 0.1, max: 5}
    tau: {min: 0.1, max: 5}
dirichlet-mode:
  reference: (c_i+alpha-1)/(N+K*(alpha-1))
  symbols:
    K: {min: 2, max: 6, integer: true}
    N: {min: 10, max: 90, integer: true}
    c: {min: 0, max: N, integer: true, length: K, total: N}
    alpha: {min: 1, max: 5}
impurity:
  reference: 1 - sum(p_i^2)
  symbols:
    K: {min: 2, max: 6, integer: true}
    p: {min: 0, max: 1, length: K, total: 1}
bernoulli-product:
  reference: prod(theta^x_i*(1-theta)^(1-x_i))
  symbols:
    N: {min: 2, max: 10, integer: true}
    x: {min: 0, max: 1, integer: true, length: N}
    theta: {min: 0, max: 1}
  up_to: factor
  wrt: [theta]
rayleigh-log:
  reference: sum(ln(x_i)) - 2*N*ln(s) - sum(x_i^2)/(2*s^2)
  symbols: &rayleigh
    N: {min: 2, max: 7, integer: true}
    x: {min: 0.5, max: 9, length: N}
    s: {min: 0, max: 20}
  up_to: constant
  wrt: [s]
rayleigh-equation:
  {kind: equation, reference: -2*N/s + sum(x_i^2)/s^3, symbols: *rayleigh, wrt: [s]}
geometric-equation:
  kind: equation
  reference: N/p - (S-N)/(1-p)
  symbols:
    N: {min: 1, max: 30, integer: true}
    S: {min: N+1, max: 5000, integer: true}
    p: {min: 0, max: 1}
  wrt: [p]
genotype-equation:
  kind: equation
  reference: (2*a+b)/q - (b+2*c)/(1-q)
  symbols:
    a: {min: 1, max: 50, integer: true}
    b: {min: 1, max: 50, integer: true}
    c: {min: 1, max: 50, integer: true}
    q: {min: 0, max: 1}
  wrt: [q]
three-roots:
  kind: equation
  reference: w^3 - a*w
  symbols:
    a: {min: 1, max: 9}
    w: {min: -1000000, max: 1000000}
  wrt: [w]
test-positive: {kind: number, reference: 0.95*0.002/(0.95*0.002 + 0.03*0.998)}
arrivals: {kind: number, reference: 4^6*exp(-4)/factorial(6)}
sentence: {kind: number, reference: (1/20000)^150}
log-score: {kind: number, reference: 12*ln(0.6) + 8*ln(0.4)}
orders: {kind: number, reference: factorial(52)}
close-slope: {kind: number, reference: 1234/999, tolerance: {absolute: 0.001}}
eighths: {kind: vector, reference: [1/8, 5/8, 0, 1/4]}
weather: {kind: table, reference: {sun: 7/12, rain: 1/3, snow: 1/12}}
bigrams: {kind: set, reference: ["(the, cat)", "(cat, sat)", "(sat, the)"]}
support: {kind: set, reference: ["-2", "-1", "0", "1", "2"]}
wide-sum:
  reference: x + y
  symbols:
    x: {min: -1000000, max: 1000000}
    y: {min: 0, max: 1000000}
trials:
  reference: k*(k+1)/2
  symbols:
    k: {min: 0, max: 1000, integer: true}
share:
  reference: a/(a+b)
  symbols: &shares
    a: {min: 0, max: 1}
    b: {min: 0, max: 1}
share-factor: {reference: a^2*(1-a), symbols: *shares, up_to: factor, wrt: [a]}
share-constant: {reference: b*ln(a), symbols: *shares, up_to: constant, wrt: [a]}
two-free: {reference: ln(a) + ln(b), symbols: *shares, up_to: constant, wrt: [a, b]}
count-factor:
  reference: lambda^k/factorial(k)
  symbols:
    k: {min: 0, max: 20, integer: true}
    lambda: {min: 0, max: 9}
  up_to: factor
  wrt: [k]
long-mean:
  reference: sum(x_i)/N
  symbols: &long
    N: {min: 1, max: 200, integer: true}
    x: {min: -5, max: 5, length: N}
least: {reference: min(x), symbols: *long}
third:
  reference: x/3 + 1/7
  symbols:
    x: {min: 0, max: 5}
narrow:
  reference: sqrt(x*y)
  symbols:
    x: {min: 1000000000000, max: 1000000000001}
    y: {min: 1000000000000, max: 1000000000001}
close-to-zero:
  reference: exp(t)
  symbols:
    t: {min: 0, max: 1.0e-30}
rate-equation:
  kind: equation
  reference: n/r - T
  symbols:
    n: {min: 1, max: 50, integer: true}
    T: {min: 1, max: 100}
    r: {min: 0, max: 1000000}
  wrt: [r]
log-equation:
  kind: equation
  reference: ln(x) - m
  symbols:
    m: {min: -2, max: 2}
    x: {min: 0, max: 100}
  wrt: [x]
interpolated:
  reference: lambda*c/N + (1-lambda)/V
  symbols:
    N: {min: 1, max: 100000, integer: true}
    c: {min: 0, max: N, integer: true}
    V: {min: 2, max: 50000, integer: true}
    lambda: {min: 0, max: 1}
two-means:
  reference: (n1*m1 + n2*m2)/(n1 + n2)
  symbols:
    n1: {min: 1, max: 30, integer: true}
    n2: {min: 1, max: 30, integer: true}
    m1: {min: -9, max: 9}
    m2: {min: -9, max: 9}
laplace-log:
  reference: -N*ln(2*b) - sum(abs(x_i - mu))/b
  symbols: &spread
    N: {min: 2, max: 6, integer: true}
    x: {min: -10, max: 10, length: N}
    mu: {min: -10, max: 10}
    b: {min: 0, max: 5}
laplace-scale: {kind: equation, reference: -N/b + sum(abs(x_i - mu))/b^2, symbols: *spread, wrt: [b]}
divergence:
  reference: sum(p_i*ln(p_i/q_i))
  symbols:
    K: {min: 2, max: 5, integer: true}
    p: {min: 0, max: 1, length: K, total: 1}
    q: {min: 0, max: 1, length: K, total: 1}
softmax:
  reference: exp(z_i)/sum(exp(z_j))
  symbols:
    K: {min: 2, max: 5, integer: true}
    z: {min: -300, max: 300, length: K}
multiplier-equation:
  kind: equation
  reference: c_i/pi_i + lambda
  symbols:
    K: {min: 2, max: 4, integer: true}
    c: {min: 1, max: 20, integer: true, length: K}
    lambda: {min: -200, max: -21}
    pi: {min: 0, max: 1, length: K}
  wrt: [pi]
shape-estimate:
  reference: N/sum(ln(x_i/m))
  symbols:
    N: {min: 2, max: 6, integer: true}
    m: {min: 1, max: 50}
    x: {min: m, max: 1000, length: N}
negative-binomial:
  reference: binomial(k+r-1, k)*p^r*(1-p)^k
  symbols:
    k: {min: 0, max: 40, integer: true}
    r: {min: 1, max: 10, integer: true}
    p: {min: 0, max: 1}
gauss-factor:
  reference: exp(-sum((x_i-mu)^2)/(2*sigma^2))/(2*pi*sigma^2)^(N/2)
  symbols:
    N: {min: 2, max: 8, integer: true}
    x: {min: 100, max: 200, length: N}
    mu: {min: 100, max: 200}
    sigma: {min: 0.01, max: 30}
  up_to: factor
  wrt: [mu]
gauss-entropy:
  reference: ln(2*pi*e*sigma^2)/2
  symbols:
    sigma: {min: 0, max: 1000000}
interval:
  reference: p + 1.96*sqrt(p*(1-p)/n)
  symbols:
    p: {min: 0, max: 1}
    n: {min: 1, max: 1000000000, integer: true}
variance-equation:
  kind: equation
  reference: -N/(2*v) + S/(2*v^2)
  symbols:
    N: {min: 2, max: 20, integer: true}
    S: {min: 0.000001, max: 0.001}
    v: {min: 0, max: 1000}
  wrt: [v]
truncated-equation:
  kind: equation
  reference: lambda/(1 - exp(-lambda)) - m
  symbols:
    m: {min: 1.1, max: 9}
    lambda: {min: 0, max: 20}
  wrt: [lambda]
plain-mean:
  reference: sum(x_i)/N
  symbols:
    N: {min: 1, max: 200, integer: true}
    x: {min: 0, max: 9, length: N}
squared-log: {reference: ln(x)^2, symbols: {x: {min: 0, max: 9}}}
