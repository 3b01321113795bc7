"""The lines under a prompt that say how to answer it."""

from collections.abc import Sequence, Set
from functools import cache

from flint import arb, fmpq

from grader.exercise.passage import Passage, slot
from grader.exercise.prompts import listed, maths
from grader.marking.question import Tolerance
from grader.marking.shape import Kind, Shape, Symbol
from grader.notation.figures import rational, round_figures, show_exact
from grader.notation.latex import latex_name
from grader.notation.printing import plain
from grader.notation.tree import Name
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
            return f"Give at least {digits} {unit}{'s' * (digits > 1)}."


def as_promised(value: Real, tolerance: Tolerance) -> Real:
    """The value, rounded as coarsely as the sheet allows."""
    digits = promised(tolerance)
    if digits is None or (isinstance(value, arb) and not value.is_finite()):
        return value
    if digits[1]:
        return round_figures(value, digits[0])
    return fmpq((rational(value) * 10 ** digits[0] + fmpq(1, 2)).floor(), 10 ** digits[0])


def follow_sentence(share: float) -> str:
    amount = {0.5: "half", 1.0: "all"}.get(share) or f"{show_exact(100 * share, 3)}% of"
    return f"Correct work from a wrong earlier answer earns {amount} the marks."


def value_guide(shape: Shape, tolerance: Tolerance, notes: Sequence[str]) -> Passage:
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
            form = f"Type a number after each label, like this: {slot(0)} {precision}"
        case Kind.SET:
            form = "Type each member once, in any order, as `{…, …}`."
        case _ if shape.labels == YES_NO:
            form = "Type `yes` or `no`."
        case _ if shape.several:
            form = "Type the letter of every option that is right, with commas between them."
        case _:
            form = "Type the letter of one option."
    return Passage(" ".join([form, *notes]), values)


def formula_guide(
    shape: Shape, own_numbers: Set[str], conventions: Sequence[str], notes: Sequence[str]
) -> Passage:
    sentences = list(conventions)
    unknowns = listed([maths(Name(name)) for name in shape.wrt], "or")
    if shape.up_to:
        what = "positive factor" if shape.up_to == "factor" else "term"
        sentences.append(f"You may drop any {what} that does not depend on {unknowns}.")
    form = "an equation" if shape.kind is Kind.EQUATION else "a formula"
    if shape.symbols:
        sentences.append(f"Type {form} in these symbols: {'; '.join(map(_entry, shape.symbols))}.")
    else:
        sentences.append(f"Type {form}.")
    if any(symbol.length is not None for symbol in shape.symbols):
        sentences.append("Write a sum over $i$ as `sum(…)`, and a product as `prod(…)`.")
    if own := [f"`{symbol.name}`" for symbol in shape.symbols if symbol.name in own_numbers]:
        sentences.append(f"You may put in your own numbers for {listed(own)}.")
    return Passage(" ".join([*sentences, *notes]))


def _entry(symbol: Symbol) -> str:
    typed = symbol.name + "_i" * (symbol.length is not None)
    text = f"`{typed}`"
    if symbol.definition is not None:
        text = f"`{typed} = {plain(symbol.definition)}`"
    elif latex_name(symbol.name) == f"\\{symbol.name}":
        text += f" for {maths(Name(symbol.name))}"
    return f"{text}, {symbol.meaning.rstrip('.')}" if symbol.meaning else text
