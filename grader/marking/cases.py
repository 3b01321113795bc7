"""Questions given as plain data: for `grader.compare` and `grader compare`."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

from grader.errors import ExerciseError, did_you_mean
from grader.marking.equivalence.space import space_of
from grader.marking.marker import mark
from grader.marking.outcome import Mark
from grader.marking.question import Question, read_tolerance
from grader.marking.shape import Kind, Shape, Symbol
from grader.marking.spans import Span
from grader.marking.symbols import read_symbols
from grader.notation.characters import fold
from grader.notation.edit import free_names, nodes
from grader.notation.parse.reader import read_formula
from grader.notation.problems import NotationError
from grader.notation.tree import Entry, Items, Label, Node, Table

Scalar: TypeAlias = str | int | float
Reference: TypeAlias = Scalar | Sequence[Scalar] | Mapping[str, Scalar]
Symbols: TypeAlias = Mapping[str, Mapping[str, object]]

_MOST_REMEMBERED = 1000
_questions: dict[str, Question] = {}
KINDS = [kind.value for kind in Kind if kind is not Kind.CHOICE]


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


def remembered_question(arguments: Mapping[str, Any]) -> Question:
    """`make_question`, done once for a run of answers to the same question."""
    key = repr(arguments)
    if key not in _questions:
        if len(_questions) >= _MOST_REMEMBERED:
            _questions.clear()
        _questions[key] = make_question(**arguments)
    return _questions[key]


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
    if kind is not None and kind not in KINDS:
        fix = did_you_mean(str(kind), KINDS, f"The kinds are {', '.join(KINDS)}.")
        raise ExerciseError(f"'{kind}' is not a kind of answer.", fix)
    if not isinstance(symbols or {}, Mapping):
        raise ExerciseError("'symbols' must map each name to its fields.")
    try:
        if isinstance(reference, str | int | float):
            shape, tree = _scalar(str(reference), kind, symbols, up_to, wrt)
        else:
            shape, tree = _collection(reference, kind)
    except NotationError as error:
        raise ExerciseError(f"The reference cannot be read. {error}") from error
    return Question(shape, tree, read_tolerance(tolerance))


def _scalar(
    text: str, kind: str | None, declared: Symbols | None, up_to: str | None, wrt: Sequence[str]
) -> tuple[Shape, Node]:
    if kind in (Kind.VECTOR, Kind.TABLE, Kind.SET):
        raise ExerciseError(f"The reference of a {kind} needs an entry for each of its values.")
    if declared is None and kind != Kind.NUMBER:
        declared = _any_values(read_formula(text))
    symbols: tuple[Symbol, ...] = read_symbols(declared or {}) if kind != Kind.NUMBER else ()
    names = [symbol.name for symbol in symbols]
    tree = read_formula(text, names, (), [symbol.name for symbol in symbols if symbol.length])
    if any(isinstance(node, (Label, Items, Table)) for node in nodes(tree)):
        raise ExerciseError("The reference must be one number or formula.")
    if up_to not in (None, "constant", "factor"):
        raise ExerciseError(f"'up_to' is constant or factor, not '{up_to}'.")
    wrt = [wrt] if isinstance(wrt, str) else wrt
    if not isinstance(wrt, Sequence) or any(name not in names for name in wrt):
        raise ExerciseError("'wrt' must list symbols.", f"They are: {', '.join(names)}.")
    if up_to and not wrt:
        raise ExerciseError(f"'up_to' needs 'wrt': the names that the {up_to} is free of.")
    inferred = Kind.EXPRESSION if symbols else Kind.NUMBER
    return Shape(Kind(kind or inferred), symbols, tuple(wrt), up_to), tree


def _any_values(tree: Node) -> Symbols:
    """Symbols for a reference that declares none: reals, and vectors of length N."""
    vectors = {node.name for node in nodes(tree) if isinstance(node, Entry)}
    found: dict[str, Mapping[str, object]] = {
        name: {"length": "N"} if name in vectors else {} for name in sorted(free_names(tree))
    }
    return found | {"N": {"min": 2, "integer": True}} if vectors else found


def _collection(reference: object, kind: str | None) -> tuple[Shape, Node]:
    if not reference and kind != Kind.SET:
        raise ExerciseError("The reference is empty.")
    if isinstance(reference, Mapping) and kind in (None, Kind.TABLE):
        rows = tuple((str(label), read_formula(str(x), ())) for label, x in reference.items())
        return Shape(Kind.TABLE, labels=tuple(label for label, _ in rows)), Table(rows)
    if isinstance(reference, Sequence) and kind in (None, Kind.VECTOR):
        entries = tuple(read_formula(str(entry), ()) for entry in reference)
        return Shape(Kind.VECTOR, length=len(entries)), Items(entries)
    if isinstance(reference, Sequence) and kind == Kind.SET:
        from grader.marking.kinds.lists import read_member

        shape = Shape(Kind.SET)
        texts = (
            f"({', '.join(map(str, x))})" if isinstance(x, list | tuple) else str(x)
            for x in reference
        )
        spans = (Span(fold(text), 0, len(text)).stripped() for text in texts)
        return shape, Items(tuple(read_member(span, space_of(shape)) for span in spans))
    raise ExerciseError(f"The reference is not of the kind '{kind or 'number'}'.")
