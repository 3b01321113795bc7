"""Read the answers that have several entries: vectors, tables, sets and choices."""

import re

from flint import fmpq

from grader.errors import did_you_mean
from grader.marking.equivalence.space import Space
from grader.marking.kinds.labels import clean_label, matching_label
from grader.marking.kinds.numbers import value_of
from grader.marking.kinds.scalars import LINKS, links_of, read_number
from grader.marking.shape import Shape
from grader.marking.spans import Separator, Span
from grader.notation.characters import FRACTIONS
from grader.notation.edit import number
from grader.notation.parse.tokens import CLOSERS
from grader.notation.problems import NotationError, Reason
from grader.notation.tree import Items, Label, Node, Table

LARGEST_SET = 2000

_COMMAS = Separator(r"(?<!\\),")
_ROWS = Separator(r"(?<!\\);|\\\\(?:\[[0-9.]+[a-z]{2}\])?|(?:,\s*)?&|\n")
_ENTRIES = Separator(r"(?<!\\)[,;]|\\\\|\n")
_COLONS = Separator(r"(?<!\\):|->|→|↦|\\(?:to|mapsto|colon)\b")
_DOTS = Separator(r"\.{2,3}|…|⋯|\\[lc]?dots")
_TRANSPOSED = re.compile(r"(.*?)(?:\^\s*\{?(?:T|\\top|\\mathsf\{T\})\}?|ᵀ|'|\.T)", re.DOTALL)
_ARRAY = re.compile(r"(?:(?:np\.|numpy\.)?array|c|set)\s*(\(.*\))", re.DOTALL)
_MATRIX = re.compile(
    r"\\begin\{([pbB]?matrix|array)\}(?:(?<=y\})\{[lcr]+\})?(.*?)(?:\\\\\s*)?\\end\{\1\}", re.DOTALL
)
_SIZE = r"(?:\\(?:left|right|[bB]igg?[lr]?)\s*)?"
_BRACKETED = re.compile(
    rf"{_SIZE}(\\?[(\[{{]|⟨|\\langle|\\lbrac[ek])(.*?){_SIZE}(\\?[)\]}}]|⟩|\\rangle|\\rbrac[ek])",
    re.DOTALL,
)
_PAIRS = CLOSERS | {"⟨": "⟩", "langle": "rangle", "lbrace": "rbrace", "lbrack": "rbrack"}
_PROBABILITY_OF = re.compile(r"(?:[Pp]r?|\\Pr)\s*\((?:\w+\s*=)?(.*)\)")
_WORD = re.compile(
    r"(?!(?i:inf|infinity)$)[^\W\d_](?:[\w' ]|-(?=[^\W\d]))*|</?\w+>|[^\w\s(){}\[\]∞]"
)
_SCALED = re.compile(
    r"((?:[\d\s.*/]|\([\d./ ]+\)|\\[dt]?frac(?:\{\d+\}|\d){2}|\\cdot|\\times|[¼-¾⅐-⅞])*+)"
    r"(.*?)((?:\s*/\s*[\d.]+)?)",
    re.DOTALL,
)
_MEMBER_OF = Separator(r"∈|\\in\b")
_TEXT_WITH_COLON = re.compile(r"\\text\s*\{([^{}]*:\s*)\}")
_SPACED_NUMBERS = re.compile(r"-?[0-9./%]+(\s+)-?[0-9.][-0-9./%\s]*")
_PLAIN_LABEL = r"(?!(?i:inf))[A-Za-z]++"
_PLAIN_LABELS = re.compile(rf"\{{{_PLAIN_LABEL}(?:, ?{_PLAIN_LABEL})*\}}")
_EMPTY_SET = ("∅", "\\emptyset", "\\varnothing")


def _inside(span: Span) -> Span | None:
    """What a pair of brackets, or a matrix, around the whole span holds."""
    if match := span.match(_MATRIX):
        return span.group(match, 2).stripped()
    match = span.match(_BRACKETED)
    if not match or not span.is_group():
        return None
    if _PAIRS[match[1].lstrip("\\")] != match[3].lstrip("\\"):
        cause = f"This '{match[3]}' does not match the '{match[1]}' at column {match.start(1) + 1}."
        raise NotationError(cause, "Use the same kind at both ends.", match.start(3))
    return span.group(match, 2).stripped()


