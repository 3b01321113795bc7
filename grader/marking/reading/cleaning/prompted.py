"""Drop what only repeats the question or its setting: `at least` where the least is asked for."""

from grader.marking.reading.spans import Span
from grader.notation.patterns import regex

_ASKS = r"\b(?:what is|what's|find|give|work out|state|compute|calculate|derive) (?:the|an?|its) "
_NO_METHOD = r"\b(?![ -](?:likelihood|squares|a posteriori))"
# The name of what is bounded. It is no formula, and opens no condition.
_LABEL = r"(?P<label>(?:(?!\b(?:for|if|when|where|with|given|and)\b)[^0-9=≈<>≤≥,;+/])*?)"


_BOUNDS = [
    (regex(rf"{_ASKS}(?:{asked}){_NO_METHOD}"), regex(rf"(?is){_LABEL}(?P<sign>{signs})"))
    for asked, signs in (
        (
            "smallest|fewest|least|lowest|minimum|lower bound|cram.r",
            r"[≥⩾]|>=|\\geq?(?:slant)?(?![a-z])|\bat least\b|\bno (?:fewer|less) than\b",
        ),
        (
            "largest|greatest|highest|maximum|upper bound",
            r"[≤⩽]|<=|\\leq?(?:slant)?(?![a-z])|\bat most\b|\bno more than\b",
        ),
    )
]
_FREEDOM = r"(?:d\.?o?\.?f\b\.?|degrees?\s+of\s+freedom)"
_REMARK = (
    r"(?:(?:one|two|1|2)[ -](?:tail(?:ed|s)?|sided)(?:\s+test)?"
    rf"|(?:(?:with|on)\s+)?(?:(?:[0-9]{{1,3}}|one|two)\s*{_FREEDOM}|{_FREEDOM}\s*=\s*[0-9]{{1,3}})"
    r"|(?:(?:from|using)\s+(?:the\s+)?)?(?:chi[ -]?squared?|χ²|t(?=[ -][a-z]))"
    r"(?:[ -](?:tables?|distribution|test))?"
    r"|(?:(?:not\s+)?significant\s+)?at\s+the\s+[0-9.]+\s?%\s+level|(?:not\s+)?significant)"
)
_REMARKS = regex(
    rf"(?i)(?<=[0-9%)])((?:,?\s+(?:{_REMARK}|\((?:\s*{_REMARK}[,;]?){{1,3}}\))){{1,3}}"
    r"|\s+\([0-9.]+ is (?:more|less|[a-z]+er) than [0-9.]+\))\s*$"
)
_HAS_WORDS = regex(r"[0-9%)],?\s.*[a-zA-Z]{2}|d\.f")
_LINKED = regex(r"(?s)\s*|.*(?::|\b(?:is|are|be))\s*")
# What the prompt says, and what the answer may then say too.
_ECHOES = (
    (
        regex(rf"{_ASKS}(?:\w+ ){{0,2}}(?:standard (?:error|deviation)|margin|half-width)"),
        regex(r"^(?:[^0-9=≈]*(?:[=≈:]|\\approx|\bis))?\s*(±|\\pm(?![a-z])|\+/-|plus or minus)"),
    ),
    (
        regex(r"\b(?:wrong|incorrect|error rate)"),
        regex(r"(?i)(?<![0-9] is )\b((?:wrong|incorrect)(?:ly)?|error(?: rate)?$)\b"),
    ),
    (
        regex(r"^(?!.*\b(?:wrong|incorrect|error rate)).*\b(?:right|correct|accuracy)"),
        regex(r"(?i)(?<!\\)\b((?:right|correct)(?:ly)?)\b(?! to)"),
    ),
    (
        regex(r"\bmost (?:probable|likely)"),
        regex(r"(?i)((?:\bis )?(?:the )?\bmost (?:probable|likely))"),
    ),
    (
        regex(r"\bp\W*value"),
        regex(
            r"(?i)(?<=[0-9%)])(,?\s+so (?:we )?(?:do not |don't |fail to |cannot )?reject"
            r"(?: the (?:claim|null|hypothesis)(?: hypothesis)?| H_?0| it)?)\s*$"
        ),
    ),
    (
        regex(r"\bp\W*value"),
        regex(r"(?<=[0-9])(\s*[<>]\s*0?\.[015]+|\s*\((?:p\s*)?[<>]\s*0?\.[015]+\))\s*$"),
    ),
)


def without_echo(span: Span, prompt: str) -> Span:
    """For one number or formula. `Var ≥ λ/N` becomes `Var = λ/N`."""
    for asked, bound in _BOUNDS:
        if asked.search(prompt) and (typed := bound.match(span.source, span.start, span.end)):
            span = span.blanked(*typed.span("sign"), "=" * (not _LINKED.fullmatch(typed["label"])))
    for asked, echo in _ECHOES:
        if asked.search(prompt):
            span = span.without_groups(echo)
    return (
        span.without_groups(_REMARKS).stripped()
        if _HAS_WORDS.search(span.text)
        else span.stripped()
    )
