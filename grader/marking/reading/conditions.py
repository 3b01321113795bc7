"""What may go with a formula: a condition that always holds, and names that it defines."""

import operator
import re
from collections.abc import Iterator
from itertools import pairwise

from grader.marking.equivalence.formula import MeteredFormula
from grader.marking.equivalence.meter import OverworkedError
from grader.marking.equivalence.space import Space, scopes
from grader.marking.reading.chains import LINKS, refuse_several
from grader.marking.reading.cleaning.lexicon import can_change_value
from grader.marking.reading.spans import DOTS, Separator, Span
from grader.notation.edit import free_entries, free_names, node_count, nodes, numeric, substitute
from grader.notation.figures import to_float
from grader.notation.parse.ambiguity import AmbiguityError
from grader.notation.parse.reader import read
from grader.notation.parse.tex import AnswerScanner
from grader.notation.parse.vocabulary import Vocabulary
from grader.notation.parse.words import spelling
from grader.notation.patterns import regex
from grader.notation.problems import NotationError, NoValueError, Reason, too_large
from grader.notation.tree import Entry, Name, Node

_ORDERS = {
    "<=|≤|⩽|\\\\leq?(?:slant)?(?![a-z])|<(?!-)|\\\\lt\\b": operator.le,
    ">=|≥|⩾|\\\\geq?(?:slant)?(?![a-z])|(?<![-=])>|\\\\gt\\b": operator.ge,
    " !=|≠|\\\\neq?(?![a-z])": None,
}
_RELATIONS = Separator("|".join(_ORDERS))
_IN_RANGE = regex(r"(.+?)(?:∈|\\in\b|\sin\s)\s*(?:\\left)?[(\[](.+),(.+?)(?:\\right)?[)\]]")
_WORDS = (
    r"(?:for|if|when|whenever|where|with|at|using|provided|given|assuming|as long as)(?: that)?"
)
_INTRODUCED = Separator(rf"(?i:(?:[,;]|\s|\\q?quad)(?:\s|\\q?quad|\\[,; ])*{_WORDS}(?=[\s\\]))")
_APART = Separator(r"(?:(?<!\\)[,;]|\\q?quad\b|\band\b)(?:\s|\\q?quad\b|\\[,; ])*")
_STATEMENTS = Separator(r"(?<!\\);")
_OPENING = regex(rf"(?is){_WORDS}\s(.+?)(?:[:,]\s|\sthen\s)(.+)")
_BRACKETED = regex(rf"(?is)(.*\S)(?:\s|\\[,; ]|\\q?quad)+\(\s*({_WORDS}\s)?(.+)\)")
_INDICATOR = regex(
    r"(?<![\w.])(?:\\math(?:bb|bf|ds|bbm)\s*\{?[1I]\}?|[1I](?=_|[(\[{]|\\\{))_?"
    r"(?=[(\[{]|\\\{|\\left)"
)
_IF_ELSE = regex(r"(?:ifelse|np\.where)\((.*)\)")
_COMMAS = Separator(",")
_ZERO_CASE = regex(
    r"(?:[,;]|\band)(?:\s+and)?\s*0[\s,]+(?:for|if|when)\s([^,;<>=]+([<>])[^,;<>=]+)$"
)
_INSIDE = regex(r"(?:\\left)?(?:\{\\\{|\\?[(\[{])(.*?)(?:\\right)?(?:\\\}\}|\\?[)\]}])")
_OTHERWISE = regex(
    r"(?i)[\s,;(]*(?:and\s+)?(?:(?:0|zero)[\s,]*(?:otherwise|elsewhere|else|if not)"
    r"|(?:otherwise|else)[\s,]*(?:it is\s+)?(?:0|zero))[\s.)]*$"
)
_UP_TO = rf"(?:{DOTS}|\sto\s|:)"
_INDEX_RANGE = regex(
    rf"(?:(?:for\s+)?(?:all|each|every)|\\forall|∀)\s*[i-k]\b(?![\s_]*[=∈])"
    rf"|(?:(?:all|each|every)\s+)?\b[i-k]\s*(?:=|∈|\\in\b|in\b)\s*\\?\{{?\s*1(?:\s*,\s*[23])*"
    rf"[\s,]*{_UP_TO}[\s,]*(\w+)(?:\s*\\?\}})?"
)
_GLOSS = regex(r"(.+?)\s+(?:is|are|denotes|=)\s+(?:the|an?)\s+([-A-Za-z_' ]+)")
_VALUE_FOLLOWS = regex(r"(?:\bis|:)\s+[-0-9]")
_NAME = regex(r"[A-Za-z][A-Za-z0-9_.]{0,30}")
_MOST_ITEMS = 8
_LARGEST_TREE = 5000
_CLOSE = 1e-9


