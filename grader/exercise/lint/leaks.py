"""Places where a sheet, a hint or a message gives an answer away."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from grader.document.display import show
from grader.document.passage import SLOT
from grader.errors import ExerciseError, Place
from grader.exercise.compile.quantity import Quantity
from grader.exercise.compile.symbols import inlined
from grader.exercise.lint.findings import Finding
from grader.exercise.lint.visibility import Visibility, numerals
from grader.exercise.parts.base import PartKey
from grader.exercise.parts.choice import text_of
from grader.exercise.prepared import Prepared
from grader.exercise.scoring.rounding import is_same
from grader.exercise.spec.template import Template
from grader.exercise.variant.defects import Code
from grader.exercise.variant.keys import Key
from grader.marking.marker import mark
from grader.marking.outcome import Verdict
from grader.marking.values import is_real, reals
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
    for part_id, compiled in prepared.parts.items():
        place = compiled.spec.place
        for template in compiled.templates:
            yield _Source(f"Part '{part_id}'", template.source, template.formulas, place, part_id)
        for hint in compiled.spec.hints:
            yield _Source(
                f"A hint of '{part_id}'", hint.source, hint.formulas, place, part_id, True
            )
        for symbol in compiled.symbols:
            if symbol.definition is not None:
                words = f"`{plain(symbol.definition)}`"
                yield _Source(f"The symbol '{symbol.name}'", words, (), place, part_id, True)
        for message in compiled.messages:
            yield _Source(f"A message of '{part_id}'", message, (), place, part_id, True)


def leaks(keys: Sequence[Key], visibility: Visibility) -> Iterator[Finding]:
    prepared = keys[0].prepared
    sources = list(_sources(prepared))
    for part_id in prepared.parts:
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
                yield _leak(cause, "Use only what the sheet shows.", source.place, source.owner)


def _leak(cause: str, fix: str, place: Place, part: str | None, fault: bool = True) -> Finding:
    return Finding(Code.LEAK, part, fault, ExerciseError(cause, fix, place))


def _given_away(source: _Source, parts: Sequence[PartKey], prepared: Prepared) -> Iterator[Finding]:
    part = parts[0]
    found: str | None = None
    # The text may have to state a formula, or a plain datum, that a part then asks for again.
    certain = source.owner is not None
    if part.kind.in_symbols and (source.is_help or source.owner != part.id):
        found = _formula_in(source.words, part)
    elif quantity := part.compiled.quantity:
        key = quantity.tree
        if tree := next((t for t in source.formulas if _shows_key(t, key, parts, source)), None):
            found = plain(tree)
            certain = certain or not isinstance(key, Name) or tree != key
        elif source.owner is not None and (source.is_help or source.owner != part.id):
            found = _number_in(source.words, parts, prepared.exercise.text)
    if found:
        cause = f"{source.what} gives away the answer to '{part.id}': it shows {found}."
        fix = "Refer to the student's own answer instead, or drop that part."
        yield _leak(cause, fix, source.place, part.id, certain)


def _formula_in(words: str, part: PartKey) -> str | None:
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


def _shows_key(tree: Node, key: Node, parts: Sequence[PartKey], source: _Source) -> bool:
    compiled = parts[0].compiled
    estimates, exercise = compiled.estimates, compiled.estimates.exercise
    if source.owner is not None and tree in exercise.text.formulas:
        return False
    if isinstance(tree, Call) and tree.function == "round":
        tree = tree.arguments[0]
    key = estimates.closed(key)
    # An estimate that happens to be one of the data, as a Poisson count is, is no less earned.
    if compiled.ask is not None and isinstance(key, Name | Entry) and tree == key:
        return False
    if len({show(part.value) for part in parts if part.value is not None}) == 1:
        written = (inlined(t, exercise, (), True) for t in (estimates.closed(tree), key))
        return len(set(written)) == 1
    quantity = Quantity(tree, source.place, estimates)
    return all(_equal(quantity(part.dataset), part, "%" in source.words) for part in parts)


def _equal(value: Value, part: PartKey, may_be_percent: bool) -> bool:
    if may_be_percent and is_real(value) and is_same(rational(value) / 100, part.value):
        return True
    if part.kind.is_unordered:
        # The list that a set is taken from is data, unless it already has each member once.
        members = tuple(value) if isinstance(value, tuple | dict) else (value,)
        return sorted(map(show, members)) == sorted(_members(part))
    return any(True for _ in reals(value)) and is_same(value, part.value)


def _members(part: PartKey) -> list[str]:
    return list(map(show, part.value)) if isinstance(part.value, tuple) else []


def _number_in(words: str, parts: Sequence[PartKey], text: Template) -> str | None:
    """A number that is the key in every variant, and has too many figures to be so by chance."""
    long = (n for n in numerals(words) if "." in n and significant_figures(n) >= 3)
    for numeral in (n for n in long if n not in numerals(text.source)):
        if all(mark(part.question, numeral).verdict is Verdict.CORRECT for part in parts):
            return numeral
    return None


def _by_labels(part_id: str, keys: Sequence[Key]) -> Iterator[Finding]:
    """A table's labels and a choice's options are public."""
    if not keys[0].part(part_id).kind.is_unordered:
        return
    for other, compiled in keys[0].prepared.parts.items():
        hits = sum(set(_members(key.part(part_id))) == _labels(key.part(other)) for key in keys)
        if 2 * hits >= len(keys):
            cause = f"Part '{other}' gives away the answer to '{part_id}': its labels are that set."
            fix = "Give it a fixed, wider list of labels, or ask for single values."
            yield _leak(cause, fix, compiled.spec.place, part_id)


def _labels(part: PartKey) -> set[str] | None:
    if part.options:
        return set(map(text_of, part.options))
    return set(part.shape.labels) if part.kind.is_numeric and part.shape.labels else None
