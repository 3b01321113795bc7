# Models for test_models.py, with expected values that were worked out without grader.

coin:
  data: {N: 3, D: 2}
  parameters: {p: {min: 0, max: 1}}
  likelihood: D ~ binomial(N, p)
  mle: {p: 2/3}
  estimators: {p: D/N}

all heads, no bounds given:
  data: {N: 3, D: 3}
  parameters: {p: {}}
  likelihood: D ~ binomial(p=p, n=N)
  mle: {p: 1}
  estimators: {p: D/N}

stopped by a bound:
  data: {N: 10, D: 9}
  parameters: {p: {min: 0.2, max: 0.6}}
  likelihood: D ~ binomial(N, p)
  mle: {p: 0.6}
  estimators: {p: 'min(D/N, 0.6)'}

log odds:
  data: {N: 10, D: 7}
  parameters: {a: {}}
  likelihood: D ~ binomial(N, e^a/(1 + e^a))
  mle: {a: 0.8472978603872037}
  estimators: {a: ln(D/(N - D))}

a number observed:
  data: {}
  parameters: {p: {min: 0, max: 1}}
  likelihood: 7 ~ binomial(10, p)
  mle: {p: 0.7}
  estimators: {p: 7/10}

geometric, with no index:
  data: {y: [1, 4, 3]}
  parameters: {p: {min: 0, max: 1}}
  likelihood: y ~ geometric(p)
  mle: {p: 0.375}
  estimators: {p: 1/mean(y)}

exposures:
  data: {y: [1, 2, 3], t: [1, 0.5, 2]}
  parameters: {r: {}}
  likelihood: y_i ~ poisson(r*t_i)
  mle: {r: 12/7}
  estimators: {r: sum(y_i)/sum(t_i)}

a residual of exactly 0:
  data: {x: [0.1, 0.2, 0.3]}
  parameters: {m: {}, v: {}}
  likelihood: x_i ~ normal(m, variance=v)
  mle: {m: 0.2, v: 1/150}
  estimators: {m: mean(x), v: sum((x_i - mean(x))^2)/N}

a huge offset:
  data: {x: ['1000000000000.001', '1000000000000.003']}
  parameters: {m: {}, s: {}}
  likelihood: x_i ~ normal(m, s)
  mle: {m: 1000000000000.0, s: 0.001}
  estimators: {m: mean(x), s: sqrt(sum((x_i - mean(x))^2)/N)}

known errors:
  data: {x: [1, 2, 3], u: [1, 0.5, 2]}
  parameters: {m: {}}
  likelihood: x_i ~ normal(m, u_i)
  mle: {m: 13/7}
  estimators: {m: sum(x_i/u_i^2)/sum(1/u_i^2)}

a formula:
  data: {x: [0.1, 0.5]}
  parameters: {t: {min: -1}}
  likelihood: (t + 1)*x_i^t
  mle: {t: -0.33238359860933187}
  estimators: {t: -N/sum(ln(x_i)) - 1}

Rayleigh:
  data: {x: [1.2, 3.4, 0.7, 2.2, 5.0]}
  parameters: {s: {min: 0}}
  likelihood: x_i/s^2*exp(-x_i^2/(2*s^2))
  mle: {s: 2.0815859338494773}
  estimators: {s: sqrt(sum(x_i^2)/(2*N))}

Weibull of known shape:
  data: {x: [1.2, 3.4, 0.7, 2.2, 5.0], k: 2}
  parameters: {s: {}}
  likelihood: x_i ~ weibull(k, s)
  mle: {s: 2.943807058894995}
  estimators: {s: (sum(x_i^k)/N)^(1/k)}

survivors:
  data: {t: [1, 2, 4], c: [5, 5]}
  parameters: {r: {min: 0}}
  likelihood: [t_i ~ exponential(r), exp(-r*c_j)]
  mle: {r: 3/17}
  estimators: {r: len(t)/(sum(c_j) + sum(t_i))}

