"""Odd answers, each marked against a key of every sort, to find the slowest."""

import time
from collections.abc import Iterator

from grader import compare

SYMBOLS = {
    "N": {"min": 2, "max": 12, "integer": True},
    "x": {"min": 0, "max": 30, "length": "N"},
    "t": {"min": 0, "max": 5},
}
KEYS = {
    "expression": ("sum(x_i)/N + t", {}),
    "log-likelihood": ("N*ln(t) - t*sum(x_i)", {"up_to": "constant", "wrt": ["t"]}),
    "equation": ("N/t - sum(x_i)", {"kind": "equation", "wrt": ["t"]}),
}
FORMULAS = (
    "digamma(N^0.5*erf(999)) - abs(trigamma(sum(x_i)))",
    "trigamma(digamma(trigamma(t*sum(x_i)) + 9))",
    "gamma(gamma(t + 1) + 1)/lgamma(sum(x_i) + 3)",
    "erf(erf(erf(t*N))) - Phi(sum(x_i)/t)",
    "qnorm(pnorm(t/N)) - pt(t, N)",
    "qt(pt(t, N), N + 1) - 1",
    "qgamma(pbeta(t/6, N, sum(x_i)), t, N) - 2",
    "qbeta(1/(1 + t), N, sum(x_i)) - qchisq(0.95, N)/50",
    "sum(qf(x_i/31, N, t + 1)) - 9",
    "pbinom(N, 1000000, t/1000000) - ppois(N, t)",
    "qpois(t/6, 1000*sum(x_i)) - qbinom(0.3, 1000*N, t/6)",
    "sum(sum(abs(x_i - x_j*t), j, 1, N), i, 1, N) - 99",
    "sum(t^k/k!, k, 0, 900) - N",
    "sum(trigamma(k*t), k, 1, 5000) - N",
    "floor(1000*t)/ceil(sum(x_i)) - max(abs(x_i - t))",
    "sin(1/t)*tan(sum(x_i)*t)",
    "t^t^t^N - binomial(1000*N, 500*t)",
    " + ".join(f"abs(t - {n}/9)" for n in range(30)) + " - 60",
    "t" + "/N t" * 12,
)
NUMBERS = (
    "qbeta(1e-300, 1e6, 1e-3)",
    "qt(qbeta(qbeta(0.3, 2, 9), 5, 5), 2.5)",
    "pgamma(1e9, 1e9) + pbeta(0.5, 1e8, 1e8)",
    "sum(1/k^2, k, 1, 900000)",
    "sum(qgamma(k/1000, 2.5), k, 1, 999)",
    "trigamma(1e-300) - trigamma(1e-300) + 100000!/99999!",
    "1" + "/2 3" * 15,
)


def timed() -> Iterator[tuple[float, str]]:
    """The CPU seconds of each, with what was marked."""
    cases = [("number", typed, "0.25", {}) for typed in NUMBERS]
    for sort, (key, options) in KEYS.items():
        typed = [formula + " = 0" * (sort == "equation") for formula in FORMULAS]
        # A right answer in disguise is never refuted early.
        typed += [f"{key} + ({x}) - ({x})" + " = 0" * (sort == "equation") for x in FORMULAS]
        cases += [(sort, each, key, {"symbols": SYMBOLS, **options}) for each in typed]
    for sort, answer, key, options in cases:
        start = time.process_time()
        verdict = compare(key, answer, **options).verdict.value
        yield time.process_time() - start, f"{sort}, {verdict}: {answer}"


if __name__ == "__main__":
    for seconds, case in timed():
        print(f"{seconds:5.2f}  {case[:90]}", flush=True)
