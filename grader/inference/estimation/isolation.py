"""Solving one equation for one unknown in written steps, each of them checked on numbers."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from flint import fmpq

from grader.errors import GraderError
from grader.inference.model.model import Data, compiled
from grader.inference.optimise.objective import real
from grader.inference.symbolic.algebra import (
    ONE,
    TWO,
    ZERO,
    add,
    apply,
    depends,
    divide,
    factors,
    is_negated,
    multiply,
    power,
    subtract,
    terms,
)
from grader.inference.symbolic.facts import Facts
from grader.inference.symbolic.intervals import never_negative
from grader.inference.symbolic.rearranging import (
    balanced,
    collected,
    common_factor,
    denominator,
    in_book_order,
    multiplied_out,
    negate_terms,
    times,
    unordered,
)
from grader.notation.edit import call, children, node_count, nodes, number, substitute
from grader.notation.figures import to_float
from grader.notation.print.latex import latex
from grader.notation.tree import Call, Entry, Name, Node, Reduction
from grader.notation.values import members

# In nodes. A longer line would teach nothing.
_LONGEST_LINE = 90
BY_TERMS = "Take the sum term by term:"
_NEGLIGIBLE = 1e-5  # of what an equation is out by when its unknown is moved


@dataclass(frozen=True, slots=True)
class Line:
    words: str  # Markdown, which leads up to the equations
    equations: tuple[Call, ...]
    unknown: str
    is_result: bool = False  # its parameters are estimators, and so wear hats


class Witnesses:
    """Sets of data with their solutions, on which a line can be tried."""

    def __init__(self, solutions: Sequence[Data]) -> None:
        self._solutions = solutions

    def values(self, tree: Node) -> Iterator[float]:
        for solution in self._solutions:
            with suppress(GraderError):
                yield from _floats(tree, solution)

    def are_roots(self, tree: Node, names: Sequence[str]) -> bool:
        """Whether the tree is zero at each solution where it has a value, and not beside it."""
        verdicts = []
        for solution in self._solutions:
            with suppress(GraderError):
                moved = {name: compiled(_nudged(name, k))(solution) for k, name in enumerate(names)}
                here, there = (
                    max(map(abs, _floats(tree, at))) for at in (solution, {**solution, **moved})
                )
                verdicts.append(here < _NEGLIGIBLE * there)
        return bool(verdicts) and all(verdicts)


def _nudged(name: str, k: int) -> Node:
    return add(multiply(number(fmpq(100 + 7 * k, 101 + 7 * k)), Name(name)), number(fmpq(1, 1009)))


def _floats(tree: Node, values: Data) -> list[float]:
    return [to_float(real(entry)) for entry in members(compiled(tree)(values))] or [0.0]


class Isolation:
    """Takes `zero = 0` as far towards `unknown = …` as school algebra goes."""

    def __init__(
        self,
        opening: str,
        zero: Node,
        unknown: Name | Entry,
        unknowns: Collection[str],
        known: Mapping[Name | Entry, Node],
        facts: Facts,
        witnesses: Witnesses,
    ) -> None:
        """`known` has the formulas that are to be put in for other unknowns."""
        self._unknown, self._name, self._unknowns = unknown, unknown.name, unknowns
        self._facts, self._witnesses = facts, witnesses
        self._zero = zero
        self._closing = "The solution that gives the maximum is"
        self._lines: list[Line] = []
        self.put_in: list[str] = []
        self.solved: Node | None = None
        has_fractions = denominator(zero) != ONE
        self._write(opening, call("=", zero, ZERO) if has_fractions else balanced(terms(zero)))
        self._clear()
        self._open(Reduction)
        for other, formula in reversed(list(known.items())):
            if depends(self._zero, [other.name]):
                self._put_in(other, formula)
        self._clear()
        self._open(Call)
        self._collect()

    def checked(self, root: Node) -> list[Line]:
        """The lines, ending in this root; none if one of them is false, or too long to read."""
        lines, result = list(self._lines), call("=", self._unknown, root)
        if unordered(lines[-1].equations[0]) == unordered(result):
            words = lines.pop().words
        else:
            words = "That is," if self.solved else self._closing
        lines.append(Line(words, (result,), self._name, is_result=True))
        equations = [equation for line in lines for equation in line.equations]
        if any(node_count(equation) > _LONGEST_LINE for equation in equations[:-1]):
            return []
        gaps = (call("-", *equation.arguments) for equation in equations)
        names = [self._name, *self.put_in]
        return lines if all(self._witnesses.are_roots(gap, names) for gap in gaps) else []

    def _write(self, words: str, equation: Node) -> None:
        equation = in_book_order(equation)
        assert isinstance(equation, Call)
        if not self._lines or unordered(equation) != unordered(self._lines[-1].equations[0]):
            self._lines.append(Line(words, (equation,), self._name))

    def _clear(self) -> None:
        below = denominator(self._zero)
        cleared = add(*(multiply(term, below) for term in terms(self._zero)))
        factor = divide(below, common_factor(cleared, self._unknowns))
        if factor != ONE:
            self._zero = add(*(multiply(term, factor) for term in terms(self._zero)))
            inverse = divide(ONE, factor)
            verb, by = ("Divide", inverse) if below == ONE else ("Multiply", factor)
            self._write(f"{verb} through by ${latex(by)}$:", balanced(terms(self._zero)))

    def _open(self, kind: type[Call | Reduction]) -> None:
        """Split the sums that hold the unknown, or multiply out the brackets that do."""
        holding = (node for node in nodes(self._zero) if depends(node, [self._name]))
        if kind is Reduction and not any(isinstance(node, Reduction) for node in holding):
            return
        last = self._lines[-1].equations[0].arguments

        def is_opened(base: Node) -> bool:
            return depends(base, [self._name]) or (kind is Call and len(terms(base)) > 1)

        sides = [multiplied_out(side, is_opened, self._facts) for side in last]
        if any(_hides(side, self._name) for side in sides):
            return
        self._zero = multiplied_out(self._zero, is_opened, self._facts)
        if list(map(unordered, sides)) == list(map(unordered, last)):
            return
        if kind is Reduction:
            self._write(BY_TERMS, balanced(terms(self._zero)))
        elif any(map(self._is_bracketed, terms(subtract(*last)))):
            self._write("Multiply out:", call("=", *sides))

    def _is_bracketed(self, term: Node) -> bool:
        """Whether a bracket holds the unknown. One that only multiplies it needs no line."""
        return any(len(terms(x)) > 1 and depends(x, [self._name]) for x, _ in factors(term)[1])

    def _put_in(self, other: Name | Entry, formula: Node) -> None:
        self.put_in.append(other.name)
        equation = substitute(self._lines[-1].equations[0], {other.name: formula})
        self._write(f"Put in the formula for ${latex(other)}$:", equation)
        self._zero = subtract(*children(equation))
        self._open(Reduction)

    def _collect(self) -> None:
        coefficients = collected(self._zero, self._name)
        if not (variables := [x for x in coefficients if x != ONE]):
            return
        powers = [power(self._unknown, number(k)) for k in range(4, 0, -1)]
        if set(variables) <= set(powers):
            variables.sort(key=powers.index)
        if sum(self._witnesses.values(coefficients[variables[0]])) < 0:
            coefficients = {x: negate_terms(c) for x, c in coefficients.items()}
        constant = coefficients.get(ONE, ZERO)
        words = f"Collect the terms in ${latex(self._unknown)}$:"
        if len(variables) == 1 and not _hides(variables[0], self._name):
            self._divide(words, coefficients[variables[0]], variables[0], negate_terms(constant))
        elif set(variables) <= set(powers):
            left = call("+", *(times(coefficients[x], x) for x in variables), *terms(constant))
            self._write(words, call("=", add(left), ZERO))
            if variables == powers[-2:]:
                self._quadratic(coefficients[variables[0]], coefficients[variables[1]], constant)

    def _divide(self, words: str, coefficient: Node, variable: Node, right: Node) -> None:
        self._write(words, call("=", times(coefficient, variable), right))
        divisor = latex(in_book_order(coefficient))
        if all(map(is_negated, terms(coefficient))):
            coefficient, right = negate_terms(coefficient), negate_terms(right)
        quotient = divide(right, coefficient)
        self._write(f"Divide by ${divisor}$:", call("=", variable, quotient))
        match variable:
            case _ if variable == self._unknown:
                self.solved = quotient
            case Call("^", (self._unknown, _)) if never_negative(self._unknown, self._facts.known):
                self._closing = "Take the positive root:"
            case Call("exp"):
                self._closing = "Take logarithms:"
            case Call("ln"):
                self._closing = "Take exponentials:"

    def _quadratic(self, a: Node, b: Node, c: Node) -> None:
        size = negate_terms(b) if all(map(is_negated, terms(b))) else b
        root = apply("sqrt", add(power(size, TWO), multiply(number(-4), a, c)))
        symbol = latex(self._unknown)
        lead = latex(in_book_order(negate_terms(b)))
        both = rf"\frac{{{lead} \pm {latex(in_book_order(root))}}}{{{latex(multiply(TWO, a))}}}"
        self._closing = f"This is a quadratic, whose roots are $${symbol} = {both}$$ "
        known = self._facts.known
        if all(never_negative(x, known) for x in (a, negate_terms(c), self._unknown)):
            self._closing += (
                f"Their product, ${latex(divide(c, a))}$, is not positive. So only the larger"
                f" root can be above 0, and ${symbol}$ cannot be below it:"
            )
        else:
            self._closing += "The one that gives the maximum is"


def _hides(tree: Node, name: str) -> bool:
    """Whether the unknown is inside a sum, from which it could not be taken out."""
    return any(isinstance(node, Reduction) and depends(node, [name]) for node in nodes(tree))
