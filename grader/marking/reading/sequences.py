"""Read the entries of a vector: bracketed, labelled, printed by a program, or as arithmetic."""

import re

from grader.marking.equivalence.space import NO_SYMBOLS
from grader.marking.reading.chains import LINKS, last_clause, links_of, require_plain_label
from grader.marking.reading.cleaning.lexicon import stem
from grader.marking.reading.lists import COMMAS, ENTRIES, inside_brackets, list_contents, read_entry
from grader.marking.reading.real_value import require_value
from grader.marking.reading.spans import DOTS, ROW_BREAK, Separator, Span
from grader.marking.shape import Shape
from grader.notation.characters import FRACTIONS, GREEK_LETTER
from grader.notation.parse.ambiguity import AmbiguityError
from grader.notation.parse.reader import read_list
from grader.notation.parse.tex import AnswerScanner
from grader.notation.parse.words import spelling
from grader.notation.patterns import regex
from grader.notation.problems import NotationError, Reason
from grader.notation.tree import Node

_ROWS = Separator(rf"(?<!\\);|{ROW_BREAK}|(?:,\s*)?&|,?[ \t]*\n")
_IN_WORDS = Separator(r"(?<!\\),(?:\s+and\s)?|\sand\s")
_LABELLED = Separator(
    r"(?<!\\)[,;](?:\s+and\s)?|\sand\s|\\\\|\n|\\q?quad\b|(?<=\d) +(?=[^\W\d]\w*'?=)"
)
_COLON = Separator(r":(?=\s)")
_LABEL_END = Separator(rf"{LINKS.pattern}|:(?=\s)|->|→|\sis\s")
_DRAWN_FROM = Separator(r"(?<=\s)~|~(?=\s)|∼|\\sim\b")
_FAMILY = regex(r"(?:\\operatorname\{|\\math[a-z]+\{|\\text\{|\\)?([A-Za-z]{2,})\}?\s*(.+)")
_SCALED = regex(
    r"((?:[\d\s.*·/]|\([\d./ ]+\)|\\[dt]?frac(?:\{\d+\}|\d){2}|\\cdot|\\times|[¼-¾⅐-⅞])*+)"
    r"(.*?)((?:\s*/\s*[\d.]+)?)",
    re.DOTALL,
)
_NUMERAL = rf"-?(?:(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+|/\d+|%)?|[Ii]nf|[{FRACTIONS}])"
_SPACED = regex(rf"(?:(?:[^\W\d]\w*\s+)*){_NUMERAL}(?:\s+{_NUMERAL})+")
_DOTS = regex(DOTS)
_FOR_ALL = regex(
    r"[^=]*(?:_\{?[i-k]\}?|[ᵢⱼ])\s*=\s*([^,=]+?)"
    r"(?:,?\s+(?:for\s+)?(?:(?:all|each|every)\s+[i-k]|[i-k]\s*=\s*1[\s,]*(?:\.{2,3}|…"
    r"|\\l?dots|to)[\s,]*\d+))?"
    r"|([^,=\[(]+?)\s(?:for\s)?each|(?i:all|each)(?:\s+(?:is|are))?\s+([^,=\[(]+)"
)
_FOR_EVERY = regex(r"([^,=\[(]+)\sfor\s(?:each|every|all)\s([a-z]+)")
_COUNTED = regex(r"(?s)(.*,.*?)[\s,]+\(?for\s+[a-z]{3,}\s+1\s*(?:to|-|\.\.)\s*(\d{1,3})\)?")
_REPEATED = regex(r"\[([^\[\],]+)\]\s*\*\s*(\d{1,3})")
_NUMBERED = regex(r"(\D*?)[_(\[ ]*(\d{1,3})[)\]]?(?:hat)?")


def read_sequence(span: Span, shape: Shape) -> tuple[Node, ...]:
    """The entries in order. The caller checks how many there are."""
    span, length = last_clause(span), shape.length
    if (counted := span.match(_COUNTED)) and int(counted[2]) == length:
        span = span.group(counted, 1)
    if length and length > 1 and (same := span.match(_FOR_ALL)):
        return (read_entry(span.group(same)),) * length
    if length and (same := span.match(_FOR_EVERY)) and stem(same[2]) in shape.words.split():
        return (read_entry(span.group(same, 1)),) * length
    parts = [part for part in span.split(_LABELLED) if part.stripped().text]
    if len(parts) > 1 and all(len(part.split(_LABEL_END)) > 1 for part in parts):
        return _values(parts, shape)
    span = _without_family(links_of(span.split(_DRAWN_FROM)[-1].stripped())[-1], shape)
    if (repeated := span.match(_REPEATED)) and int(repeated[2]) == length:
        return (read_entry(span.group(repeated, 1)),) * length
    try:
        values = _values(_entries(span, length), shape)
    except AmbiguityError:
        raise
    except NotationError:
        if values := _by_arithmetic(span):
            return values
        raise
    return values