def _contents(span: Span) -> Span:
    """The entries of a list, however it is wrapped."""
    for wrapper in (_TRANSPOSED, _ARRAY):
        if (match := span.match(wrapper)) and _inside(span.group(match)):
            span = span.group(match)
    inside = _inside(span)
    if inside is None and re.match(r"\\?[\[{]|\\left|\\begin", span.text) and not _closes(span):
        raise NotationError("This bracket is not closed.", "Close it.", span.start)
    return inside or span


def _closes(span: Span) -> bool:
    text = span.text
    return sum(map(text.count, ("(", "[", "{", "\\begin"))) == sum(
        map(text.count, (")", "]", "}", "\\end"))
    )


def _entry(span: Span, space: Space) -> Node:
    span = span.unwrapped()
    if not span.text:
        raise NotationError("A value is missing here.", "Add it.", span.start)
    return read_number(links_of(span)[-1], space)


def read_vector(span: Span, length: int | None, space: Space) -> Node:
    span = links_of(span)[-1]
    scale = span.match(_SCALED)
    scaled = _inside(span.group(scale, 2)) if scale and (scale[1] or scale[3]) else None
    contents = scaled or _contents(span)
    if len(contents.split(_ENTRIES)) == 1:
        contents = _inside(contents) or contents
    entries = contents.split(_ROWS)
    if len(entries) == 1:
        entries = contents.split(_COMMAS)
    if length != 1 and len(entries) == 1 and (spaced := contents.match(_SPACED_NUMBERS)):
        raise NotationError("A comma is missing between entries.", "Add it.", spaced.start(1))
    if scale and scaled:
        # `[1, 3, 4]/8` is read once for each entry, with the others blanked out.
        start, end = scale.span(2)
        entries = [span.blanked(start, x.start, "(").blanked(x.end, end, ")") for x in entries]
    values = tuple(_entry(entry, space) for entry in entries)
    if length is not None and len(values) != length:
        cause = f"This has {len(values)} entries, but {length} are asked for."
        fix = "Write them as [a, b, …], with decimal points."
        raise NotationError(cause, fix, span.start, Reason.WRONG_LENGTH)
    return Items(values)


def read_table(span: Span, labels: tuple[str, ...], space: Space) -> Node:
    rows: dict[str, Node] = {}
    for typed, value in _rows(span, labels):
        label = _known_label(typed, labels)
        if label in rows:
            cause = f"'{label}' is given twice."
            raise NotationError(cause, "Remove one.", typed.start, Reason.WRONG_LABELS)
        rows[label] = _entry(value, space)
    if missing := [label for label in labels if label not in rows]:
        cause = f"There is no value for {', '.join(missing)}."
        raise NotationError(cause, "Give every label one, even 0.", span.end, Reason.WRONG_LABELS)
    return Table(tuple((label, rows[label]) for label in labels))


def _rows(span: Span, labels: tuple[str, ...]) -> list[tuple[Span, Span]]:
    """Each label with its value. Between two colons lie a value and the next label."""
    source = _TEXT_WITH_COLON.sub(lambda x: x[1].rjust(len(x[0]) - 1) + " ", span.source)
    span = span._replace(source=source)
    links = span.split(LINKS)
    if len(links) > 1 and len(links[0].split(_COLONS)) == 1:
        rest = Span(span.source, links[1].start, span.end).unwrapped()
        span = rest if _inside(rest) or len(rest.split(_COLONS)) > 1 else span
    span = _contents(span)
    pieces = span.split(_COLONS)
    pieces = pieces if len(pieces) > 1 else span.split(LINKS)
    if len(pieces) == 1:
        fix = f"Write it as {', '.join(f'{label}: …' for label in labels[:3])}."
        raise NotationError("Each value needs its label.", fix, span.start, Reason.WRONG_LABELS)
    names, values = [pieces[0]], []
    for piece in pieces[1:-1]:
        parts = piece.split(_ENTRIES)
        if len(parts) == 1:
            raise NotationError("A comma is missing between entries.", "Add it.", piece.start)
        rests = [Span(span.source, part.start, piece.end) for part in parts[1:]]
        cut = next((n for n, rest in enumerate(rests) if _label(rest, labels)), len(rests) - 1)
        values.append(Span(span.source, piece.start, parts[cut].end))
        names.append(rests[cut])
    last = pieces[-1].stripped()
    values.append(last._replace(end=last.end - last.text.endswith((",", ";"))))
    return list(zip(names, values, strict=True))


