"""A set: labels, numbers or pairs, in any order. Labels are compared as text."""

import re
from collections.abc import Callable, Iterator, Sequence

from flint import fmpq

from grader.marking.kinds.base import ValueKind, Verbatim
from grader.marking.kinds.number import compare_numbers
from grader.marking.reading.chains import links_of
from grader.marking.reading.labels import clean_label, label_key, label_text
from grader.marking.reading.lists import COMMAS, ENTRIES, inside_brackets, list_contents, read_entry
from grader.marking.reading.scalars import read_constant
from grader.marking.reading.spans import DOTS, Separator, Span
from grader.marking.shape import Shape
from grader.marking.tolerance import Tolerance
from grader.marking.values import is_real, value_of
from grader.notation.characters import FRACTIONS, fold
from grader.notation.edit import number
from grader.notation.figures import show_number, to_float
from grader.notation.patterns import regex
from grader.notation.print.latex import latex
from grader.notation.print.text import plain
from grader.notation.problems import NotationError, Reason
from grader.notation.tree import Constant, Items, Label, Node
from grader.notation.values import Value

_Key = tuple[tuple[str, float], ...]

LARGEST_SET = 2000
_DOTS = Separator(DOTS)
_WORD = regex(r"(?!(?i:inf|infinity)$)[^\W\d_](?:[\w' ]|-(?=[^\W\d]))*|</?\w+>|[^\w\s(){}\[\]∞]")
_MEMBERS = Separator(
    rf"(?:{ENTRIES.pattern})(?:[ \t]*\n|\s+and\s+(?=[^\s,]))?|(?<=[^\s,])\s+and\s+(?=[^\s,])"
)
# As R and NumPy print them, with only spaces between.
_PRINTED_MEMBER = regex(r""""[^"]*"|'[^']+'|-?[0-9]+(?:\.[0-9]+)?|[^\W\d]""")
_PRINTED = regex(rf"(?:(?:{_PRINTED_MEMBER.pattern})(?:\s+|$))+")
_NUMPY_STRING = regex(r"np\.str_\((.*)\)")
_MEMBER_OF = Separator(r"∈|\\in\b")
_EMPTY_SET = ("∅", "\\emptyset", "\\varnothing")


class SetKind(ValueKind):
    name, noun = "set", "a set"
    is_unordered = True
    is_typeset = False

    def from_value(self, value: Value, declared: bool) -> tuple[Value, Shape] | None:
        entries = value if isinstance(value, tuple) else (value,)
        has_rows = any(isinstance(x, tuple) and all(map(is_real, x)) for x in entries)
        if _holds_table(value) or (not declared and (has_rows or is_real(value))):
            return None
        return tuple(dict.fromkeys(entries)), Shape(self.name)

    def from_entries(self, entries: object) -> tuple[Shape, Node] | None:
        if not isinstance(entries, Sequence):
            return None
        texts = (
            f"({', '.join(map(str, x))})" if isinstance(x, list | tuple) else str(x)
            for x in entries
        )
        spans = (Span.of(fold(text)).stripped() for text in texts)
        return Shape(self.name), Items(tuple(map(_read_member, spans)))

    def guide(self, shape: Shape, verbatim: Verbatim) -> str:
        return "Type each member once, in any order, as `{…, …}`."

    def read(self, span: Span, shape: Shape) -> Node:
        return _read_set(span)

    def compare_entries(self, answer: Node, reference: Node, tolerance: Tolerance) -> list[Reason]:
        return _compare_sets(self.items(answer), self.items(reference), tolerance)

    def plain(self, tree: Node) -> str:
        return f"{{{_written(self.items(tree), _plain_member)}}}"

    def latex(self, tree: Node) -> str:
        return rf"\left\{{{_written(self.items(tree), latex)}\right\}}"


KIND = SetKind()


def _holds_table(value: Value) -> bool:
    return any(map(_holds_table, value)) if isinstance(value, tuple) else isinstance(value, dict)


def _plain_member(member: Node) -> str:
    return label_text(member.text) if isinstance(member, Label) else plain(member)


def _written(members: Sequence[Node], write: Callable[[Node], str]) -> str:
    return ", ".join(
        f"({_written(member.items, write)})" if isinstance(member, Items) else write(member)
        for member in members
    )


def _read_set(span: Span) -> Node:
    span = links_of(span.split(_MEMBER_OF)[-1].stripped())[-1]
    contents = list_contents(span)
    if not contents.text or span.text in _EMPTY_SET:
        return Items(())
    entries = [entry.stripped() for entry in contents.split(_MEMBERS)]
    if contents.match(_PRINTED):
        entries = [contents.group(x) for x in contents.finditer(_PRINTED_MEMBER)]
    if contents == span and any(" " in x.text and x.match(_WORD) for x in entries):
        raise NotationError("A set is asked for.", "Write it as {a, b, c}.", span.start)
    members: list[Node] = []
    while entries:
        entry = entries.pop(0)
        ends = [end.stripped() for end in entry.split(_DOTS)]
        if len(ends) == 1:
            members.append(_read_member(entry))
            continue
        members += [read_entry(ends[0])] if ends[0].text else []
        if len(ends) > 2 or not members or not (ends[1].text or entries):
            raise NotationError("A range needs both ends.", "Write it as {1 .. 6}.", entry.start)
        last = read_entry(ends[1] if ends[1].text else entries.pop(0))
        members += _range(members[-1 if ends[0].text else -2 :], last, entry.start)
        if len(members) > LARGEST_SET:
            cause = f"This set has more than {LARGEST_SET} members."
            raise NotationError(cause, "", entry.start, Reason.TOO_LARGE)
    return Items(tuple(members))


