"""The special functions of one argument, on balls and on NumPy's floats."""

from collections.abc import Callable
from typing import Any, NamedTuple

from flint import arb


class SpecialFunction(NamedTuple):
    on_ball: Callable[[arb], arb]
    on_floats: Callable[[Any], Any]
    has_poles: bool = False  # at 0 and the negative whole numbers


def _scipy(name: str, *arguments: Any) -> Any:
    # SciPy is slow to import, and most models do without these functions.
    from scipy import special

    return getattr(special, name)(*arguments)


def _float_trigamma(x: Any) -> Any:
    import numpy as np

    # SciPy loops once for each unit below 0, which is outside every model anyway.
    return _scipy("zeta", 2, np.where(x > 0, x, np.nan))


SPECIAL_FUNCTIONS = {
    "gamma": SpecialFunction(arb.gamma, lambda x: _scipy("gamma", x), has_poles=True),
    "lgamma": SpecialFunction(arb.lgamma, lambda x: _scipy("gammaln", x), has_poles=True),
    "digamma": SpecialFunction(arb.digamma, lambda x: _scipy("digamma", x), has_poles=True),
    "trigamma": SpecialFunction(lambda x: arb(2).zeta(x), _float_trigamma, has_poles=True),
    "erf": SpecialFunction(arb.erf, lambda x: _scipy("erf", x)),
    "erfc": SpecialFunction(arb.erfc, lambda x: _scipy("erfc", x)),
}
