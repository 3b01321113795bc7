"""Drop the words around a value that are known not to change it: units, nouns and hedges.

A word is dropped if it is in the lexicon, or in the exercise's own wording. A word that
can change a value is never dropped, wherever else it appears.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from grader.marking.reading.cleaning.lexicon import (
    AFTERWARDS,
    ALSO_NOUNS,
    DATA_NOUNS,
    HARMLESS,
    HEDGES,
    JOINING,
    LEADING,
    can_change_value,
    operations_in,
    stem,
)
from grader.marking.reading.cleaning.units import unit_named
from grader.marking.reading.spans import Span
from grader.marking.shape import Shape
from grader.notation.characters import FRACTIONS, FROM_SUPERSCRIPT, GREEK_LETTER, fold
from grader.notation.edit import free_indices
from grader.notation.functions import CONSTANTS
from grader.notation.parse.numerals import NUMBER_WORDS, SCALES, SPELT
from grader.notation.parse.spoken import SUMMARIES
from grader.notation.patterns import regex
from grader.notation.problems import NotationError
from grader.notation.tree import Node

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
_JUSTIFICATION = regex(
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
    rf"|{_SPACE}(?:out\s+of|of\s+the|of)\s+[0-9]|[ \t]*\n"
)
_LINK = regex(rf"{_SPACE}(?:[=≈]|\\approx)")
_PLAIN_VALUE = regex(r"(?:[=≈]|\\approx)[-0-9.e/\s]+$")
_OPENING = regex(rf"{_SPACE}(?P<word>[A-Za-z]+(?:'[a-z]+)?)\.?(?=[\s0-9\\])")
# R prints a name on the line above its value, and the end of a line has become a semicolon.
_HEADING = regex(
    r"[($]?(mean of [xy](?=[\s;]+-?[0-9])|[A-Za-z][\w.]*(?=\)|\s*;))\)?[\s;]*(?:\[1\]\s)?"
    r"(?=[-0-9.e]+$)"
)
_SPELT = regex(SPELT)
_TITLE = regex(r"[Tt]he ([a-z ]{3,80}),\s")
_THAT_IS = regex(r"(?<=\S),?\s+i\.?e\.?,?(?=\s[a-z ]+$)")
_HEDGE = regex(
    rf"(?i)(?:^|[=≈:,(\[]|\b(?:is|or))\s*((?:(?:{HEDGES.replace(' ', '|')})\b\.?"
    r"(?: an?\b(?= [0-9]))?|\\sim\b)\s*)+(?=[-\w\\(]|\.[0-9])"
)
_HAS_LABEL = regex(r"[=≈:]|\bis\b|\bare\b")
_VALUE_START = regex(r"\s*(?:[0-9.(\[{\\A-Za-z]|-[0-9.])")
_CURRENCY = regex(r"(?:^|[=≈:,(\[-])\s*([£€]|\\?\$)\s*(?=[-0-9.])")
_MATHS = regex(r"\$\$.*?\$\$|(?<!\\)\$[^$]*\$|`[^`]*`|\{\{.*?\}\}", re.DOTALL)
_UPRIGHT = regex(r"\\(?:text[a-z]*|mathrm|operatorname)\s*\{([^{}]*)\}")
_SUMMARY = rf"(?i)\b(?:{'|'.join(SUMMARIES)})"
_SUMMARISED = regex(rf"{_SUMMARY}(?=((?: +[a-z]{{2,}}\b(?![-_(\[])){{1,8}}))")
_AWAITS_OPERAND = regex(rf"{_SUMMARY}(?:\s+(?:of|the|all))*\s*$")
_HYPHENATED = regex(rf"\b{_COUNT}-([a-z]{{3,}})\b(?!\()")
_VALUES = regex(r"(?:\b[a-z]|_?i)([ -]values)\b")
_NUMBERED_LABEL = regex(
    r"(?:^|[,;{(\n](?!\s*and\s)|\sand\s)\s*+"
    r"((?:[A-Za-z]{2,} +){0,3})([0-9.]+)((?: +[A-Za-z]{2,}){0,3})\s*[:=]"
)
_NUMERAL = regex(r"\s*-?[0-9./]+(?:e-?[0-9]+)?\s*%?[\s.]*")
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


def prose_of(text: str) -> str:
    """A prompt without its maths, for `Shape.prompt`."""
    return " ".join(re.findall(_LETTERS, _MATHS.sub(" ", fold(text.replace("$p$", "p"))))).lower()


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
        self._labels, self._has_labels = shape.labels, bool(shape.labels)
        self._vectors = [symbol for symbol in shape.symbols if symbol.length]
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
        span = span.without_groups(_NOTES).without_groups(_HEDGE)
        span = self._without_data_nouns(span) if self._is_maths else self._without_nouns(span)
        if self._kept.isdisjoint(("because", "since", "as")):
            span = without_justification(span)
        for sign in span.finditer(_CURRENCY):
            if self._accepts([_Word("", sign[1], None, 0, True)], sign.start(1)):
                span = span.blanked(*sign.span(1))
        if gloss := span.search(_THAT_IS):
            shorter = self._without_phrase(span.blanked(*gloss.span(), ","), gloss.start())
            span = span if shorter.source[gloss.start() : span.end].strip() else shorter
        position = max(span.start, span.end - _LONGEST_REMARK) if self._is_maths else span.start
        while last := _VALUE_END.search(span.source, position, span.end):
            position = last.end()
            if self._is_maths or not last[0].isalpha() or _ends_with_value(span, position):
                span = self._without_phrase(span, position)
        return (span if self._has_labels else self._without_opening(span)).unwrapped()

    def _without_data_nouns(self, span: Span) -> Span:
        """`the largest depth` is `the largest`, if the only vector holds depths."""
        meaning = self._vectors[0].meaning if len(self._vectors) == 1 else ""
        nouns = DATA_NOUNS | {
            stem(x) for x in re.findall(r"\w{3,}", meaning) if not operations_in(x)
        }
        for summary in span.finditer(_SUMMARISED):
            start = end = summary.start(1)
            last = ""
            for word in re.finditer(r"\w+", summary[1]):
                is_noun = not can_change_value(word[0]) or (word[0] == "times" and last != "")
                if word[0] not in ("of", "the", "all", "in", "per"):
                    if not is_noun or stem(word[0]) not in nouns:
                        break
                    end = start + word.end()
                last = word[0] if word[0] in ("of", "the") or word[0].endswith("ing") else ""
            span = span.blanked(start, end)
        if len(self._vectors) == 1 and self._words:  # The sheet calls its data `x`.
            named = re.search(rf"{_SUMMARY} ({re.escape(self._vectors[0].name)})\s*$", span.text)
            span = span.blanked(span.start + named.start(1), span.end) if named else span
        return span.without_groups(_VALUES)

    def _without_nouns(self, span: Span) -> Span:
        """Loosen the noun of `8-sided`, and drop those of a label, as in `4 sides: 0`."""
        for noun in span.finditer(_HYPHENATED):
            if (noun[1].endswith("ed") or unit_named(noun[1])) and self.is_harmless(noun[1]):
                span = span.blanked(noun.start(1) - 1, noun.start(1))
        for label in _NUMBERED_LABEL.finditer(span.text) if self._has_labels else ():
            words = f"{label[1]} {label[3]}".lower().split()
            is_plain = all(map(self.is_harmless, words)) and self._kept.isdisjoint(words)
            for group in (1, 3) if is_plain and label[2] in self._labels else ():
                span = span.blanked(span.start + label.start(group), span.start + label.end(group))
        return span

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
        # In `half the maximum` and `the sum of the errors`, these words are the operand.
        is_operand = operations_in(" ".join(word.text for word in words))
        if not first.join and (is_operand or _AWAITS_OPERAND.search(before[-60:])):
            return False
        is_apart = first.join in ("", ",", "(") and (len(first.text) > 2 or len(words) > 1)
        is_apart = is_apart and not words[first.text == "a"].text.lower().startswith("const")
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
        is_for_each = before == "for" and text in ("every", "all") and "each" in self._kept
        if is_for_each or text in self._kept or text[:-1] in self._kept:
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
        if (title := _TITLE.match(span.source, span.start, span.end)) and self._names(title[1]):
            span = span.blanked(*title.span()).stripped()
        position = start = span.start
        while (match := _OPENING.match(span.source, position, span.end)) and self._opens(match[1]):
            if _SPELT.match(span.source, match.start(1), span.end):  # the `a` of `a third`
                break
            if match[1] == "of" and self._is_operation(span, match):
                start = span.start
                break
            position = match.end()
            if self._is_maths and match[1] in operations_in(span.source[start : position + 14]):
                break
            start = position if not self._is_maths or match[1].lower() in LEADING.split() else start
        if _HAS_LABEL.search(span.text) or not _VALUE_START.match(span.source, start, span.end):
            return span
        return span.blanked(span.start, start)

    def _names(self, title: str) -> bool:
        """Whether the words of `the largest value, 27.4` only say what the value is."""
        if self._is_maths and operations_in(title):
            return False  # It is a formula too, and must agree with the other.
        words = title.split()
        return all(x in AFTERWARDS or (len(x) > 1 and self.is_harmless(x)) for x in words)

    def _is_operation(self, span: Span, of: re.Match[str]) -> bool:
        """`a mean of 4` names its value, but `the mean of 2 + 6` would work on it."""
        if self._is_maths:
            return True
        words = {x.lower() for x in operations_in(span.source[span.start : of.start()])}
        return bool(words - {"total"}) and not _NUMERAL.fullmatch(span.source, of.end(), span.end)

    def _opens(self, word: str) -> bool:
        if self._is_maths and self._is_maths(word):
            return False
        if "each" in self._kept and word.lower() in ("each", "all"):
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


def without_justification(span: Span) -> Span:
    """Drop a last clause that begins with `because`, unless it comes to a conclusion."""
    reason = span.search(_JUSTIFICATION)
    if not reason or _SECOND_THOUGHT.search(reason[0]):
        return span
    return span._replace(end=reason.start())


def require_no_operation_dropped(typed: str, kept: Span, tree: Node) -> None:
    """In `x_i, the largest` the words are no remark, since nothing else sums up the entries."""
    dropped = Counter(operations_in(typed.partition("#")[0])) - Counter(operations_in(kept.text))
    if dropped and free_indices(tree):
        word = next(iter(dropped))
        cause = f"It is not clear what '{word}' applies to."
        raise NotationError(cause, "Write it as a function, as in max(x_i).", typed.find(word))
