"""Recognise an integral that holds no symbols, such as the logistic's, from 30 figures."""

from contextlib import suppress
from typing import Any

import mpmath
import sympy

from grader.notation.evaluate.symbolic import Expr

_FAR = 10**100
_BASES = (
    (sympy.S.One, sympy.pi**2, sympy.log(2)),
    (sympy.S.One, sympy.pi, 1 / sympy.pi),
)
_UNDER_ROOTS = (sympy.S.One, sympy.pi, sympy.pi**2)


def recognised(body: Expr, u: Expr, high: Expr) -> Expr | None:
    """The integral from 0, if it is a sum of the usual constants with small coefficients."""
    context = mpmath.MPContext()
    context.dps = 36

    def exp(exponent: Any) -> Any:
        # Far out, exp(-exp(u)) would take all the memory to write down.
        if abs(exponent) > _FAR:
            raise OverflowError
        return context.exp(exponent)

    def value_of(part: Expr, at: Any) -> Any:
        if part == u:
            return at
        if part.is_Rational:
            return context.mpf(part.p) / part.q
        if part is sympy.pi:
            return +context.pi
        inner = [value_of(argument, at) for argument in part.args]
        if part.is_Add or part.is_Mul:
            return context.fsum(inner) if part.is_Add else context.fprod(inner)
        functions = {sympy.Pow: context.power, sympy.exp: exp, sympy.log: context.ln}
        return functions[part.func](*inner)

    with suppress(ArithmeticError, KeyError, ValueError, TypeError):
        points = [0, 1] if high == 1 else [0, 1, context.inf]
        value, error = context.quad(lambda at: value_of(body, at), points, error=True)
        for basis in _BASES if error < 1e-30 and 1e-9 < abs(value) < 1e9 else ():
            numbers = [value, *(value_of(constant, 0) for constant in basis)]
            relation = context.pslq(numbers, 1e-28, maxcoeff=5000, maxsteps=10**4)
            if relation and relation[0]:
                return -sum(n * c for n, c in zip(relation[1:], basis, strict=True)) / relation[0]
        # Student's t has a root in its constant.
        for constant in _UNDER_ROOTS if error < 1e-30 and 1e-9 < value < 1e9 else ():
            square = [value**2, value_of(constant, 0)]
            if (relation := context.pslq(square, 1e-28, maxcoeff=10**9)) and relation[0]:
                return sympy.sqrt(-constant * relation[1] / relation[0])
    return None