def _without_family(span: Span, shape: Shape) -> Span:
    """`Beta(16, 26)` gives its parameters, where the exercise speaks of a Beta distribution."""
    named = span.match(_FAMILY)
    if named and stem(named[1]) in shape.words.split() and inside_brackets(span.group(named)):
        return span.group(named)
    return span


def _entries(span: Span, length: int | None) -> list[Span]:
    scale = span.match(_SCALED)
    scaled = inside_brackets(span.group(scale, 2)) if scale and (scale[1] or scale[3]) else None
    contents = scaled or list_contents(span)
    if len(contents.split(ENTRIES)) == 1:
        contents = inside_brackets(contents) or contents
    if length != 1 and contents.match(_SPACED):
        entries = _printed(contents)
    else:
        ways = [contents.split(by) for by in (_ROWS, COMMAS, _IN_WORDS)]
        ways = [way[:-1] if way[1:] and not way[-1].stripped().text else way for way in ways]
        entries = next((x for x in ways if len(x) == length), ways[len(ways[0]) == 1])
        if any("and " in entry.text for entry in entries):
            entries = ways[2]
    if scale and scaled:
        # `[1, 3, 4]/8` is read once for each entry, with the others blanked out.
        start, end = scale.span(2)
        entries = [span.blanked(start, x.start, "(").blanked(x.end, end, ")") for x in entries]
    return entries


def _printed(span: Span) -> list[Span]:
    """Numbers with spaces between, after R's row of names if there is one."""
    cells = [span.group(cell) for cell in span.finditer(re.compile(r"\S+"))]
    values = [cell for cell in cells if re.fullmatch(_NUMERAL, cell.text)]
    if len(cells) == len(values):
        return values
    if len(cells) != 2 * len(values):
        raise NO_SYMBOLS.vocabulary.undeclared(cells[0].text, span.start)
    return [
        span.blanked(span.start, name.start)
        .blanked(name.end, value.start, "=")
        ._replace(end=value.end)
        for name, value in zip(cells, values, strict=False)
    ]


def _values(entries: list[Span], shape: Shape) -> tuple[Node, ...]:
    given = [entry for entry in entries if not entry.stripped().match(_DOTS)]
    for entry in given:
        for label in entry.split(_COLON)[:-1]:
            require_plain_label(label)
    sides = [x if len(x := entry.split(_COLON)) > 1 else entry.split(_LABEL_END) for entry in given]
    values = [read_entry(entry.split(_COLON)[-1]) for entry in given]
    if len(given) < len(entries):
        if len(values) < 2 or len(set(values)) > 1 or not shape.length:
            raise NotationError("What the dots stand for is not clear.", "Give every entry.")
        return (values[0],) * shape.length
    if len(values) > 1 and all(len(x) > 1 for x in sides):
        order = _order([x[0].stripped() for x in sides], shape.entry_names)
        return tuple(values[position] for position in order)
    return tuple(values)


def _order(labels: list[Span], asked: tuple[str, ...]) -> list[int]:
    """Where each entry was typed. Labels are never ignored if they show another order."""
    names = [re.sub(r"_?(?:hat|mle?|post|new)$|['*]", "", spelling(x.text)) for x in labels]
    typed = list(range(len(names)))
    if sorted(names) == sorted(asked):
        return [names.index(name) for name in asked]
    numbered = [match for name in names if (match := _NUMBERED.fullmatch(name))]
    if len(numbered) == len(names) and len({match[1] for match in numbered}) == 1:
        numbers = [int(match[2]) for match in numbered]
        if sorted(numbers) in (typed, [n + 1 for n in typed]):
            return sorted(typed, key=numbers.__getitem__)
    are_letters = all(name.isalpha() and (not name[1:] or name in GREEK_LETTER) for name in names)
    is_repeated = len(set(names)) < len(names)
    if is_repeated or (are_letters and names != sorted(names)):
        cause = "It is not clear which entry is which."
        fix = "Give them in the order asked for, with no names."
        raise NotationError(cause, fix, labels[0].start, Reason.WRONG_LABELS)
    return typed


def _by_arithmetic(span: Span) -> tuple[Node, ...]:
    """The entries of `rep(1/6, 6)` or `(c(0, 2) + 1)/4`; none if it is no such thing."""
    scanner = AnswerScanner(span.source, NO_SYMBOLS.vocabulary)
    scanner.in_list = True
    try:
        entries = read_list(scanner, span.start, span.end)
        for entry in entries:
            require_value(entry, NO_SYMBOLS, span.start)
    except NotationError:
        return ()
    return entries if entries[1:] else ()
