"""An interval: two ends, which are judged against its width, and right or wrong together."""

import re
from collections.abc import Sequence

from grader.errors import ExerciseError
from grader.marking.kinds.base import ValueKind, Verbatim
from grader.marking.kinds.number import compare_in_order
from grader.marking.kinds.vector import KIND as VECTOR
from grader.marking.reading.chains import links_of
from grader.marking.reading.grids import NUMERAL, printed_rows
from grader.marking.reading.lists import inside_brackets, list_contents, read_entry
from grader.marking.reading.spans import Separator, Span
from grader.marking.shape import Shape
from grader.marking.tolerance import Tolerance
from grader.marking.values import is_real, value_of
from grader.notation.edit import call, children
from grader.notation.problems import NotationError, Reason
from grader.notation.tree import Constant, Items, Node
from grader.notation.values import Value, members

_FORMS = "Write it as [low, high], or as centre ± margin."
_TITLE = re.compile(
    r"(?:[^:∈]*?[^\W\d][^:∈]*?(?::(?!=)|∈|\\in\b|\s(?:in|is)(?=[\s(\[]))"
    r"|(?:\d[\d.]*\s*\\?%\s*)?(?:CI|(?:confidence |credible )?interval)\b(?!\s*=))\s*(.+)",
    re.DOTALL | re.I,
)
_DENIAL = re.compile(r"\b(?:not|outside|except)\b|n't", re.I)
_PLUS_MINUS = re.compile(
    r"±|\\pm(?![a-z])|\+\s*/\s*-|\+-|plus or minus|give or take|\+\s*c\(\s*-1\s*,\s*\+?1\s*\)\s*\*"
)
_ORDER = re.compile(r"<=?|>=?|[≤≥⩽⩾]|\\[lg](?:eq?|eqslant|t)(?![a-z])")
_QUANTITY = re.compile(r"(?!.*\b(?:or|and|not)\b).*[^\W\d].*", re.DOTALL)
_RANGE = re.compile(
    rf"(?:from\s+)?(.+?)(?:\s(?:up\s)?to\s|\s*\\text\{{\s*to\s*\}}|\.\.\.?|…)(.+)"
    rf"|between\s+(.+?)\sand\s(.+)|({NUMERAL})\s*--?\s*((?!-){NUMERAL})",
    re.DOTALL | re.I,
)
_R_LEVEL = re.compile(r'(.*)attr\(,"conf.level"\)\s*(?:\[1\] )?0\.\d+', re.DOTALL)
_CALL = re.compile(r"\w*Interval\s*(\(.*\))", re.DOTALL)
_HALF_OPEN = re.compile(r"(?:\\left\s*)?[(\[\]](.*?)(?:\\right\s*)?[)\[\]]", re.DOTALL)
_END_LABEL = re.compile(
    r"\s*(?:(low|lwr|l\b|lb\b)|(up|high|u\b|ub\b))(?:[\w .]*?\s*[:=]|[a-z]+ (?=[-0-9.]))\s*(.+)",
    re.I,
)
_LEVEL = re.compile(
    r"(.*[^\s,]),?\s+(?:\(|with |at )(?:80|9[059])\s?%(?: (?:CI|confidence|credible))?"
    r"(?: interval| level)?\)?",
    re.DOTALL,
)
_BETWEEN_ENDS = tuple(map(Separator, (r"(?<!\\);", r"(?<!\\),\s", r"(?<!\\),", r"\n")))


class IntervalKind(ValueKind):
    name, noun = "interval", "an interval"
    is_numeric = is_interval = True
    _shape = Shape(name, length=2)

    def from_value(self, value: Value, declared: bool) -> tuple[Value, Shape] | None:
        ends = [end for end in members(value) if is_real(end)]
        if not (declared and len(ends) == len(members(value)) == 2):
            return None
        if ends[0] > ends[1]:
            raise ExerciseError("This interval's first end is above its second.", "Swap them.")
        return tuple(ends), self._shape

    def from_entries(self, entries: object) -> tuple[Shape, Node] | None:
        found = VECTOR.from_entries(entries)
        return (self._shape, found[1]) if found and found[0].length == 2 else None

    def guide(self, shape: Shape, verbatim: Verbatim) -> str:
        return "Type the two ends, as `[low, high]`."

    def read(self, span: Span, shape: Shape) -> Node:
        span = span.group(printed).stripped() if (printed := span.match(_R_LEVEL)) else span
        span = span.group(levelled) if (levelled := span.match(_LEVEL)) else span
        if (title := span.match(_TITLE)) and not _END_LABEL.match(span.text.lstrip("([")):
            is_label = not _DENIAL.search(span.source, span.start, title.start(1))
            span = span.group(title).unwrapped() if is_label else span
        low, high = _labelled(span) or _ends(links_of(span)[-1], shape)
        if value_of(low) > value_of(high):
            raise NotationError("The first end is above the second.", _FORMS, span.start)
        return Items((low, high))

    def compare_entries(self, answer: Node, reference: Node, tolerance: Tolerance) -> list[Reason]:
        right = self.items(reference)
        tolerance = tolerance.of_width(*map(value_of, right))
        return compare_in_order(self.items(answer), right, tolerance)

    def boxes(self, value: Value) -> list[tuple[str, Value]]:
        return list(zip(("lower end", "upper end"), members(value), strict=False))

    def laid_out(self, shape: Shape, numerals: Sequence[str]) -> dict[str, str]:
        return VECTOR.laid_out(shape, numerals)