survivors by flag:
  data: {t: [1, 2, 4, 5, 5], c: [0, 0, 0, 1, 1]}
  parameters: {m: {min: 0}}
  likelihood: t_i ~ exponential(scale=m, censored=c_i)
  mle: {m: 17/3}
  estimators: {m: mean(t)/(1 - mean(c))}

uniform:
  data: {x: [1.2, 3.4, 0.7, 2.2, 5.0]}
  parameters: {a: {}, b: {}}
  likelihood: x_i ~ uniform(a, b)
  mle: {a: 0.7, b: 5}
  estimators: {a: min(x), b: max(x)}

uniform about 0:
  data: {x: [1, -3, 2]}
  parameters: {w: {min: 0}}
  likelihood: x_i ~ uniform(-w, w)
  mle: {w: 3}
  estimators: {w: max(abs(x_i))}

a comparison as support:
  data: {x: [1.2, 3.4, 0.7, 2.2, 5.0]}
  parameters: {t: {min: 0}}
  likelihood: (x_i <= t)*2*x_i/t^2
  mle: {t: 5}
  estimators: {t: max(x)}

a bound from the data:
  data: {x: [1.2, 3.4, 0.7, 2.2, 5.0]}
  parameters: {m: {max: min(x)}, r: {min: 0}}
  likelihood: r*exp(-r*(x_i - m))
  mle: {m: 0.7, r: 5/9}
  estimators: {m: min(x), r: 1/(mean(x) - min(x))}

Pareto:
  data: {x: [2, 4, 8]}
  parameters: {m: {}, a: {}}
  likelihood: x_i ~ pareto(m, a)
  mle: {m: 2, a: 1.4426950408889634}
  estimators: {m: min(x), a: N/(sum(ln(x_i)) - N*ln(min(x)))}

Laplace:
  data: {x: [1.2, 3.4, 0.7, 2.2, 5.0]}
  parameters: {m: {}, b: {}}
  likelihood: x_i ~ laplace(m, b)
  mle: {m: 2.2, b: 1.3}
  estimators: {m: median(x), b: sum(abs(x_i - median(x)))/N}

tanks:
  data: {x: [60, 12, 99]}
  parameters: {T: {integer: true}}
  likelihood: x_i ~ integers(1, T)
  mle: {T: 99}
  estimators: {T: max(x)}

recapture:
  data: {M: 500000, n: 400000, k: 7}
  parameters: {T: {}}
  likelihood: k ~ hypergeometric(T, M, n)
  mle: {T: 28571428571}
  estimators: {T: floor(M*n/k)}

one face only:
  data: {c: [0, 7, 0]}
  parameters: {p: {min: 0, max: 1, length: 3, total: 1}}
  likelihood: c ~ multinomial(p)
  mle: {p: [0, 1, 0]}
  estimators: {p: c_i/sum(c_j)}

labels:
  data: {w: '["a", "b", "a"]'}
  parameters: {p: {length: 3}}
  likelihood: w_i ~ choice(["a", "b", "c"], p)
  mle: {p: [2/3, 1/3, 0]}
  estimators: {p: null}

Hardy-Weinberg:
  data: {c: [10, 38, 13]}
  parameters: {t: {min: 0, max: 1}}
  likelihood: c ~ multinomial([t^2, 2*t*(1 - t), (1 - t)^2])
  mle: {t: 29/61}
  estimators: {t: (2*c_1 + c_2)/(2*(c_1 + c_2 + c_3))}

prior, lecture:
  data: {N: 3, D: 2}
  parameters: {t: {min: 0, max: 1}}
  likelihood: D ~ binomial(N, t)
  prior: t*(1 - t)
  map: {t: 0.6}

prior, no tosses:
  data: {N: 0, D: 0}
  parameters: {t: {min: 0, max: 1}}
  likelihood: D ~ binomial(N, t)
  prior: t*(1 - t)
  map: {t: 0.5}