def _label(span: Span, labels: tuple[str, ...]) -> str | None:
    text = clean_label(span.stripped().text)
    inner = _PROBABILITY_OF.fullmatch(text)
    found = matching_label(text, labels)
    return matching_label(clean_label(inner[1]), labels) if found is None and inner else found


def _known_label(span: Span, labels: tuple[str, ...]) -> str:
    label = _label(span, labels)
    if label is None:
        typed = span.stripped()
        fix = did_you_mean(typed.text, labels, f"They are {', '.join(labels)}.")
        cause = f"'{typed.text[:60]}' is not one of the labels."
        raise NotationError(cause, fix, typed.start, Reason.WRONG_LABELS)
    return label


def read_choice(span: Span, shape: Shape) -> Node:
    span = _contents(span)
    if _label(span, shape.labels) is not None:
        words = [span]
    elif letters := _by_option_text(span, shape):
        return _chosen(letters, shape, span.start)
    elif shape.several and span.text.lower() in ("", "none"):
        words = []
    else:
        found = re.compile(r"[^\s,;()&]+").finditer(span.source, span.start, span.end)
        words = [span.group(word) for word in found if word[0].lower() != "and"] or [span]
        if len(words) == 1 and all(matching_label(x, shape.labels) for x in words[0].text):
            words = [Span(span.source, at, at + 1) for at in range(*words[0][1:])]
    return _chosen({_known_label(word, shape.labels) for word in words}, shape, span.start)


def _by_option_text(span: Span, shape: Shape) -> set[str]:
    """The letters of the options whose texts are typed, or none if any part is no option."""
    texts = [text.removesuffix(".") for text in shape.option_texts]
    letters = {x: y for x, y in zip(texts, shape.labels, strict=False) if texts.count(x) == 1}

    def letter(part: Span) -> str | None:
        text = matching_label(clean_label(part.text), letters)
        return _label(part, shape.labels) or (None if text is None else letters[text])

    for parts in ([span], span.split(_ENTRIES)):
        found = set(map(letter, parts))
        if None not in found:
            return set(filter(None, found))
    return set()


def _chosen(letters: set[str], shape: Shape, at: int) -> Node:
    if len(letters) != 1 and not shape.several:
        raise NotationError("Choose just one.", "", at, Reason.WRONG_LENGTH)
    return Items(tuple(Label(label) for label in shape.labels if label in letters))


def read_set(span: Span, space: Space) -> Node:
    if span.match(_PLAIN_LABELS):
        return Items(tuple(map(Label, span.text[1:-1].replace(" ", "").split(","))))
    span = links_of(span.split(_MEMBER_OF)[-1].stripped())[-1]
    contents = _contents(span)
    if not contents.text or span.text in _EMPTY_SET:
        return Items(())
    entries = [entry.stripped() for entry in contents.split(_ENTRIES)]
    if contents == span and any(" " in x.text and x.match(_WORD) for x in entries):
        raise NotationError("A set is asked for.", "Write it as {a, b, c}.", span.start)
    members: list[Node] = []
    while entries:
        entry = entries.pop(0)
        ends = [end.stripped() for end in entry.split(_DOTS)]
        if len(ends) == 1:
            members.append(read_member(entry, space))
            continue
        members += [_entry(ends[0], space)] if ends[0].text else []
        if len(ends) > 2 or not members or not (ends[1].text or entries):
            raise NotationError("A range needs both ends.", "Write it as {1 .. 6}.", entry.start)
        last = _entry(ends[1] if ends[1].text else entries.pop(0), space)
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


def read_member(span: Span, space: Space) -> Node:
    """A pair, a label or a number."""
    if not span.text:
        raise NotationError("A member is missing here.", "Add it, or remove a comma.", span.start)
    inside = _inside(span)
    if inside and len(parts := inside.split(_COMMAS)) > 1:
        if any(_inside(part.stripped()) and "," in part.text for part in parts):
            raise NotationError("A pair cannot hold another.", "", span.start)
        return Items(tuple(read_member(part.stripped(), space) for part in parts))
    if re.fullmatch(r"\w(?: \w)+", span.text):
        raise NotationError("A comma is missing between members.", "Add it.", span.start + 1)
    label = clean_label(span.text)
    if label != span.text or (span.match(_WORD) and label not in FRACTIONS):
        return Label(label)
    try:
        return read_number(span, space)
    except NotationError:
        if re.fullmatch(r"\\?\w+", label):
            return Label(label.lstrip("\\"))
        raise
