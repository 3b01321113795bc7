"""Drop the words around a value that are known not to change it: units, nouns and hedges.

A word is dropped if it is in the lexicon, or in the exercise's own wording. A word that
can change a value is never dropped, wherever else it appears.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from grader.marking.reading.dressing.lexicon import (
    AFTERWARDS,
    ALSO_NOUNS,
    HARMLESS,
    HEDGES,
    JOINING,
    LEADING,
    can_change_value,
    stem,
)
from grader.marking.reading.dressing.markup import blank
from grader.marking.reading.dressing.units import unit_named
from grader.marking.reading.spans import Span
from grader.marking.shape import Shape
from grader.notation.characters import FRACTIONS, FROM_SUPERSCRIPT, GREEK_LETTER, fold
from grader.notation.functions import CONSTANTS
from grader.notation.parse.numerals import NUMBER_WORDS, SCALES
from grader.notation.patterns import regex
from grader.notation.problems import NotationError

_COUNT = rf"(?:[0-9]{{1,2}}|{'|'.join(NUMBER_WORDS)})"
_FIGURES = (
    rf"{_COUNT}[ -]?(?:s\.? ?f\b\.?|d\.? ?p\b\.?|(?:sig(?:nificant|\.)? ?|decimal )?"
    r"(?:fig(?:ure)?|digit|place)s?\b\.?|decimals?\b)"
)
_ROUNDED = r"(?:(?:rounded|correct|accurate|given)\s+)?"
_NOTE = (
    rf"{_ROUNDED}(?:to\s+{_FIGURES}|(?:to\s+)?(?:the\s+)?nearest\s+(?:whole\s+)?[a-z]+)"
    r"|set\s+(?:equal\s+)?to\s+(?:zero|0)|always\s+(?:negative|positive)|zero\s+probability"
    r"|not\s+possible"
    r"|(?:from|in|using|with)\s+(?-i:R)\b|(?:by\s+)?trial\s+and\s+error"
    r"|rounded\s+(?:up|down|off)|(?:using\s+|with\s+)?natural\s+log(?:arithm)?s?\b"
    r"|(?:up\s+to|dropping|ignoring|omitting|without)\s+(?:an?\s+|the\s+)?"
    r"(?:additive\s+|multiplicative\s+)?const(?:ant)?s?\b(?:\s+(?:factor|term)s?)?"
)
_NOTES = regex(
    rf"(?i)(?<=\S)(,?\s*[(\[]\s*(?:{_NOTE}|{_FIGURES})\s*[)\]]|,?\s+(?:{_NOTE}))"
    rf"|(?<=[0-9%])(,?\s+{_FIGURES})\s*$"
)
_REASON = regex(
    r"(?is)(?<=\S)(\s*\(\s*(?:because|since|so\s+that|as(?! an? | per))\s[^;]*\)"
    r"|(?:[,;.]?\s+(?:because|since)|,\s+as(?! an? | per))\s[^;]*)\.?$"
)
_SECOND_THOUGHT = regex(r"(?i)\b(?:or|but|so(?! that)|actually|instead|therefore|hence|thus)\b")
_SPACE = r"(?:\s|\\[,;: !]|~|\\q?quad\b)*+"
_LETTERS = r"(?:°\s?[CF]\b|[^\W\d_ᵃ-ᶿ²³¹⁰-₿¼-¾⅐-⅞]++(?:['-][A-Za-z]++)*+|[°£€%]|\\[$%])"
_WORD = regex(
    rf"{_SPACE}(?P<join>[,/·(\[]|\\cdot\b)?{_SPACE}(?P<word>{_LETTERS})"
    r"(?P<power>\s*\^\s*(?:[{(]-?[1-3][})]|-?[1-3])|⁻?[¹²³]|-1\b|(?<=m)[23]\b)?"
    r"(?:\.(?![0-9.]))?(?P<close>\s*[)\]])?"
)
_VALUE_END = regex(
    rf"[0-9](?![0-9]|\.[0-9])\.?|[)\]}}%!|\u0302\u0304∞²³⁰-⁹{FRACTIONS}]|[^\W\d](?=[\s,])"
)
_END = regex(rf"{_SPACE}[}}.]?{_SPACE}$")
_ENTRY_END = regex(
    rf"{_SPACE}(?:$|[,;)\]}}&|±]|\\\\|\\(?:right|end|pm)|\+/?-|(?:to|and|or)\s+[-0-9(]|\([-0-9=≈])"
    r"|[ \t]*\n"
)
_LINK = regex(rf"{_SPACE}(?:[=≈]|\\approx)")
_PLAIN_VALUE = regex(r"(?:[=≈]|\\approx)[-0-9.e/\s]+$")
_OPENING = regex(rf"{_SPACE}(?P<word>[A-Za-z]+(?:'[a-z]+)?)\.?(?=[\s0-9\\])")
# R prints a name on the line above its value, and the end of a line has become a semicolon.
_HEADING = regex(r"[($]?([A-Za-z][\w.]*)(?:\)|\s*;)[\s;]*(?:\[1\]\s)?(?=[-0-9.e]+$)")
_HEDGE = regex(
    rf"(?i)(?:^|[=≈:,(\[]|\b(?:is|or))\s*((?:(?:{HEDGES.replace(' ', '|')})\b\.?"
    r"(?: an?\b(?= [0-9]))?|\\sim\b)\s*)+(?=[-\w\\(]|\.[0-9])"
)
_HAS_LABEL = regex(r"[=≈:]|\bis\b|\bare\b")
_VALUE_START = regex(r"\s*(?:[0-9.(\[{\\A-Za-z]|-[0-9.])")
_CURRENCY = regex(r"(?:^|[=≈:,(\[-])\s*([£€]|\\?\$)\s*(?=[-0-9.])")
_MATHS = regex(r"\$\$.*?\$\$|(?<!\\)\$[^$]*\$|`[^`]*`|\{\{.*?\}\}", re.DOTALL)
_UPRIGHT = regex(r"\\(?:text[a-z]*|mathrm|operatorname)\s*\{([^{}]*)\}")
_LONGEST_PHRASE = 24  # in words
_LONGEST_REMARK = 200  # in characters, after a formula
_POWER_WORDS = {"square": 2, "sq": 2, "cubic": 3, "squared": 2, "cubed": 3}


def words_of(texts: Iterable[str]) -> str:
    """The words of an exercise that may follow a value, for `Shape.words`."""
    prose = _MATHS.sub(lambda x: f" {' '.join(_UPRIGHT.findall(x[0]))} ", fold(" ".join(texts)))
    found: set[str] = set()
    for word in re.findall(_LETTERS, prose):
        unit = unit_named(word)
        if unit and (len(word) > 1 or not word.isupper()):
            found.add(unit)
        elif len(word) > 1 and stem(word) not in HARMLESS and not can_change_value(word):
            found |= {stem(piece) for piece in (word, *word.split("-")) if len(piece) > 1}
    return " ".join(sorted(found - {"%"}))


class _Word(NamedTuple):
    join: str
    text: str
    power: int | None
    end: int
    is_closed: bool  # no bracket is open after it


def _phrase(text: str, position: int, end: int) -> Iterator[_Word]:
    depth = 0
    for _ in range(_LONGEST_PHRASE):
        if not (match := _WORD.match(text, position, end)):
            return
        depth += match["join"] in ("(", "[")
        closes = bool(match["close"]) and depth > 0
        depth -= closes
        position = match.end() if closes or not match["close"] else match.start("close")
        power = re.sub(r"[^-0-9]", "", (match["power"] or "").translate(FROM_SUPERSCRIPT))
        word = match["word"].replace(" ", "")
        yield _Word(match["join"] or "", word, int(power) if power else None, position, not depth)


class Wording:
    """The words that may go with the answer to one part."""

    def __init__(self, shape: Shape, is_maths: Callable[[str], bool] | None = None) -> None:
        """`is_maths` is given for a formula, and tells a word that is a product of its symbols."""
        self._words, self._unit, self._is_maths = shape.words, shape.unit, is_maths
        self._has_labels = bool(shape.labels)
        # These say which entry a value is for.
        self._kept = {*" ".join(shape.labels).lower().split(), *["each"] * bool(shape.length)}

    @cached_property
    def _known(self) -> set[str]:
        return {*self._words.split(), *words_of([self._unit]).split()}

    @cached_property
    def _asked(self) -> Counter[str]:
        unit = _UPRIGHT.sub(r"\1", fold(self._unit))
        unit = unit.replace("$", "" if unit.count("$") == 2 else "\\$").removeprefix("1")
        return _powers(list(_phrase(unit, 0, len(unit))))

    def is_harmless(self, word: str) -> bool:
        if unit := unit_named(word):
            return unit in self._known or (unit == "nat" and "bit" not in self._known)
        if "-" in word and stem(word) not in self._known:
            return all(map(self.is_harmless, word.split("-")))
        stems = {stem(word), stem(word.removeprefix("un"))}
        is_known = stem(word) in HARMLESS or not stems.isdisjoint(self._known)
        return is_known and not can_change_value(word)

    def dropped(self, span: Span) -> Span:
        """The answer without its harmless words. Raises if it is in the wrong unit."""
        value = span.text.split("=", 1)[-1] if self._is_maths else span.text
        found = re.findall(r"[^\W\d]\w*|[£€$%°]", value)
        if not found or (self._is_maths and all(map(self._is_maths, found))):
            return span
        span = blank(blank(span, _NOTES), _HEDGE)
        if self._kept.isdisjoint(("because", "since", "as")):
            span = without_reason(span)
        for sign in _CURRENCY.finditer(span.source, span.start, span.end):
            if self._accepts([_Word("", sign[1], None, 0, True)], sign.start(1)):
                span = span.blanked(*sign.span(1))
        position = max(span.start, span.end - _LONGEST_REMARK) if self._is_maths else span.start
        while last := _VALUE_END.search(span.source, position, span.end):
            position = last.end()
            if self._is_maths or not last[0].isalpha() or _ends_with_value(span, position):
                span = self._without_phrase(span, position)
        return (span if self._has_labels else self._without_opening(span)).unwrapped()

    def _without_phrase(self, span: Span, start: int) -> Span:
        text, words = span.source, list(_phrase(span.source, start, span.end))
        if words and self._is_maths and not self._may_follow_formula(words, text[:start]):
            return span
        while words:
            end = words[-1].end
            is_last = _END.match(text, end, span.end)
            is_entry = (
                not self._is_maths
                and words[0].join != ","
                and (
                    _ENTRY_END.match(text, end, span.end)
                    or (
                        not self._has_labels
                        and _LINK.match(text, end, span.end)
                        and "," not in text[start:end]
                    )
                )
            )
            if words[-1].is_closed and (is_last or is_entry) and self._accepts(words, start):
                return span.blanked(start, end)
            words.pop()
        return span

    def _may_follow_formula(self, words: list[_Word], before: str) -> bool:
        if _PLAIN_VALUE.search(before):
            return True
        is_maths, first = self._is_maths or bool, words[0]
        is_apart = first.join in ("", ",", "(") and (len(first.text) > 2 or len(words) > 1)
        is_apart = is_apart and not first.text.lower().startswith("const")  # `+ a constant`
        names = (b.text for a, b in zip([first, *words], words, strict=False) if a.text != "for")
        # A later word such as `time` is English, though it may spell t_i*M*e.
        short = (x for x in names if x == first.text or len(x) < 3 or x in GREEK_LETTER)
        return is_apart and not any(is_maths(name) and name not in ALSO_NOUNS for name in short)

    def _accepts(self, words: list[_Word], at: int) -> bool:
        units = [unit_named(word.text) for word in words]
        if not all(self._may_stand(words, units, n) for n in range(len(words))):
            return False
        if words[-1].text.lower() in ("per", "of", "in", "to", "by", "and", "from", "for"):
            return False
        if not any(units) or not self._asked:
            return all(self.is_harmless(unit) for unit in units if unit)
        if _powers(words) != self._asked and "%" not in units:
            cause = f"The answer is asked for in {self._unit}."
            raise NotationError(cause, "Give it in that unit.", at)
        return _powers(words) == self._asked

    def _may_stand(self, words: list[_Word], units: list[str | None], n: int) -> bool:
        word, text = words[n], words[n].text.lower()
        before = words[n - 1].text.lower() if n else ""
        after = words[n + 1].text.lower() if n + 1 < len(words) else ""
        if text in self._kept or text[:-1] in self._kept:
            return False
        if units[n] or (text in _POWER_WORDS and any(units[max(n - 1, 0) : n + 2])):
            return True
        if word.power or (not n and word.join in ("/", "·", "\\cdot")):
            return False
        if len(text) == 1 or word.text in GREEK_LETTER:
            is_word = word.text in "aAI" and bool(after)
            return is_word or before == "for" or (before == "of" and n > 1)
        if text in JOINING:
            is_count = text == "times" and after in ("", "per", "a", "in")
            return is_count or (bool(before and after) and not words[n - 1].is_closed)
        return self.is_harmless(word.text) or text in AFTERWARDS

    def _without_opening(self, span: Span) -> Span:
        """Drop the words of `I get 12.3`. Those before `=` or `is` are a label, and stay."""
        if (heading := _HEADING.match(span.source, span.start, span.end)) and not self._is_maths:
            return span if can_change_value(heading[1]) else span._replace(start=heading.end())
        position = start = span.start
        while (match := _OPENING.match(span.source, position, span.end)) and self._opens(match[1]):
            position = match.end()
            start = position if not self._is_maths or match[1].lower() in LEADING.split() else start
        if _HAS_LABEL.search(span.text) or not _VALUE_START.match(span.source, start, span.end):
            return span
        return span.blanked(span.start, start)

    def _opens(self, word: str) -> bool:
        if self._is_maths and self._is_maths(word):
            return False
        is_name = (len(word) == 1 and word not in "aAI") or word in GREEK_LETTER
        return not (is_name or unit_named(word)) and self.is_harmless(word)


def _ends_with_value(span: Span, end: int) -> bool:
    last = re.split(r"[^A-Za-z]", span.source[max(span.start, end - 12) : end])[-1].lower()
    return last in (*NUMBER_WORDS, *SCALES, *CONSTANTS, "percent", "half")


def _powers(words: list[_Word]) -> Counter[str]:
    """The power of each unit in a phrase: `g/cm` and `grams per centimetre` have the same."""
    powers: Counter[str] = Counter()
    sign, pending, last = 1, 1, ("", 0)
    for word in words:
        text = word.text.lower()
        if word.join == "/" or text in ("per", "a", "an", "each"):
            sign = -1
        if unit := unit_named(word.text):
            last, pending = (unit, sign * pending * (word.power or 1)), 1
            powers[unit] += last[1]
        elif text in ("squared", "cubed"):
            powers[last[0]] += last[1] * (_POWER_WORDS[text] - 1)
        else:
            pending = _POWER_WORDS.get(text, 1)
    return powers


def without_reason(span: Span) -> Span:
    """Drop a last clause that begins with `because`, unless it comes to a conclusion."""
    reason = _REASON.search(span.source, span.start, span.end)
    if not reason or _SECOND_THOUGHT.search(reason[0]):
        return span
    return span._replace(end=reason.start())