prior, no measurements:
  data: {x: []}
  parameters: {m: {}}
  likelihood: x_i ~ normal(m, 1)
  prior: m ~ normal(3, 2)
  map: {m: 3}

prior, no waits:
  data: {x: []}
  parameters: {t: {}}
  likelihood: x_i ~ uniform(0, t)
  prior: t ~ pareto(2, 1)
  map: {t: 2}

prior, gamma:
  data: {x: [1, 0, 4]}
  parameters: {r: {}}
  likelihood: x_i ~ poisson(r)
  prior: r ~ gamma(2, scale=3)
  map: {r: 1.8}

prior, add-one:
  data: {c: [3, 0, 5]}
  parameters: {p: {min: 0, max: 1, length: 3, total: 1}}
  likelihood: c ~ multinomial(p)
  prior: p ~ dirichlet(2)
  map: {p: [4/11, 1/11, 6/11]}

prior, labels:
  data: {w: '["a", "a", "b"]'}
  parameters: {p: {min: 0, max: 1, length: 3, total: 1}}
  likelihood: w_i ~ choice(["a", "b", "c"], p)
  prior: p ~ dirichlet([2, 2, 5])
  map: {p: [1/3, 2/9, 4/9]}

prior, lasso at 0:
  data: {x: [1, 2], y: [0.1, 0.3]}
  parameters: {b: {}}
  likelihood: y_i ~ normal(b*x_i, 1)
  prior: b ~ laplace(0, 1)
  map: {b: 0}

prior, lasso:
  data: {x: [1, 2], y: [1, 3]}
  parameters: {b: {}}
  likelihood: y_i ~ normal(b*x_i, 1)
  prior: exp(-abs(b))
  map: {b: 1.2}

prior, normal and inverse gamma:
  data: {x: [1, 2, 4]}
  parameters: {m: {}, v: {min: 0}}
  likelihood: x_i ~ normal(m, variance=v)
  prior: ['m ~ normal(0, variance=v)', v^(-3)*exp(-2/v)]
  map: {m: 1.75, v: 1.275}

least greatest residual:
  data: {x: [1, 2, 3, 4], y: [2.1, 3.7, 6.4, 7.9]}
  parameters: {b: {}, w: {min: 0}}
  likelihood: y_i ~ uniform(b*x_i - w, b*x_i + w)
  mle: {b: 2.02, w: 0.34}

midrange far from 0:
  data: {x: ['1000000001.2', '1000000001.4', '1000000002.2']}
  parameters: {m: {}, w: {min: 0}}
  likelihood: x_i ~ uniform(m - w, m + w)
  mle: {m: 1000000001.7, w: 0.5}

bounds that meet:
  data: {x: [1.2, 2.2]}
  parameters: {a: {}}
  likelihood: x_i ~ uniform(a, a + 1)
  mle: {a: 1.2}

least absolute residuals:
  data: {x: [0, 1, 2, 3, 4], y: [1, 3, 9, 7, 9]}
  parameters: {a: {}, b: {}, s: {min: 0}}
  likelihood: y_i ~ laplace(a + b*x_i, s)
  mle: {a: 1, b: 2, s: 0.8}

triangular:
  data: {x: [0.1, 0.2, 0.4, 0.45, 0.9]}
  parameters: {c: {min: 0, max: 1}}
  likelihood: 2*min(x_i/c, (1 - x_i)/(1 - c))
  mle: {c: 0.1}

a peak with no curvature:
  data: {x: [-1, 1]}
  parameters: {m: {}}
  likelihood: 1/(1 + (x_i - m)^2)
  mle: {m: 0}

one component only:
  data: {x: [0.1, -0.3]}
  parameters: {w: {min: 0, max: 1}}
  likelihood: w*exp(-x_i^2/2) + (1 - w)*exp(-(x_i - 3)^2/2)
  mle: {w: 1}

shares within bounds:
  data: {c: [30, 1, 4]}
  parameters: {p: {min: 0.1, max: 0.6, length: 3, total: 1}}
  likelihood: c ~ multinomial(p)
  mle: {p: [0.6, 0.1, 0.3]}

