"""Cut an answer such as `so theta = 2/3 = 0.667` into its clauses and their links."""

import re
from typing import NoReturn

from grader.marking.reading.cleaning.lexicon import can_change_value
from grader.marking.reading.spans import Separator, Span
from grader.notation.patterns import regex
from grader.notation.problems import NotationError, Reason

_SIGNS = (
    r"(?<![<>])(?<! !)(?<!sum_[a-z])(?<!prod_[a-z])(?<![ΣΠ]_[a-z])(?<!from [a-z])(?<!from [a-z] )"
    r"[&:~]?==?(?!>)|[≈∝≃≅≡≐]|<-(?!>)"
    r"|&?\\(?:approx|propto|simeq|equiv|doteq|coloneqq)(?![a-z])"
    r"|\\(?:stackrel|overset)\{[^{}]*\}\{=\}"
)
LINKS = Separator(_SIGNS)
_ALL_LINKS = Separator(
    rf"{_SIGNS}|(?<=[^\s0-9]):(?=\s)|(?<=\S)\s+(?:(?:is|are)(?:\s+(?:equal|proportional)\s+to"
    r"|\s+given\s+by)?|equals|(?:would|must|should|will)\s+be|comes\s+to)(?=:?\s):?"
    r"|\b[Pp]roportional\s+to\b"
)
_CLAUSES = Separator(
    r"(?i:[,;.]?\s*(?<![\w\\])(?:(?:and\s+)?(?:so|hence|thus|therefore)|giving|that\s+is"
    r"|(?:which|this)\s+(?:gives|is|equals)|i\.?e\.?)(?:,|(?=\s)))"
    r"|[,;]?\s*(?:[⇒⟹∴→⇔]|==?>|-+>|\\(?:implies|Rightarrow|Longrightarrow|therefore|iff"
    r"|to|rightarrow)(?![a-z]))"
)
_SEVERAL = Separator(r"(?<![0-9\\]),|(?<!\\),(?![0-9])|(?<!\\);|\b(?:or|and)\b")
# What a label cannot hold, since the value after it would then not be the answer.
_DENIAL = Separator(
    r"(?i:\b(?:not|never|twice|double|minus|thousands|millions|billions|percent|percentage"
    r"|wrong|less|greater|neither)\b|n't\b|\\(?:not|neq?|leq?|geq?)(?![a-z])|[≠≤≥<>%])"
    r"|(?i:^\s*(?:half|negative|no)\s*$)|(?:[-+/]|\s\*)\s*$|(?<=[A-Za-z])!$"
)
_VALUE_AND_LABEL = regex(r"[-0-9.]+\s+(?!pi$|e$)[^\W\d]\w*")
MERE_LABEL = regex(r"[^-+*/^()0-9][^-+*/^()]*(?:\(.*\))?|")


def clauses_of(span: Span) -> list[list[Span]]:
    """The links of each step, where a step ends at a word such as `so`."""
    return list(map(_links, _clauses(span)))


def last_clause(span: Span) -> Span:
    return _clauses(span)[-1]


def links_of(span: Span) -> list[Span]:
    """The parts of a chain such as `theta = 2/3 = 0.667`, in its last step."""
    return _links(last_clause(span))


def _clauses(span: Span) -> list[Span]:
    clauses = [span] if span.is_bare else span.split(_CLAUSES)
    if len(clauses) == 1:
        return clauses
    if not clauses[-1].stripped().text:
        raise NotationError("Something is missing at the end.", "Add it.", clauses[-2].end)
    return [clause.unwrapped() for clause in clauses if clause.stripped().text]


def _links(span: Span) -> list[Span]:
    links = [span] if span.is_bare else span.split(_ALL_LINKS)
    if len(links) == 1:
        return links
    if re.match(r"lambda \w[\w, ]*:", span.text):
        raise NotationError("A function cannot be read here.", "Give its formula.", span.start)
    for link in links[:-1]:
        parts = link.split(_SEVERAL)
        if len(parts) > 1 and not (link is links[0] and _is_sentence(link, parts[0])):
            refuse_several(parts[0].end)
        require_plain_label(link)
    if not links[-1].stripped().text:
        raise NotationError("Something is missing after '='.", "Add it.", links[-2].end)
    return [link.unwrapped() for link in links]


def _is_sentence(label: Span, first: Span) -> bool:
    """Whether a label is words, such as `By the fitted model, P`, and holds no earlier answer."""
    has_value = re.search(r"[0-9]|\bor\b", label.text)
    words = first.text.split()
    is_prose = len(words) > 1 and all(map(str.isalpha, words)) and max(map(len, words)) > 2
    return is_prose and not has_value and not any(map(can_change_value, words))


def require_plain_label(link: Span) -> None:
    text = re.sub(r"(?<=[0-9])\s*\\?%", lambda x: " " * len(x[0]), link.text)
    parts = Span.of(text).split(_DENIAL)
    if len(parts) > 1:
        cause = f"'{link.stripped().text[:60]}' may change what the value after it means."
        raise NotationError(cause, "Give the answer alone.", link.start + parts[0].end)


def require_one_value(links: list[Span]) -> None:
    """Refuse `b = 12.3 sigma = 57.1`, in which a label ends a link."""
    for link in links[1:-1]:
        if link.match(_VALUE_AND_LABEL):
            refuse_several(link.start)


def refuse_several(at: int) -> NoReturn:
    cause = "This seems to hold more than one answer."
    raise NotationError(cause, "Give just one.", at, Reason.AMBIGUOUS)
