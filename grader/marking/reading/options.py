"""Find the options that an answer chooses: by letter, by text, or by both if they agree."""

import re
from collections.abc import Iterator

from grader.marking.reading.cleaning.lexicon import stem
from grader.marking.reading.cleaning.wording import Wording, without_justification
from grader.marking.reading.justifications import JustificationReader
from grader.marking.reading.labels import clean_label, matching_label
from grader.marking.reading.lists import find_label, known_label, list_contents
from grader.marking.reading.spans import Separator, Span
from grader.marking.shape import Shape
from grader.notation.characters import FROM_SUPERSCRIPT, fold
from grader.notation.parse.scanner import SPELL_OUT
from grader.notation.patterns import regex
from grader.notation.problems import NotationError, Reason

_TRUTHS = {
    "true": "yes",
    "y": "yes",
    "np.true_": "yes",
    "false": "no",
    "n": "no",
    "np.false_": "no",
}
_CONFIRMED = regex(
    r"(?i)(yes)[,.:!]? +(?:it|they|there) +(?:is|are|does|do|can|will)"
    r"|(no)[,.:!]? +(?:it|they|there) *(?:is|are|does|do|can|will|'s)(?: ?not|n't)"
)
_OPENING = regex(
    r"(?is)(?:(?:the\s+|my\s+)?(?:correct\s+|right\s+|final\s+)?(?:answers?|ans|choices?|options?)"
    r"(?:\s*[:=]|\s+(?:is|are):?|\s)|i\s+(?:choose|pick|think|chose)\s|it(?:'s|\sis)\s"
    r"|only\s|just\s|both\s)\s*(.+)"
)
_STYLE = regex(r"(\\(?:text[a-z]*|math[a-z]+|boxed|mbox)\s*\{)[^{}]*(\})|(\*\*|\$|`|\\[()])")
_LETTERED = regex(r"(?is)(?:option\s+)?[(\[]?([a-z])(?:[)\].:,]|\s+[-=:]|(?=\s))\s*(.+)")
_LETTER_LAST = regex(r"(?is)(.+?)\s*[(\[](?:option\s+)?([a-z])[)\]]")
_REMARKED = regex(
    r"(?is)(?:option\s+)?[(\[]?(yes|no|[a-z])(?:(\s*[)\].:,;!(]|\s*-+\s|\s+=)|\s)\s*(.{1,200})"
)
_TEXT_REMARKED = regex(r"(?s)(.{1,200}?)(,\s|\s-\s|\s\(|\s(?=has\s))(.{1,200})")
_LIST_REMARKED = regex(r"(?s)(.{1,200}?)\s(only|(?:\(|are\s|is\s).{1,200})")
_CLAUSE = regex(r"(?i)(?:it|the|they|we|is|has|gives|as|p)\b|[0-9]")
_ITEMS = Separator(r"(?<!\\)[,;]\s*(?:and\s)?|\sand\s|&|\n")
_LAYOUT = regex(r"""\\(?:text[a-z]*|math[a-z]+|left|right|[,;! ])|[\s${}_\\"'`*]|,(?!\d)""")
_NONE = ("", "none", "none of them", "none of these", "neither")
_MOST_WORDS = 12


def chosen_letters(span: Span, shape: Shape) -> set[str]:
    options = _OptionReader(shape)
    for form in _forms(span):
        if (letters := options.named(form)) is not None:
            return letters
    for bare in _forms(span):
        if shape.several and (letters := options.several_justified(bare)):
            return letters
        if not shape.several and (letter := options.justified(bare)):
            return {letter}
    # Read it as bare letters, so that the error names the word that is none.
    found = form.finditer(re.compile(r"[^\s,;()&]+"))
    words = [form.group(word) for word in found if word[0].lower() != "and"] or [form]
    if len(words) > 2 and not shape.several and find_label(words[0], shape.labels):
        cause = f"It is not clear that the rest of this agrees with '{words[0].text}'."
        raise NotationError(cause, "Put any remark after a #.", words[1].start, Reason.WRONG_LABELS)
    if len(words) == 1 and all(matching_label(x, shape.labels) for x in words[0].text):
        words = [Span(form.source, at, at + 1) for at in range(*words[0][1:])]
    return {known_label(word, shape.labels) for word in words}


def _forms(span: Span) -> Iterator[Span]:
    """The answer as typed, since an option's text may hold anything, and then ever barer."""
    yield span
    span = span.without_groups(_STYLE).unwrapped()
    while opening := span.match(_OPENING):
        span = span.group(opening)
    yield span
    span = without_justification(span).unwrapped()
    yield span
    yield list_contents(span)


def _key(text: str) -> str:
    """An option's text without what two ways of typing it differ in."""
    text = _LAYOUT.sub("", fold(text).translate(SPELL_OUT | FROM_SUPERSCRIPT)).replace("^", "")
    return re.sub(r"(\.\d*?)0+\b", r"\1", text.replace("\\", "")).rstrip(".")


def _stems(text: str) -> list[str]:
    return [stem(word) for word in text.removesuffix(".").split()]