class Conditioned:
    """An answer without its conditions, which reads any part of it with its own names put in."""

    def __init__(self, span: Span, space: Space, entrywise: bool = False) -> None:
        self.space, self._entrywise = space, entrywise
        self._defined: dict[str, Node] = {}
        self.span, before, after = (span, [], []) if span.is_bare else _split(span, space)
        items = [*before, *(item for clause in after for item in _items(clause, space))]
        if len(items) > _MOST_ITEMS:
            cause = "This has too many clauses."
            raise NotationError(cause, "Give the answer alone.", span.start, Reason.TOO_LARGE)
        for item in items:
            self._take(item, item in before)

    def read(self, span: Span, entrywise: bool = False) -> Node:
        vocabulary = self.space.vocabulary
        if own := [name for name in self._defined if name not in vocabulary.names]:
            names = (*vocabulary.names, *own)
            lengths = dict(vocabulary.vectors)
            for name in own:  # `r = y - b*x` is a vector, and `r_i = y_i - b*x_i` is not.
                if (entries := free_entries(self._defined[name])) and not name.endswith("_i"):
                    lengths[name] = lengths[entries[0].name]
            vocabulary = Vocabulary(names, lengths, vocabulary.estimates)
        scanner = AnswerScanner(span.source, vocabulary)
        tree = read(scanner, span.start, span.end, entrywise or self._entrywise)
        if not self._defined:
            return tree
        uses = sum(isinstance(x, Name | Entry) and x.name in self._defined for x in nodes(tree))
        if uses * max(map(node_count, self._defined.values())) > _LARGEST_TREE:
            raise too_large("This is too long.", span.start)
        return substitute(tree, self._defined)

    def _take(self, item: Span, must_be_used: bool) -> None:
        gloss, sides = item.match(_GLOSS), item.split(LINKS)
        if gloss and not any(map(_changes_meaning, gloss[2].split())):
            self.read(item.group(gloss, 1))
        elif _is_condition(item):
            self._require_implied(item)
        elif len(sides) > 1:
            self._define(sides[0].stripped(), sides[-1].unwrapped(), must_be_used)
        elif not must_be_used and self.space.names and _NAME.fullmatch(spelling(item.text)):
            self.read(item)  # What it stands for has been dropped, as harmless words.
        else:
            cause = f"'{item.text[:60]}' cannot be read here."
            raise NotationError(cause, "Give one answer, and nothing else.", item.start)

    def _define(self, left: Span, right: Span, must_be_used: bool) -> None:
        value, known = self.read(right, entrywise=True), self._readable(left)
        if known and self.space.names and holds(self.space, known, operator.eq, value):
            return
        name = known.name if isinstance(known, Name) else spelling(left.text).replace(".", "_")
        symbol = self.space.domain.symbols.get(name)
        is_value = numeric(value) is not None
        if is_value and not must_be_used and (symbol.integer if symbol else known):
            return  # The student's own data, as in `D/N with N = 47`.
        name = re.sub("(?<=[^_])hat$", "_hat", name)
        is_used = re.search(re.escape(left.text), self._others(left))
        if is_used or (symbol and not must_be_used):
            if _NAME.fullmatch(name) and (symbol or not known):
                self._defined[name] = value
                return
        elif is_value and not must_be_used and not self.space.names:
            return  # It says where the value holds, as in `0.515 for t = 3.8`.
        refuse_several(left.start)

    def _others(self, name: Span) -> str:
        """The text that could use a name: the answer's last link, and what follows the name."""
        later = name.source[name.end : self.span.start] if name.end < self.span.start else ""
        return later + " ".join(
            link.text for link in self.span.split(LINKS)[-3:][1:] or [self.span]
        )

    def _readable(self, span: Span) -> Node | None:
        try:
            return self.read(span)
        except AmbiguityError:
            raise
        except NotationError:
            return None

    def _require_implied(self, item: Span) -> None:
        for left, order, right in _comparisons(item):
            sides = self.read(left.unwrapped()), self.read(right.unwrapped())
            is_met = holds(self.space, sides[0], order or operator.eq, sides[1]) == bool(order)
            if not is_met or not any(map(free_names, sides)):
                cause = f"The question does not imply the condition '{item.text[:60]}'."
                raise NotationError(cause, "Give the answer with no condition.", item.start)


def holds(space: Space, left: Node, order: object, right: Node) -> bool:
    """Whether the sides are in this order, or equal, wherever both are defined."""
    formulas, indices = (MeteredFormula(left), MeteredFormula(right)), space.indices(left, right)
    tried = False
    for point in space.sampler.spread():
        for scope in scopes(point, indices):
            try:
                one, other = (to_float(formula.at(scope).value) for formula in formulas)
            except NoValueError:
                continue
            except OverworkedError:
                return False
            tried = True
            is_equal = one == other or abs(one - other) <= _CLOSE * min(abs(one), abs(other))
            if not (is_equal or (callable(order) and order(one, other))):
                return False
    return tried


def _changes_meaning(word: str) -> bool:
    return can_change_value(word) and word not in ("sum", "max", "larger", "most", "over", "log")


def _is_condition(span: Span) -> bool:
    return len(span.split(_RELATIONS)) > 1 or bool(span.match(_IN_RANGE))


