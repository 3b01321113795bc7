"""Places where a sheet, a hint or a message gives an answer away."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from grader.document.display import show
from grader.document.passage import SLOT
from grader.errors import ExerciseError, Place
from grader.exercise.compile.plans import ChoicePlan, FormulaPlan, Plan
from grader.exercise.compile.prepared import Prepared
from grader.exercise.compile.references import is_real, reals
from grader.exercise.compile.symbols import inlined
from grader.exercise.compile.workings import Quantity
from grader.exercise.lint.visibility import Visibility, numerals
from grader.exercise.scoring.rounding import is_same
from grader.exercise.spec.template import Template
from grader.exercise.variant.choices import text_of
from grader.exercise.variant.flaws import Code, Flaw
from grader.exercise.variant.keys import FormulaKey, Key, PartKey, ValueKey
from grader.marking.marker import mark
from grader.marking.outcome import Verdict
from grader.marking.shape import Kind
from grader.notation.figures import rational, significant_figures
from grader.notation.print.text import plain
from grader.notation.tree import Call, Entry, Name, Node
from grader.notation.values import Value

_MATHS = re.compile(r"\$\$?([^$]+)\$|`([^`]+)`|\\[(\[](.+?)\\[)\]]", re.DOTALL)
# Maths typed among words: pieces with no spaces in them, except around an operator.
_BARE_MATHS = re.compile(r"[\w(][^\s,;:?]*(?:\s+[-+*/]\s+[^\s,;:?]+)*")


@dataclass(frozen=True, slots=True)
class _Source:
    """Words that a student sees before any solution."""

    what: str
    words: str
    formulas: tuple[Node, ...]
    place: Place
    owner: str | None = None
    is_help: bool = False


def _sources(prepared: Prepared) -> Iterator[_Source]:
    text = prepared.exercise.text
    yield _Source("The text", text.source, text.formulas, prepared.exercise.text_place)
    for part_id, plan in prepared.plans.items():
        place = plan.part.place
        for template in plan.templates:
            yield _Source(f"Part '{part_id}'", template.source, template.formulas, place, part_id)
        for hint in plan.part.hints:
            yield _Source(
                f"A hint of '{part_id}'", hint.source, hint.formulas, place, part_id, True
            )
        for symbol in plan.shape.symbols if isinstance(plan, FormulaPlan) else ():
            if symbol.definition is not None:
                words = f"`{plain(symbol.definition)}`"
                yield _Source(f"The symbol '{symbol.name}'", words, (), place, part_id, True)
        for message in _messages(plan):
            yield _Source(f"A message of '{part_id}'", message, (), place, part_id, True)


def _messages(plan: Plan) -> list[str]:
    options = plan.choice.options if isinstance(plan, ChoicePlan) else ()
    return [mistake.message for mistake in plan.part.mistakes] + [o.message for o in options]


def leaks(keys: Sequence[Key], visibility: Visibility) -> Iterator[tuple[Flaw, bool]]:
    """Each leak, and whether it is certainly a fault."""
    prepared = keys[0].prepared
    sources = list(_sources(prepared))
    for part_id in prepared.plans:
        parts = [key.part(part_id) for key in keys]
        for source in sources:
            # Help with a later part may use this answer, which has been asked for by then.
            if not source.is_help or source.owner == part_id:
                yield from _given_away(source, parts, prepared)
        yield from _by_labels(part_id, keys)
    for source in sources:
        for tree in source.formulas if source.is_help else ():
            if hidden := visibility.hidden(tree):
                cause = f"{source.what} shows '{plain(tree)}', and so the hidden '{hidden[0]}'."
                yield (
                    _leak(cause, "Use only what the sheet shows.", source.place, source.owner),
                    True,
                )


def _leak(cause: str, fix: str, place: Place, part: str | None) -> Flaw:
    return Flaw(Code.LEAK, ExerciseError(cause, fix, place), part)


def _given_away(
    source: _Source, parts: Sequence[PartKey], prepared: Prepared
) -> Iterator[tuple[Flaw, bool]]:
    part = parts[0]
    found: str | None = None
    # The text may have to state a formula, or a plain datum, that a part then asks for again.
    certain = source.owner is not None
    if isinstance(part, FormulaKey) and (source.is_help or source.owner != part.id):
        found = _formula_in(source.words, part)
    elif isinstance(part, ValueKey):
        values = [part for part in parts if isinstance(part, ValueKey)]
        if tree := next(
            (t for t in source.formulas if _shows_key(t, values, source, prepared)), None
        ):
            found = plain(tree)
            certain = (
                certain
                or not isinstance(part.plan.quantity.tree, Name)
                or tree != part.plan.quantity.tree
            )
        elif source.owner is not None and (source.is_help or source.owner != part.id):
            found = _number_in(source.words, values, prepared.exercise.text)
    if found:
        cause = f"{source.what} gives away the answer to '{part.id}': it shows {found}."
        fix = "Refer to the student's own answer instead, or drop that part."
        yield _leak(cause, fix, source.place, part.id), certain


def _formula_in(words: str, part: FormulaKey) -> str | None:
    if isinstance(part.reference, Name | Entry):
        return None
    spans = [next(filter(None, match.groups())) for match in _MATHS.finditer(words)]
    spans += [
        span for span in _BARE_MATHS.findall(_MATHS.sub(" ", words)) if re.search(r"[/*^(]", span)
    ]
    for span in spans:
        if (
            not SLOT.search(span)
            and mark(part.question, span.rstrip(" ,.")).verdict is Verdict.CORRECT
        ):
            return span.strip()
    return None


def _shows_key(tree: Node, parts: Sequence[ValueKey], source: _Source, prepared: Prepared) -> bool:
    if source.owner is not None and tree in prepared.exercise.text.formulas:
        return False
    if isinstance(tree, Call) and tree.function == "round":
        tree = tree.arguments[0]
    estimates, plan = prepared.estimates, parts[0].plan
    key = estimates.closed(plan.quantity.tree)
    # An estimate that happens to be one of the data, as a Poisson count is, is no less earned.
    if plan.ask is not None and isinstance(key, Name | Entry) and tree == key:
        return False
    if len({show(part.value) for part in parts}) == 1:
        written = (inlined(t, prepared.exercise, (), True) for t in (estimates.closed(tree), key))
        return len(set(written)) == 1
    quantity = Quantity(tree, source.place, estimates)
    return all(_equal(quantity(part.workings), part, "%" in source.words) for part in parts)


def _equal(value: Value, part: ValueKey, may_be_percent: bool) -> bool:
    if may_be_percent and is_real(value) and is_same(rational(value) / 100, part.value):
        return True
    if part.shape.kind is Kind.SET:
        # The list that a set is taken from is data, unless it already has each member once.
        members = tuple(value) if isinstance(value, tuple | dict) else (value,)
        return sorted(map(show, members)) == sorted(_members(part))
    return any(True for _ in reals(value)) and is_same(value, part.value)


def _members(part: PartKey) -> list[str]:
    return list(map(show, part.value)) if isinstance(part.value, tuple) else []


def _number_in(words: str, parts: Sequence[ValueKey], text: Template) -> str | None:
    """A number that is the key in every variant, and has too many figures to be so by chance."""
    long = (n for n in numerals(words) if "." in n and significant_figures(n) >= 3)
    for numeral in (n for n in long if n not in numerals(text.source)):
        if all(mark(part.question, numeral).verdict is Verdict.CORRECT for part in parts):
            return numeral
    return None


def _by_labels(part_id: str, keys: Sequence[Key]) -> Iterator[tuple[Flaw, bool]]:
    """A table's labels and a choice's options are public."""
    if keys[0].part(part_id).shape.kind is not Kind.SET:
        return
    for other, plan in keys[0].prepared.plans.items():
        hits = sum(set(_members(key.part(part_id))) == _labels(key.part(other)) for key in keys)
        if 2 * hits >= len(keys):
            cause = f"Part '{other}' gives away the answer to '{part_id}': its labels are that set."
            fix = "Give it a fixed, wider list of labels, or ask for single values."
            yield _leak(cause, fix, plan.part.place, part_id), True


def _labels(part: PartKey) -> set[str] | None:
    if part.options:
        return set(map(text_of, part.options))
    return set(part.shape.labels) if part.shape.kind is Kind.TABLE else None
