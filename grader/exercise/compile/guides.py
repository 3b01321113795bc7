"""The lines under a prompt that say how to answer it."""

from collections.abc import Sequence, Set
from functools import cache, lru_cache

from flint import arb, fmpq

from grader.document.passage import Passage, slot
from grader.exercise.compile.asks.prompts import listed, maths
from grader.marking.question import Tolerance
from grader.marking.shape import Kind, Shape, Symbol
from grader.notation.figures import rational, round_figures, show_exact
from grader.notation.print.latex import latex_name
from grader.notation.print.text import plain
from grader.notation.tree import Entry, Name
from grader.notation.values import Real

YES_NO = ("yes", "no")
_MOST_FIGURES = 15


@cache
def promised(tolerance: Tolerance) -> tuple[int, bool] | None:
    """The fewest digits that always pass, and whether they count figures or decimal places."""
    for digits in range(1, _MOST_FIGURES + 1):
        if tolerance.relative >= fmpq(5, 10**digits):
            return digits, True
    for digits in range(_MOST_FIGURES + 1):
        if tolerance.absolute >= fmpq(1, 2 * 10**digits):
            return digits, False
    return None


def precision_sentence(tolerance: Tolerance) -> str:
    """How precise to be. Whatever follows this sentence is within the tolerance."""
    match promised(tolerance):
        case None:
            return "Give the exact value."
        case 0, False:
            return "Rounding to the nearest whole number is enough."
        case digits, is_figures:
            unit = "significant figure" if is_figures else "decimal place"
            return f"If you round, keep at least {digits} {unit}{'s' * (digits > 1)}."


def as_promised(value: Real, tolerance: Tolerance) -> Real:
    """The value, rounded as coarsely as the sheet allows."""
    digits = promised(tolerance)
    if digits is None or (isinstance(value, arb) and not value.is_finite()):
        return value
    if digits[1]:
        return round_figures(value, digits[0])
    return fmpq((rational(value) * 10 ** digits[0] + fmpq(1, 2)).floor(), 10 ** digits[0])


class Guides:
    """Writes the guides of one exercise in order, saying only once what holds throughout."""

    def __init__(self) -> None:
        self._said: set[object] = set()
        self._share = 0.0

    def _is_new(self, point: object) -> bool:
        new = point not in self._said
        self._said.add(point)
        return new

    def follow_through(self, share: float) -> str:
        """The rule for work from a wrong answer, where it starts or changes."""
        before, self._share = self._share, share
        if share == before:
            return ""
        amount = {0: "none of", 0.5: "half", 1: "all"}.get(share)
        return (
            "From here on, correct work from your own wrong earlier answer earns"
            f" {amount or f'{show_exact(100 * share, 3)}% of'} the marks."
        )

    def formula(
        self, shape: Shape, own_numbers: Set[str], notes: Sequence[str], follow: str
    ) -> Passage:
        sentences = list(notes)
        if shape.up_to:
            what = "positive factor" if shape.up_to == "factor" else "term"
            unknowns = listed([maths(Name(name)) for name in shape.wrt], "or")
            sentences.append(f"You may drop any {what} that does not depend on {unknowns}.")
        form = "an equation" if shape.kind is Kind.EQUATION else "a formula"
        symbols = listed(list(map(self._symbol, shape.symbols)))
        how = [f"Type {form} in {symbols}." if symbols else f"Type {form}."]
        if any(symbol.length for symbol in shape.symbols) and self._is_new("sums"):
            first = next(symbol.name for symbol in shape.symbols if symbol.length)
            sums = "Write a sum over $i$ as `sum(…)`, a product as `prod(…)`"
            how.append(f"{sums}, and one entry as `{first}_1`.")
        own = [s.name for s in shape.symbols if s.name in own_numbers and s.definition is None]
        if own:
            how.append(f"You may put in your numbers for {listed([f'`{n}`' for n in own])}.")
        return Passage(
            "\n\n".join(filter(None, (" ".join([*sentences, follow]).strip(), " ".join(how))))
        )

    def _symbol(self, symbol: Symbol) -> str:
        typed = symbol.name + "_i" * (symbol.length is not None)
        if symbol.definition is not None:
            typed += f" = {plain(symbol.definition)}"
        glosses = [symbol.meaning.rstrip(".")] if symbol.meaning else []
        if latex_name(symbol.name) == f"\\{symbol.name}":
            glosses.insert(
                0, maths(Entry(symbol.name, "i") if symbol.length else Name(symbol.name))
            )
        glosses = [gloss for gloss in glosses if self._is_new((symbol.name, gloss))]
        return f"`{typed}` ({', '.join(glosses)})" if glosses else f"`{typed}`"


@lru_cache(maxsize=1024)
def value_guide(shape: Shape, tolerance: Tolerance, note: str) -> Passage:
    precision = precision_sentence(tolerance)
    values: tuple[str, ...] = ()
    match shape.kind:
        case Kind.NUMBER:
            form = f"Type a number, or arithmetic that gives it. {precision}"
        case Kind.VECTOR:
            count = "one number" if shape.length == 1 else f"{shape.length} numbers in order"
            form = f"Type {count}, as `[…, …]`. {precision}"
        case Kind.TABLE:
            values = (", ".join(f"{label}: …" for label in shape.labels),)
            form = f"Type a number after each label, as `{slot(0)}`. {precision}"
        case Kind.SET:
            form = "Type each member once, in any order, as `{…, …}`."
        case _ if shape.labels == YES_NO:
            form = "Type `yes` or `no`."
        case _ if shape.several:
            form = "Type the letter of every option that is right, with commas between them."
        case _:
            form = "Type the letter of one option."
    return Passage(f"{form} {note}".strip(), values)