def _comparisons(item: Span) -> Iterator[tuple[Span, object, Span]]:
    if ends := item.match(_IN_RANGE):
        yield item.group(ends, 2), operator.le, item.group(ends, 1)
        yield item.group(ends, 1), operator.le, item.group(ends, 3)
        return
    for left, right in pairwise(item.split(_RELATIONS)):
        sign = item.source[left.end : right.start]
        yield left, next(x for signs, x in _ORDERS.items() if re.fullmatch(signs, sign)), right


def _items(clause: Span, space: Space) -> list[Span]:
    """A clause's conditions and definitions, without any `for all i`."""
    lengths = list(space.vocabulary.vectors.values())
    for match in clause.finditer(_INDEX_RANGE):
        last = match[1] and space.vocabulary.declared(match[1])
        end = Name(last) if last else None
        is_whole = not match[1] or end in lengths or match[1] in map(str, map(numeric, lengths))
        if lengths and (is_whole or (match[1] in ("K", "V") and end not in lengths)):
            clause = clause.blanked(*match.span())
    parts = (part for piece in clause.split(_INTRODUCED) for part in piece.split(_APART))
    return [item for part in parts if (item := part.unwrapped()).text not in ("", "for")]


def _split(span: Span, space: Space) -> tuple[Span, list[Span], list[Span]]:
    """The answer itself, the statements before it, and the clauses that qualify it."""
    span, after = _without_indicators(span)
    links = span.split(LINKS)
    if choice := links[-1].stripped().match(_IF_ELSE):
        parts = span.group(choice).split(_COMMAS)
        if len(parts) == 3 and parts[2].stripped().text == "0" and _is_condition(parts[0]):
            span, after = parts[1].stripped(), [*after, parts[0]]
    opening = span.match(_OPENING)
    if opening and (_is_condition(span.group(opening, 1)) or "=" in opening[1]):
        span, after = span.group(opening, 2), [*after, span.group(opening, 1)]
    shorter = span
    if otherwise := _OTHERWISE.search(span.source, span.start + 1, span.end):
        shorter = span._replace(end=otherwise.start())
    elif zero := span.search(_ZERO_CASE):
        # `0 if theta < max(x)` is harmless if the opposite always holds.
        opposite = span.blanked(*zero.span(2), ">" if zero[2] == "<" else "<")
        after = [*after, Span(opposite.source, *zero.span(1))]
        shorter = span._replace(end=zero.start())
    head, clause = _last_clause(shorter, space)
    if clause or after:
        span, after = head.unwrapped(), [*after, *filter(None, [clause])]
    *before, span = (statement.unwrapped() for statement in span.split(_STATEMENTS))
    return span, before, after


def _last_clause(span: Span, space: Space) -> tuple[Span, Span | None]:
    bracketed = span.match(_BRACKETED)
    if bracketed and Span(span.source, bracketed.end(1), span.end).is_group():
        inner = span.group(bracketed, 3)
        if bracketed[2] or _is_condition(inner):
            return span.group(bracketed, 1), inner
    cuts = {piece.end: rest.start for piece, rest in pairwise(span.split(_INTRODUCED))}
    for piece, rest in pairwise(span.split(_APART)):
        name, *value = rest.split(LINKS)
        defines = value and name.text.strip() in "".join(x.text for x in piece.split(LINKS)[-1:])
        if defines and span.source[piece.end] == ";":
            continue  # A statement: what follows it is the answer.
        if defines or _is_condition(rest) or _INDEX_RANGE.match(span.source, rest.start):
            cuts.setdefault(piece.end, rest.start)
    for end, start in sorted(cuts.items()):
        head, clause = span._replace(end=end), span._replace(start=start)
        last = head.split(LINKS)[-1].text
        is_prose = re.fullmatch(r"\s*[A-Za-z]{2,}[-A-Za-z' ]*", last) and not _is_formula(
            last, space
        )
        if head.text.strip() and not is_prose and not _VALUE_FOLLOWS.search(clause.text):
            return head, clause
    return span, None


def _is_formula(text: str, space: Space) -> bool:
    try:
        read(AnswerScanner(text, space.vocabulary), 0, len(text))
    except NotationError:
        return False
    return True


def _without_indicators(span: Span) -> tuple[Span, list[Span]]:
    """Put 1 for each indicator. Its condition is returned, to be shown always true."""
    conditions: list[Span] = []
    for match in span.finditer(_INDICATOR):
        ends = (n for n in range(match.end() + 2, span.end + 1) if span.source[n - 1] in ")]}")
        groups = (Span(span.source, match.end(), end) for end in ends)
        group = next((x for x in groups if x.is_group()), None) if len(conditions) < 3 else None
        inner = group and group.match(_INSIDE)
        if group and inner and _is_condition(condition := group.group(inner, 1)):
            conditions.append(condition)
            before = span.source[span.start : match.start()]
            is_first = re.search(r"(?:^|[*·=(]|\\cdot|\\times)(?:\s|\\[,; ])*$", before)
            span = span.blanked(match.start(), group.end, "1" if is_first else "*1")
    return span, conditions
