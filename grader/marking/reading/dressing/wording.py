"""Drop the words around a value that are known not to change it: units, nouns and hedges.

A word is dropped if it is in the short list here, or in the exercise's own wording. A word that
can change a value is never dropped, wherever else it appears.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from grader.marking.reading.dressing.markup import blank
from grader.marking.reading.dressing.units import unit_named
from grader.marking.reading.spans import Span
from grader.marking.shape import Shape
from grader.notation.characters import FRACTIONS, FROM_SUPERSCRIPT, GREEK_LETTER, fold
from grader.notation.functions import CONSTANTS, SPELLINGS
from grader.notation.parse.numerals import NUMBER_WORDS, PARTS, SCALES
from grader.notation.problems import NotationError

_HEDGES = "approx approximately about around roughly nearly circa ca exactly precisely just only"
_HARMLESS = f"""{_HEDGES} exact approximate rounded ish simplified simply again i we my it its the a
    an this that is are of for in on by to from with and each all both per here get got find found
    think gives be would should answer ans result final value number total calculator calculation
    hand python numpy scipy excel counting symmetry definition formula estimate estimated estimator
    mle ml map maximum likelihood posterior prior probability chance proportion fraction share
    sample data mean average variance standard deviation slope intercept rate respectively order
    unit observation impossible certain fitted predicted expected mode point ratio"""
# These may describe a value that has been given, but before one they would pick it out.
_AFTERWARDS = "largest longest biggest highest smallest shortest lowest including observed"
_BEARING = f"""not no never nor neither none nothing without except unless but or if else otherwise
    wrong false incorrect minus negative plus times over divided multiplied twice double doubled
    triple tripled thrice halved squared square cubed cube cubic root power exponent exponential
    inverse inverted reciprocal reversed complement opposite factorial dozen grand percent
    percentage cent mille ppm odds less more than least most under above below between beyond before
    after greater smaller larger higher lower fewer exceed exceeding up down within off out against
    extra
    too cannot recurring repeating {" ".join([*NUMBER_WORDS, *PARTS, *SCALES])} hundredth
    thousandth millionth trillion twenty thirty forty fifty"""
# Names of functions that are also what a value may be called.
_ALSO_NOUNS = {"mean", "average", "length", "median", "range", "sd", "product"}
_IRREGULAR = {"people": "person", "children": "child", "mice": "mouse", "dice": "die"}

_COUNT = rf"(?:[0-9]{{1,2}}|{'|'.join(NUMBER_WORDS)})"
_FIGURES = (
    rf"{_COUNT}[ -]?(?:s\.? ?f\b\.?|d\.? ?p\b\.?|(?:sig(?:nificant|\.)? ?|decimal )?"
    r"(?:fig(?:ure)?|digit|place)s?\b\.?|decimals?\b)"
)
_ROUNDED = r"(?:(?:rounded|correct|accurate|given)\s+)?"
_NOTE = (
    rf"{_ROUNDED}to\s+(?:{_FIGURES}|(?:the\s+)?nearest\s+(?:whole\s+)?[a-z]+)"
    r"|rounded\s+(?:up|down|off)|(?:using\s+|with\s+)?natural\s+log(?:arithm)?s?\b"
    r"|(?:up\s+to|dropping|ignoring|omitting|without)\s+(?:an?\s+|the\s+)?"
    r"(?:additive\s+|multiplicative\s+)?const(?:ant)?s?\b(?:\s+(?:factor|term)s?)?"
)
_NOTES = re.compile(
    rf"(?i)(?<=\S)(,?\s*[(\[]\s*(?:{_NOTE}|{_FIGURES})\s*[)\]]|,?\s+(?:{_NOTE}))"
    rf"|(?<=[0-9%])(,?\s+{_FIGURES})\s*$"
)
_REASON = re.compile(
    r"(?is)(?<=\S)(\s*\((?:because|since|as(?! an? | per))\s[^;]*\)|[,;.]?\s+(?:because"
    r"|since)\s[^;]*)\.?$"
)
_SECOND_THOUGHT = re.compile(r"(?i)\b(?:or|but|so|actually|instead|therefore|hence|thus)\b")
_SPACE = r"(?:\s|\\[,;: !]|~|\\q?quad\b)*+"
_LETTERS = r"(?:°\s?[CF]\b|[^\W\d_ᵃ-ᶿ²³¹⁰-₿¼-¾⅐-⅞]++(?:['-][A-Za-z]++)*+|[°£€%]|\\[$%])"
_WORD = re.compile(
    rf"{_SPACE}(?P<join>[,/·(]|\\cdot\b)?{_SPACE}(?P<word>{_LETTERS})"
    rf"(?P<power>\s*\^\s*[{{(]?-?[1-3][}})]?|⁻?[¹²³]|-1\b)?(?:\.(?![0-9.]))?(?P<close>\s*\))?"
)
_VALUE_END = re.compile(
    rf"[0-9](?![0-9]|\.[0-9])\.?|[)\]}}%!|\u0302\u0304∞²³⁰-⁹{FRACTIONS}]|[^\W\d](?=[\s,])"
)
_END = re.compile(rf"{_SPACE}[}}.]?{_SPACE}$")
_ENTRY_END = re.compile(
    rf"{_SPACE}(?:$|[,;)\]}}&|±]|\\\\|\\(?:right|end|pm)|\+/?-|(?:to|and|or)\s+[-0-9(]|\([-0-9=≈])"
    r"|[ \t]*\n"
)
_LINK = re.compile(rf"{_SPACE}(?:[=≈]|\\approx)")
_PLAIN_VALUE = re.compile(r"(?:[=≈]|\\approx)[-0-9.e/\s]+$")
_OPENING = re.compile(rf"{_SPACE}(?P<word>[A-Za-z]+(?:'[a-z]+)?)\.?(?=[\s0-9\\])")
# R prints a name on the line above its value, and the end of a line has become a semicolon.
_HEADING = re.compile(r"[($]?([A-Za-z][\w.]*)(?:\)|\s*;)[\s;]*(?:\[1\]\s)?(?=[-0-9.e]+$)")
_HEDGE = re.compile(
    rf"(?i)(?:^|[=≈:,(\[]|\bis)\s*((?:(?:{_HEDGES.replace(' ', '|')})\b\.?"
    r"|\\sim\b)\s*)+(?=[-\w\\(.])"
)
_CURRENCY = re.compile(r"(?:^|[=≈:,(\[-])\s*([£€]|\\?\$)\s*(?=[-0-9.])")
_MATHS = re.compile(r"\$\$.*?\$\$|(?<!\\)\$[^$]*\$|`[^`]*`|\{\{.*?\}\}", re.DOTALL)
_UPRIGHT = re.compile(r"\\(?:text[a-z]*|mathrm|operatorname)\s*\{([^{}]*)\}")
_LONGEST_PHRASE = 24
_POWER_WORDS = {"square": 2, "sq": 2, "cubic": 3, "squared": 2, "cubed": 3}


def stem(word: str) -> str:
    """What the singular and the plural share."""
    word = word.lower().removesuffix("'s")
    word = re.sub("ies$", "y", _IRREGULAR.get(word, word))
    return re.sub("e$", "", re.sub("(?<=[^s])s$", "", word)) if len(word) > 3 else word


_HARMLESS_STEMS = frozenset(map(stem, _HARMLESS.split()))
_BEARING_STEMS = frozenset(
    map(stem, (*_BEARING.split(), *CONSTANTS, *SPELLINGS.keys() - _ALSO_NOUNS))
)


def can_change_value(word: str) -> bool:
    return stem(word) in _BEARING_STEMS or word.lower().endswith("n't")


def words_of(texts: Iterable[str]) -> str:
    """The words of an exercise that may follow a value, for `Shape.words`."""
    prose = _MATHS.sub(lambda x: f" {' '.join(_UPRIGHT.findall(x[0]))} ", fold(" ".join(texts)))
    found: set[str] = set()
    for word in re.findall(_LETTERS, prose):
        unit = unit_named(word)
        if unit and (len(word) > 1 or not word.isupper()):
            found.add(unit)
        elif len(word) > 1 and stem(word) not in _HARMLESS_STEMS and not can_change_value(word):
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
        depth += match["join"] == "("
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
        stems = [
            stem(piece) for piece in (word.split("-") if stem(word) not in self._known else [word])
        ]
        is_known = all(x in _HARMLESS_STEMS or x in self._known for x in stems)
        return is_known and not can_change_value(word)

    def dropped(self, span: Span) -> Span:
        """The answer without its harmless words. Raises if it is in the wrong unit."""
        if not re.search(r"[^\W\d]|[£€$%]", span.text):
            return span
        span = blank(blank(span, _NOTES), _HEDGE)
        if self._kept.isdisjoint(("because", "since", "as")):
            span = without_reason(span)
        for sign in _CURRENCY.finditer(span.source, span.start, span.end):
            if self._accepts([_Word("", sign[1], None, 0, True)], sign.start(1)):
                span = span.blanked(*sign.span(1))
        position = span.start
        while value := _VALUE_END.search(span.source, position, span.end):
            position = value.end()
            if self._is_maths or not value[0].isalpha() or _ends_with_value(span, position):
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
        names = (b.text for a, b in zip([first, *words], words, strict=False) if a.text != "for")
        return is_apart and not any(is_maths(name) and name not in _ALSO_NOUNS for name in names)

    def _accepts(self, words: list[_Word], at: int) -> bool:
        units = [unit_named(word.text) for word in words]
        for n, word in enumerate(words):
            before = words[n - 1].text.lower() if n else ""
            if word.text.lower() in self._kept:
                return False
            beside_unit = any(units[max(n - 1, 0) : n + 2])
            if (word.power or (word.join in ("/", "·", "\\cdot") and not n)) and not units[n]:
                return False
            if units[n] or (word.text in _POWER_WORDS and beside_unit):
                continue
            if len(word.text) == 1 or word.text in GREEK_LETTER:
                is_word = word.text in "aAI" and n + 1 < len(words)
                if not (is_word or before == "for" or (before == "of" and n > 1)):
                    return False
            elif not (self.is_harmless(word.text) or word.text in _AFTERWARDS.split()):
                return False
        if words[-1].text.lower() in ("per", "of", "in", "to", "by", "and", "from", "for"):
            return False
        if not any(units) or not self._asked:
            return all(self.is_harmless(unit) for unit in units if unit)
        if _powers(words) != self._asked and "%" not in units:
            cause = f"The answer is asked for in {self._unit}."
            raise NotationError(cause, "Give it in that unit.", at)
        return _powers(words) == self._asked

    def _without_opening(self, span: Span) -> Span:
        """Drop the words of `I get 12.3`. Those before `=` or `is` are a label, and stay."""
        if (heading := _HEADING.match(span.source, span.start, span.end)) and not self._is_maths:
            return span if can_change_value(heading[1]) else span._replace(start=heading.end())
        position = span.start
        while (match := _OPENING.match(span.source, position, span.end)) and self._opens(match[1]):
            position = match.end()
        starts_value = re.compile(r"\s*(?:[0-9.(\[{\\]|-[0-9.]|[A-Za-z])")
        is_label = re.compile(r"[=≈:]|\bis\b|\bare\b").search(span.source, span.start, span.end)
        if is_label or not starts_value.match(span.source, position, span.end):
            return span
        return span.blanked(span.start, position)

    def _opens(self, word: str) -> bool:
        if word.lower() in ("mean", "average", "maximum", "median", "variance", "length", "sd"):
            return not self._is_maths
        is_name = (len(word) == 1 and word != "I") or word in GREEK_LETTER or unit_named(word)
        return not is_name and self.is_harmless(word) and not (self._is_maths or _never)(word)


def _never(_: str) -> bool:
    return False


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