def _range(before: list[Node], last: Node, at: int) -> list[Node]:
    """The members after those `before`, whose step it keeps: `0, 2, …, 10`."""
    *start, stop = (_exact(tree, at) for tree in (*before, last))
    step = start[-1] - start[0] if len(start) > 1 else 1
    count = (stop - start[-1]) / step if step else None
    if count is None or count.q != 1 or count < 0:
        raise NotationError("This range does not reach its end in equal steps.", "", at)
    return [number(start[-1] + n * step) for n in range(1, min(int(count), LARGEST_SET) + 1)]


def _exact(tree: Node, at: int) -> fmpq:
    value = None if isinstance(tree, Label | Items) else value_of(tree)
    if not isinstance(value, int | fmpq):
        raise NotationError("A range runs between plain numbers.", "Write it as {1 .. 6}.", at)
    return fmpq(value)


def _read_member(span: Span) -> Node:
    """A pair, a label or a number."""
    if not span.text:
        raise NotationError("A member is missing here.", "Add it, or remove a comma.", span.start)
    inside = inside_brackets(span)
    if inside and len(parts := inside.split(COMMAS)) > 1:
        if any(inside_brackets(part.stripped()) and "," in part.text for part in parts):
            raise NotationError("A pair cannot hold another.", "", span.start)
        return Items(tuple(_read_member(part.stripped()) for part in parts))
    if wrapped := span.match(_NUMPY_STRING):
        span = span.group(wrapped)
    if re.fullmatch(r"\w(?: \w)+", span.text):
        raise NotationError("A comma is missing between members.", "Add it.", span.start + 1)
    label = clean_label(span.text)
    if label != span.text or (span.match(_WORD) and label not in FRACTIONS):
        return Label(label)
    try:
        return read_constant(span)
    except NotationError:
        if re.fullmatch(r"\\?\w+", label):
            return Label(label.lstrip("\\"))
        raise


def _compare_sets(
    answer: Sequence[Node], reference: Sequence[Node], tolerance: Tolerance
) -> list[Reason]:
    """A reason for each pair of members, once both sets are in one order."""
    as_text = all(isinstance(part, Label) for x in reference for part in _parts(x))
    sets = [[_read_as(member, as_text) for member in x] for x in (answer, reference)]
    spell = _spelling(sets)
    given, right = ([*_in_order(members, spell)] for members in sets)
    if [len(parts) for parts in given] != [len(parts) for parts in right]:
        return [Reason.DIFFERENT]
    reasons = []
    for one, other in zip(sum(given, ()), sum(right, ()), strict=True):
        if isinstance(one, Label) or isinstance(other, Label):
            same = _key([one], spell) == _key([other], spell)
            reasons.append(Reason.EQUAL if same else Reason.DIFFERENT)
        else:
            reasons.append(compare_numbers(one, other, tolerance))
    return reasons


def _parts(member: Node) -> tuple[Node, ...]:
    return member.items if isinstance(member, Items) else (member,)


def _read_as(member: Node, as_text: bool) -> tuple[Node, ...]:
    """Among labels, `2` is a label and "S, a" a pair. Among numbers, `pi` is a number."""
    if as_text:
        texts = [x.text if isinstance(x, Label) else plain(x) for x in _parts(member)]
        key = label_key(",".join(texts))
        return tuple(map(Label, key.split(",") if "," in key.strip(",") else [key]))
    constants = {Label("pi"): Constant("pi"), Label("π"): Constant("pi"), Label("e"): Constant("e")}
    return tuple(constants.get(x, x) if isinstance(x, Label) else x for x in _parts(member))


def _spelling(sets: list[list[tuple[Node, ...]]]) -> Callable[[str], str]:
    """Case matters for single letters, and for labels of one position that differ in no more."""
    exact: set[str] = set()
    for members in sets:
        seen: dict[tuple[int, str], str] = {}
        for member in members:
            for place, part in enumerate(member):
                if isinstance(part, Label):
                    key = label_key(part.text)
                    if seen.setdefault((place, key.casefold()), key) != key or len(key) == 1:
                        exact.add(key.casefold())
    return lambda text: key if (key := label_key(text)).casefold() in exact else key.casefold()


def _key(parts: Sequence[Node], spell: Callable[[str], str]) -> _Key:
    return tuple(
        (spell(x.text), 0.0) if isinstance(x, Label) else ("", to_float(value_of(x))) for x in parts
    )


def _in_order(
    members: list[tuple[Node, ...]], spell: Callable[[str], str]
) -> Iterator[tuple[Node, ...]]:
    """Sorted, and with a member that is given twice counted once."""
    distinct = {(_key(member, spell), _exact_values(member)): member for member in members}
    return (distinct[key] for key in sorted(distinct))


def _exact_values(member: tuple[Node, ...]) -> str:
    """Tells apart numbers that are one float."""
    return " ".join(show_number(value_of(x), 40) for x in member if not isinstance(x, Label))