a whole rate:
  data: {x: [3, 9, 4]}
  parameters: {a: {integer: true, min: 0}}
  likelihood: x_i ~ poisson(a)
  mle: {a: 5}

whole shares:
  data: {c: [3, 9, 4]}
  parameters: {m: {integer: true, min: 0, max: 10, length: 3, total: 10}}
  likelihood: c ~ multinomial(m/10)
  mle: {m: [2, 6, 2]}

binomial n and p:
  data: {x: [16, 18, 22, 25, 27]}
  parameters: {n: {integer: true}, p: {min: 0, max: 1}}
  likelihood: x_i ~ binomial(n, p)
  mle: {n: 99, p: 12/55}

change point:
  data: {t: [1, 2, 3, 4, 5, 6], y: [5, 6, 4, 1, 0, 1]}
  parameters: {k: {integer: true, min: 1, max: 5}, a: {min: 0}, b: {min: 0}}
  likelihood: y_i ~ poisson(if(t_i <= k, a, b))
  mle: {k: 3, a: 5, b: 2/3}

prior, three coins:
  data: {N: 3, D: 2}
  parameters: {t: {min: 0, max: 1}}
  likelihood: D ~ binomial(N, t)
  prior: t ~ choice([0.3, 0.5, 0.7], [0.6, 0.35, 0.05])
  map: {t: 0.5}

a mean for each group:
  data: {g: [1, 2, 1, 2], y: [1, 5, 2, 8]}
  parameters: {m: {length: 2}}
  likelihood: y_i ~ normal(m[g_i], 1)
  mle: {m: [1.5, 6.5]}

a power of 0:
  data: {x: [0, 1, 2], y: [0.1, 1, 8]}
  parameters: {b: {min: 0}}
  likelihood: y_i ~ normal(x_i^b, 1)
  mle: {b: 3}

separable:
  data: {x: [1, 2, 3, 4], y: [0, 0, 1, 1]}
  parameters: {a: {}, b: {}}
  likelihood: y_i ~ bernoulli(1/(1 + exp(-(a + b*x_i))))
  problem: no maximum

separable but for a tie:
  data: {x: [1, 2, 2, 4], y: [0, 0, 1, 1]}
  parameters: {a: {}, b: {}}
  likelihood: y_i ~ bernoulli(1/(1 + exp(-(a + b*x_i))))
  problem: no maximum

zero variance:
  data: {x: [3, 3]}
  parameters: {m: {}, s: {}}
  likelihood: x_i ~ normal(m, s)
  problem: as s nears 0

equal gamma values:
  data: {x: [2, 2]}
  parameters: {a: {}, r: {}}
  likelihood: x_i ~ gamma(a, r)
  problem: no maximum

free variances:
  data: {x: [1, 2, 6, 7]}
  parameters: {w: {min: 0, max: 1}, a: {}, b: {}, s: {min: 0}, u: {min: 0}}
  likelihood: w*exp(-(x_i - a)^2/(2*s^2))/s + (1 - w)*exp(-(x_i - b)^2/(2*u^2))/u
  problem: without limit

no recapture:
  data: {k: 0}
  parameters: {T: {integer: true}}
  likelihood: k ~ hypergeometric(T, 50, 40)
  problem: as T rises

a missing bound:
  data: {x: [1.2, 3.4, 0.7, 2.2, 5.0]}
  parameters: {m: {}}
  likelihood: exp(-(x_i - m))
  problem: as m rises

a limit at an open bound:
  data: {x: [1, 1]}
  parameters: {r: {min: 0}}
  likelihood: r^x_i/(factorial(x_i)*(exp(r) - 1))
  problem: as r falls

no data:
  data: {N: 0, D: 0}
  parameters: {p: {min: 0, max: 1}}
  likelihood: D ~ binomial(N, p)
  problem: not unique

