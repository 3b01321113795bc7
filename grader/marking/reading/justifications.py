"""Whether the words that go with a choice support it, as in `Yes, 33 is more than 29.1`."""

import re
from collections.abc import Mapping

from grader.marking.reading.cleaning.lexicon import stem
from grader.marking.reading.cleaning.wording import Wording
from grader.marking.shape import Shape
from grader.notation.characters import GREEK_LETTER
from grader.notation.patterns import regex

_TOKEN = regex(r"[0-9]*\.?[0-9]+|[^\W\d_]+(?:'[a-z]+)?")
_DENIAL = regex(
    r"(?i)\b(?:not?|never|none|neither|cannot|fail(?:s|ed)?|unable|weak|insufficient|impossible"
    r"|accept(?:ed)?|retain(?:ed)?|keep)\b|n't\b"
)
_DOUBT = regex(
    r"(?i)\?|\b(?:or|but|actually|instead|maybe|perhaps|sure|unless|if|except|also|others?|rest"
    r"|both|either|yes|no|wrong|false|incorrect|opposite)\b"
)
_COMPARISON = regex(
    r"(?i)[<>≤≥]|\b(?:more|less|fewer|than|(?:great|larg|bigg|small|high|low|deep|shallow|long"
    r"|short|steep|clos|near|wid|narrow)(?:er|est)|better|best|worse|most|least|above|below|under"
    r"|over|inside|outside|within|beyond|exceeds?)\b"
)
_FILLERS = "the a an is are was be it its we i do does can could would will to of that so as since"
_USUAL_WORDS = (
    "too enough evidence significant level null hypothesis h fit lie hold same change affect depend"
    " cancel mse aic bic error bias interval still much well one two common frequent often likely"
    " probable always valid sum add up"
)


def _content(text: str) -> set[str]:
    words = _TOKEN.findall(_DENIAL.sub(" ", text).lower().replace("unchanged", "same"))
    return {stem(word) for word in words if word not in _FILLERS.split()}


class JustificationReader:
    def __init__(self, shape: Shape, texts: Mapping[str, str]) -> None:
        self.shape, self.texts = shape, texts
        words = {letter: _content(text) for letter, text in texts.items()}
        self._shared = set.intersection(*words.values()) if len(words) > 1 else set()
        if self._shared in words.values():  # Those words are all that one option has.
            self._shared = set()
        self._distinctive = {letter: own - self._shared for letter, own in words.items()}

    def option_meant(self, text: str) -> str | None:
        """The option that one or two words tell from the rest: `reject the claim`."""
        said = _content(text) - self._shared
        if not 0 < len(said) <= 2 or re.search(r"[^A-Za-z' ]", text) or _COMPARISON.search(text):
            return None
        found = [
            letter
            for letter, option in self.texts.items()
            if self._distinctive[letter] == said
            and len(_DENIAL.findall(option)) == len(_DENIAL.findall(text))
            and not re.search(r"[^A-Za-z'., ]", option)
        ]
        return found[0] if len(found) == 1 else None

    def supports(self, letter: str, remark: str) -> bool:
        """Every word must be known, and none may name, fit or leave room for another option."""
        own = self.texts.get(letter, "")
        if any(x.lower() not in own.lower().split() for x in _DOUBT.findall(remark)):
            return False
        denials = len(_DENIAL.findall(remark))
        if denials > 1 or not self._is_known(remark, own):
            return False
        if not self.texts and letter in ("yes", "no"):
            return not denials if letter == "yes" else bool(denials) or self._is_evidence(remark)
        others = {
            x for label in self.shape.labels if label != letter for x in (label, label.lower())
        }
        if (others - {"a", *_TOKEN.findall(own)}) & {*_TOKEN.findall(remark)}:
            return False
        if denials and not _DENIAL.search(own):
            return False
        rivals = (x for x, text in self.texts.items() if not denials or _DENIAL.search(text))
        return all(self.fit(x, remark) <= self.fit(letter, remark) for x in rivals)

    def fit(self, letter: str, remark: str) -> float:
        """The share of the words of both that the remark and the option have in common."""
        said, own = _content(remark) - self._shared, self._distinctive.get(letter, set())
        return len(said & own) / max(len(said | own), 1)

    def _is_known(self, remark: str, own: str) -> bool:
        known, wording = _content(f"{own} {self.shape.prompt} {_USUAL_WORDS}"), Wording(self.shape)
        return all(
            _content(word) <= known
            or len(word) == 1
            or word in GREEK_LETTER
            or word[-1].isdigit()
            or wording.is_harmless(word)
            for word in _TOKEN.findall(_COMPARISON.sub(" ", remark))
        )

    def _is_evidence(self, remark: str) -> bool:
        """After a no, a comparison is a reason. The question's own words say yes."""
        asked = {stem(word) for word in _COMPARISON.findall(self.shape.prompt)}
        made = {stem(word) for word in _COMPARISON.findall(remark)}
        if len(re.findall(r"[0-9]*\.?[0-9]+|[<>≤≥]", remark)) < 2 and not made - asked - {"than"}:
            return False
        clauses = re.split(r"[,;]|\bso\b", remark)
        return all(re.search("[0-9]", x) or _COMPARISON.search(x) for x in clauses if x.strip())
