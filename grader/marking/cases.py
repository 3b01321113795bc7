"""Questions given as plain data: for `grader.compare` and `grader compare`."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeAlias

from grader.errors import ExerciseError, did_you_mean
from grader.marking.kinds import DECLARABLE_KINDS, answer_kind
from grader.marking.marker import mark
from grader.marking.outcome import Mark
from grader.marking.question import Question
from grader.marking.shape import Shape, Symbol
from grader.marking.symbols import read_symbols
from grader.marking.tolerance import DEFAULT_TOLERANCE, read_tolerance
from grader.notation.defined.matrices import written_out
from grader.notation.edit import free_names, nodes
from grader.notation.parse.reader import read_formula
from grader.notation.precision import thread_safe
from grader.notation.problems import NotationError, NoValueError
from grader.notation.tree import Entry, Items, Label, Node, Table

Scalar: TypeAlias = str | int | float
Reference: TypeAlias = Scalar | Sequence[Scalar] | Mapping[str, Scalar]
Symbols: TypeAlias = Mapping[str, Mapping[str, object]]

_MOST_REMEMBERED = 1000
_questions: dict[str, Question] = {}


@thread_safe
def compare(
    reference: Reference,
    answer: str,
    *,
    kind: str | None = None,
    symbols: Symbols | None = None,
    up_to: str | None = None,
    wrt: Sequence[str] = (),
    tolerance: Mapping[str, Scalar] | None = None,
) -> Mark:
    """Mark a typed answer against a reference in plain notation.

    `kind` is number, expression, equation, vector, table or set. By default a list is a vector, a
    mapping a table, a formula with names an expression, and anything else a number.

    `symbols` gives each name's `min`, `max`, `integer`, `length` and `total`. Without it, each
    name in the reference may be any real number. With `up_to` "constant" or "factor", the answer
    may differ by one that is free of the names in `wrt`; for an equation, `wrt` is the unknown.
    `tolerance` has `relative` and `absolute`, and is 0.5% unless given.

    No answer raises: one that cannot be read is invalid. A fault in the other arguments raises
    ExerciseError.

    >>> compare("D/N", "1 - (N - D)/N").verdict.value
    'correct'
    """
    fields = {"kind": kind, "symbols": symbols, "up_to": up_to, "wrt": wrt, "tolerance": tolerance}
    return mark(remembered_question({"reference": reference, **fields}), answer)


@thread_safe
def remembered_question(arguments: Mapping[str, Any]) -> Question:
    """`make_question`, done once for a run of answers to the same question."""
    key = repr(arguments)
    if key not in _questions:
        if len(_questions) >= _MOST_REMEMBERED:
            _questions.clear()
        _questions[key] = make_question(**arguments)
    return _questions[key]


@thread_safe
def make_question(
    reference: Reference,
    *,
    kind: str | None = None,
    symbols: Symbols | None = None,
    up_to: str | None = None,
    wrt: Sequence[str] = (),
    tolerance: Mapping[str, Scalar] | None = None,
) -> Question:
    """A question for `mark`, from the arguments of `compare`."""
    if kind is not None and kind not in DECLARABLE_KINDS:
        listed = f"The kinds are {', '.join(DECLARABLE_KINDS)}."
        fix = did_you_mean(str(kind), DECLARABLE_KINDS, listed)
        raise ExerciseError(f"'{kind}' is not a kind of answer.", fix)
    if not isinstance(symbols or {}, Mapping):
        raise ExerciseError("'symbols' must map each name to its fields.")
    try:
        if isinstance(reference, str | int | float):
            shape, tree = _scalar(str(reference), kind, symbols, up_to, wrt)
        else:
            shape, tree = _collection(reference, kind)
            if answer_kind(shape.kind).in_symbols:
                shape = replace(shape, symbols=read_symbols(symbols or _any_values(tree)))
    except NotationError as error:
        raise ExerciseError(f"The reference cannot be read. {error}") from error
    return Question(
        shape, tree, DEFAULT_TOLERANCE if tolerance is None else read_tolerance(tolerance)
    )


def _scalar(
    text: str, kind: str | None, declared: Symbols | None, up_to: str | None, wrt: Sequence[str]
) -> tuple[Shape, Node]:
    in_symbols = kind is None or answer_kind(kind).in_symbols
    if kind and not in_symbols and not answer_kind(kind).is_scalar:
        raise ExerciseError(f"The reference of a {kind} needs an entry for each of its values.")
    if declared is None and in_symbols:
        declared = _any_values(read_formula(text))
    symbols: tuple[Symbol, ...] = read_symbols(declared or {}) if in_symbols else ()
    names = [symbol.name for symbol in symbols]
    tree = read_formula(text, names, (), [symbol.name for symbol in symbols if symbol.length])
    try:
        tree = written_out(tree)
    except NoValueError as error:
        raise ExerciseError(f"The reference has no value. {error}") from error
    if any(isinstance(node, (Label, Items, Table)) for node in nodes(tree)):
        raise ExerciseError("The reference must be one number or formula.")
    if up_to not in (None, "constant", "factor"):
        raise ExerciseError(f"'up_to' is constant or factor, not '{up_to}'.")
    wrt = [wrt] if isinstance(wrt, str) else wrt
    if not isinstance(wrt, Sequence) or any(name not in names for name in wrt):
        raise ExerciseError("'wrt' must list symbols.", f"They are: {', '.join(names)}.")
    if up_to and not wrt:
        raise ExerciseError(f"'up_to' needs 'wrt': the names that the {up_to} is free of.")
    inferred = "expression" if symbols else "number"
    return Shape(kind or inferred, symbols, tuple(wrt), up_to), tree


def _any_values(tree: Node) -> Symbols:
    """Symbols for a reference that declares none: reals, and vectors of length N."""
    vectors = {node.name for node in nodes(tree) if isinstance(node, Entry)}
    found: dict[str, Mapping[str, object]] = {
        name: {"length": "N"} if name in vectors else {} for name in sorted(free_names(tree))
    }
    return found | {"N": {"min": 2, "integer": True}} if vectors else found


def _collection(reference: object, kind: str | None) -> tuple[Shape, Node]:
    if not reference and not (kind and answer_kind(kind).is_unordered):
        raise ExerciseError("The reference is empty.")
    for name in [kind] if kind else DECLARABLE_KINDS:
        if found := answer_kind(name).from_entries(reference):
            return found
    raise ExerciseError(f"The reference is not of the kind '{kind or 'number'}'.")