KIND = IntervalKind()


def _halves(span: Span) -> list[Span]:
    """Cut at the first separator that gives two parts, so that decimal commas can stay."""
    return next((parts for by in _BETWEEN_ENDS if len(parts := span.split(by)) == 2), [])


def _labelled(span: Span) -> Sequence[Node]:
    """`lower = 1, upper = 2`, in either order, and SciPy's `ConfidenceInterval(low=1, high=2)`."""
    span = span.group(called) if (called := span.match(_CALL)) else span
    if not _END_LABEL.match(span.text.lstrip("([")):
        return ()
    halves = _halves(list_contents(span))
    found = {bool(x[2]): half.group(x, 3) for half in halves if (x := half.match(_END_LABEL))}
    return [read_entry(found[upper]) for upper in (False, True)] if len(found) == 2 else ()


def _ends(span: Span, shape: Shape) -> Sequence[Node]:
    if signs := list(span.finditer(_PLUS_MINUS)):
        return _about_centre(span, signs)
    if span.search(_ORDER):
        return _bounds(span)
    # Either end may be open or closed: (a, b], or ]a, b[.
    enclosed = span.match(_HALF_OPEN)
    is_enclosed = span.is_group() or span.text.startswith("]") or span.text.endswith("[")
    inside = span.group(enclosed).stripped() if enclosed and is_enclosed else span
    if len(rows := printed_rows(span, 2) or printed_rows(inside, 2)) == 1:
        return [*map(read_entry, rows[0])]
    if re.fullmatch(r"\d+,\d+", span.text):
        cause = f"'{span.text}' can be one number or two."
        raise NotationError(cause, _FORMS, span.start, Reason.AMBIGUOUS)
    if halves := _halves(inside):
        return [*map(read_entry, halves)]
    if found := inside.match(_RANGE):
        return [read_entry(inside.group(found, n)) for n in range(1, 7) if found[n]]
    try:
        return children(VECTOR.read(span, shape))
    except NotationError as error:
        if error.reason is Reason.WRONG_LENGTH:
            cause = "An interval has two ends."
            raise NotationError(cause, _FORMS, span.start, error.reason) from None
        raise


def _about_centre(span: Span, signs: Sequence[re.Match[str]]) -> Sequence[Node]:
    """Read once with each sign, which also serves `exp(1.2 ± 0.3)`."""
    sign, *others = signs
    if others:
        raise NotationError("There is more than one ± here.", _FORMS, others[0].start())
    before, after = span.source[span.start : sign.start()], span.source[sign.end() : span.end]
    if "%" in after and "%" not in before:
        cause = "This margin can be a percentage of the centre, or percentage points."
        raise NotationError(cause, _FORMS, sign.end(), Reason.AMBIGUOUS)
    span = inside_brackets(span) or span
    return sorted((read_entry(span.blanked(*sign.span(), each)) for each in "-+"), key=value_of)


def _bounds(span: Span) -> Sequence[Node]:
    """`a < θ < b`, `b > θ > a`, or for an interval with no end on one side, `θ > a`."""
    span = inside_brackets(span) or span
    signs = list(span.finditer(_ORDER))
    starts = (span.start, *(sign.end() for sign in signs))
    stops = (*(sign.start() for sign in signs), span.end)
    parts = [Span(span.source, *ends) for ends in zip(starts, stops, strict=True)]
    falling = {sign[0].lstrip("\\")[0] in ">≥⩾g" for sign in signs}
    parts = parts[::-1] if falling == {True} else parts
    named = [bool(part.match(_QUANTITY)) and not _is_number(part) for part in parts]
    match named if len(falling) == 1 else []:
        case [False, True, False]:
            return read_entry(parts[0]), read_entry(parts[2])
        case [False, True]:
            return read_entry(parts[0]), Constant("inf")
        case [True, False]:
            return call("neg", Constant("inf")), read_entry(parts[1])
    raise NotationError("These inequalities do not give two ends.", _FORMS, span.start)


def _is_number(span: Span) -> bool:
    """Whether it is an end, and not the name of what lies between the ends, which may be π."""
    if re.fullmatch(r"\\?pi|π|e", span.stripped().text):
        return False
    try:
        read_entry(span)
    except NotationError:
        return False
    return True