class _OptionReader:
    def __init__(self, shape: Shape) -> None:
        self.shape = shape
        texts = dict(zip(shape.labels, shape.option_texts, strict=False))
        self.texts = {letter: text for letter, text in texts.items() if text}
        self.keys = {letter: _key(text) for letter, text in self.texts.items()}
        self.wording = Wording(shape)

    def named(self, span: Span) -> set[str] | None:
        if letter := self._letter(span) or self._with_text(span.text):
            return {letter}
        if self.shape.several and span.text.lower() in _NONE:
            return set()
        items = [item.unwrapped() for item in span.split(_ITEMS)]
        if 1 < len(items) <= 2 * len(self.shape.labels) and all(
            letters := [self._one(item, False) for item in items]
        ):
            return set(filter(None, letters))
        letter = self._one(span, True)
        return {letter} if letter else None

    def justified(self, span: Span) -> str | None:
        """An option, and then its reason or a part of its text. Or such a part alone."""
        reader, both = JustificationReader(self.shape, self.texts), span.match(_REMARKED)
        letter = both and matching_label(both[1], self.shape.labels)
        if not letter and (both := span.match(_TEXT_REMARKED)):
            letter = self._in_words(both[1]) or reader.option_meant(both[1])
        if not both or not letter:
            last = span.match(_LETTER_LAST)
            meant = reader.option_meant(last[1] if last else span.text)
            return meant if not last or meant == last[2].upper() else None
        remark, own = both[3], self.keys.get(letter, "")
        # Without a mark after it, `a` may be the article, and `no` that of `no evidence`.
        if not (both[2] or letter == "yes" or _CLAUSE.match(remark) or reader.fit(letter, remark)):
            return None
        quoted = {key for key in self.keys.values() if key in _key(remark)}
        if any(own not in quoted or key not in own for key in quoted):
            return None
        return letter if reader.supports(letter, remark) else None

    def several_justified(self, span: Span) -> set[str] | None:
        """`A and B only`, or `A, B (they sum to 1)`."""
        both = span.match(_LIST_REMARKED)
        letters = both and self.named(span.group(both, 1))
        if not both or not letters:
            return None
        reader = JustificationReader(self.shape, self.texts)
        return letters if all(reader.supports(letter, both[2]) for letter in letters) else None

    def _letter(self, span: Span) -> str | None:
        if confirmed := span.match(_CONFIRMED):
            span = span.group(confirmed)
        truth = _TRUTHS.get(span.text.lower())
        bare = re.sub(r"(?i)^(?:option\s+)?[(\[]?([a-z])[)\].]?$", r"\1", clean_label(span.text))
        found = find_label(span, self.shape.labels) or matching_label(bare, self.shape.labels)
        return found or (truth if truth in self.shape.labels else None)

    def _one(self, span: Span, is_whole: bool) -> str | None:
        if letter := self._letter(span) or self._in_words(span.text):
            return letter
        for pattern, (first, second) in ((_LETTERED, (1, 2)), (_LETTER_LAST, (2, 1))):
            both = span.match(pattern)
            if both and (letter := matching_label(both[first], self.shape.labels)):
                text = re.sub(r"(?s)^\((.*)\)$", r"\1", both[second].strip())
                if (other := self._in_words(both[second]) or self._in_words(text)) == letter:
                    return letter
                if other and is_whole:
                    cause = f"That is the text of option {other}, not of option {letter}."
                    raise NotationError(cause, "Give just one.", span.start, Reason.WRONG_LABELS)
        return None

    def _with_text(self, text: str) -> str | None:
        """Case matters only between options that differ in nothing else. `b = 2` may be `2`."""
        key = _key(clean_label(text))
        keys = self.keys
        value = key.split("=")[-1]
        for found in (
            [letter for letter, x in keys.items() if x == key],
            [letter for letter, x in keys.items() if x.casefold() == key.casefold()],
            [y for y, x in keys.items() if x.split("=")[-1] == value and value in (x, key)],
        ):
            if key and len(found) == 1:
                return found[0]
        stems = _stems(text)
        found = [letter for letter, x in self.texts.items() if _stems(x) == stems]
        return found[0] if len(found) == 1 else None

    def _in_words(self, text: str) -> str | None:
        """The option whose text this is, perhaps among harmless words: `the North lake`."""
        if letter := self._with_text(text):
            return letter
        words = re.sub(r"(?i)^(the .*) one$", r"\1", text).split()
        longest = max((len(x.split()) for x in self.texts.values()), default=0)
        if len(words) > longest + 2 * _MOST_WORDS:
            return None
        spare = [
            len(x) > 1 and self.wording.is_harmless(x) and not self._with_text(x) for x in words
        ]
        first = next((n for n, is_spare in enumerate(spare) if not is_spare), 0)
        last = len(words) - next((n for n, is_spare in enumerate(spare[::-1]) if not is_spare), 0)
        found = {
            self._with_text(" ".join(words[start:end]))
            for start in range(min(first, _MOST_WORDS) + 1)
            for end in range(last, min(len(words), last + _MOST_WORDS) + 1)
        } - {None}
        return found.pop() if len(found) == 1 else None
