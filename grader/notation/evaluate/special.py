"""The special functions, on balls and on NumPy's floats."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from flint import arb

from grader.notation.evaluate import incomplete
from grader.notation.values import Real


class SpecialFunction(NamedTuple):
    on_ball: Callable[[arb], arb]
    on_floats: Callable[[Any], Any]
    has_poles: bool = False  # at 0 and the negative whole numbers
    domain: tuple[float, float] = (-math.inf, math.inf)
    ends: tuple[float | None, float | None] = (None, None)  # its values at the domain's ends


def _scipy(name: str, *arguments: Any) -> Any:
    # SciPy is slow to import, and most models do without these functions.
    from scipy import special

    return getattr(special, name)(*arguments)


def _numpy(name: str, x: Any) -> Any:
    import numpy as np

    return getattr(np, name)(x)


def _normal_cdf(x: arb) -> arb:
    return (-x / arb(2).sqrt()).erfc() / 2


def _log_normal_cdf(x: arb) -> arb:
    return (-_normal_cdf(-x)).log1p() if x > 0 else _normal_cdf(x).log()


def _probit(p: arb) -> arb:
    return -arb(2).sqrt() * (2 * p).erfcinv()


def _trigonometric(
    name: str,
    domain: tuple[float, float] = (-math.inf, math.inf),
    ends: tuple[float | None, float | None] = (None, None),
) -> SpecialFunction:
    in_numpy = f"arc{name[1:]}" if name.startswith("a") else name
    return SpecialFunction(getattr(arb, name), partial(_numpy, in_numpy), False, domain, ends)


def _float_trigamma(x: Any) -> Any:
    import numpy as np

    # SciPy loops once for each unit below 0, which is outside every model anyway.
    return _scipy("zeta", 2, np.where(x > 0, x, np.nan))


_UNBOUNDED = (-math.inf, math.inf)
SPECIAL_FUNCTIONS = {
    "gamma": SpecialFunction(arb.gamma, lambda x: _scipy("gamma", x), has_poles=True),
    "lgamma": SpecialFunction(arb.lgamma, lambda x: _scipy("gammaln", x), has_poles=True),
    "digamma": SpecialFunction(arb.digamma, lambda x: _scipy("digamma", x), has_poles=True),
    "trigamma": SpecialFunction(lambda x: arb(2).zeta(x), _float_trigamma, has_poles=True),
    "erf": SpecialFunction(arb.erf, partial(_scipy, "erf"), ends=(-1, 1)),
    "erfc": SpecialFunction(arb.erfc, partial(_scipy, "erfc"), ends=(2, 0)),
    "Phi": SpecialFunction(_normal_cdf, partial(_scipy, "ndtr"), ends=(0, 1)),
    "lnPhi": SpecialFunction(_log_normal_cdf, partial(_scipy, "log_ndtr"), ends=(-math.inf, 0)),
    "probit": SpecialFunction(_probit, partial(_scipy, "ndtri"), domain=(0, 1), ends=_UNBOUNDED),
    **{name: _trigonometric(name) for name in ("sin", "cos", "tan", "atan")},
    "asin": _trigonometric("asin", (-1, 1)),
    "acos": _trigonometric("acos", (-1, 1)),
    "sinh": _trigonometric("sinh", ends=_UNBOUNDED),
    "cosh": _trigonometric("cosh", ends=(math.inf, math.inf)),
    "tanh": _trigonometric("tanh", ends=(-1, 1)),
    "asinh": _trigonometric("asinh", ends=_UNBOUNDED),
    "acosh": _trigonometric("acosh", (1, math.inf), (0, math.inf)),
    "atanh": _trigonometric("atanh", (-1, 1), _UNBOUNDED),
}
# These take the shapes first. They raise NoValueError where they have no value.
INCOMPLETE_FUNCTIONS: dict[str, Callable[..., Real]] = {
    "gammainc": partial(incomplete.incomplete_gamma, upper=False),
    "gammaincc": partial(incomplete.incomplete_gamma, upper=True),
    "gammaincinv": partial(incomplete.inverse_gamma, upper=False),
    "gammainccinv": partial(incomplete.inverse_gamma, upper=True),
    "betainc": incomplete.incomplete_beta,
    "betaincinv": incomplete.inverse_beta,
}
INCOMPLETE_ON_FLOATS = {name: partial(_scipy, name) for name in INCOMPLETE_FUNCTIONS}