two middle values:
  data: {x: [1, 2, 2.0000001, 7]}
  parameters: {m: {}}
  likelihood: x_i ~ laplace(m, 1)
  problem: not unique

a sliding interval:
  data: {x: [1.2, 1.7]}
  parameters: {a: {}}
  likelihood: x_i ~ uniform(a, a + 1)
  problem: not unique

only a product:
  data: {x: [1, 2, 4]}
  parameters: {a: {min: 0}, b: {min: 0}}
  likelihood: x_i ~ poisson(a*b)
  problem: not unique

either sign:
  data: {x: [1.2, 3.4, 0.7, 2.2, 5.0]}
  parameters: {a: {}}
  likelihood: x_i ~ normal(a^2, 1)
  problem: not unique

swapped components:
  data: {x: [1, 2, 1.5, 6, 7]}
  parameters: {w: {min: 0, max: 1}, a: {}, b: {}, s: {min: 0}}
  likelihood: w*exp(-(x_i - a)^2/(2*s^2))/s + (1 - w)*exp(-(x_i - b)^2/(2*s^2))/s
  problem: values of w, a, b.

two whole numbers:
  data: {k: 8}
  parameters: {T: {integer: true}}
  likelihood: k ~ hypergeometric(T, 50, 40)
  problem: not unique

too wide for the interval:
  data: {x: [1.2, 2.7]}
  parameters: {a: {}}
  likelihood: x_i ~ uniform(a, a + 1)
  problem: zero

more heads than tosses:
  data: {N: 3, D: 5}
  parameters: {p: {min: 0, max: 1}}
  likelihood: D ~ binomial(N, p)
  problem: needs D <= N

half a count:
  data: {x: [1, 2.5]}
  parameters: {r: {}}
  likelihood: x_i ~ poisson(r)
  problem: whole number, which these data break at entry 2

prior, a Dirichlet written out:
  data: {c: [3, 0, 5]}
  parameters: {p: {length: 3}}
  likelihood: c ~ multinomial(p)
  prior: p ~ dirichlet([2, 3, 1])
  map: {p: [4/11, 2/11, 5/11]}
  estimators: {p: '[(1 + c_1)/(3 + sum(c_j)), (2 + c_2)/(3 + sum(c_j)), c_3/(3 + sum(c_j))]'}

prior, with a spread that is unknown too:
  data: {x: [-1, 1]}
  parameters: {m: {}, s: {}}
  likelihood: x_i ~ normal(m, s)
  prior: m ~ normal(0, 1)
  map: {m: 0, s: 1}

a gamma function with no bound given:
  data: {x: [0.5, 2]}
  parameters: {a: {integer: true}}
  likelihood: 3^a*x_i^(a - 1)*exp(-3*x_i)/(gamma(a)*2^a)
  mle: {a: 2}

a huge power:
  data: {x: [1, 1]}
  parameters: {t: {min: 0}}
  likelihood: x_i ~ normal(t^1000000000000, 1)
  mle: {t: 1}

too many whole numbers:
  data: {c: [1, 2, 3, 4, 5, 6, 7]}
  parameters: {m: {integer: true, min: 0, length: 7}}
  likelihood: c_i ~ poisson(m_i)
  problem: too many whole-number values

a ridge far shorter than the peak is wide:
  data: {x: [1e-9, 2e-9, 4e-9], t: [1, 2, 3]}
  parameters: {m: {}}
  likelihood: x_i ~ laplace(m*t_i, 1)
  problem: not unique

a slope that floats see as level:
  data: {y: [1, 1]}
  parameters: {a: {}}
  likelihood: y_i ~ bernoulli(1/(1 + exp(-a)))
  problem: as a rises

# So narrow a gamma is a normal: the shape is mean^2/variance, to 18 figures.
a gamma far from 0:
  data: {x: [999999999, 1000000001]}
  parameters: {a: {}, r: {}}
  likelihood: x_i ~ gamma(a, r)
  mle: {a: 1e18, r: 1e9}
