"""The labels of a derivation, such as `l(θ)`, `ln p(D | θ)` and `dl/dθ`, and what each names."""

import re
from typing import NamedTuple

from grader.marking.reading.working.statements import Role
from grader.notation.characters import GREEK
from grader.notation.parse.vocabulary import Vocabulary

_D = r"(?:\\?partial|∂|\bdel\b|(?<![A-Za-z\\])d(?!elta))"
_TWICE = r"\s*(?:\^\s*\{?2\}?|²|2)"
_BRACED = r"(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*"
_VARIABLE = r"\([^()]*\)|\\?[^\W\d_]+(?:_\{?\w+\}?|[ᵢⱼₖ₀-₉]|\d)?(?:\^\{?2\}?|²|\*\*2)?"
_DERIVATIVES = [
    re.compile(pattern)
    for pattern in (
        rf"\\[dt]?frac\s*\{{\s*{_D}(?P<of>{_BRACED})\}}\s*\{{\s*{_D}(?P<by>{_BRACED})\}}",
        rf"\(\s*{_D}(?P<of>[^/]*)/\s*{_D}\s*(?P<by>{_VARIABLE})\s*\)",
        rf"{_D}(?P<of>[^/]*)/\s*\(\s*{_D}\s*(?P<by>{_VARIABLE})\s*\)",
        rf"{_D}(?P<of>[^/]*)/\s*{_D}\s*(?P<by>{_VARIABLE})",
        rf"(?:\\?partial|∂|\\?nabla|∇|grad\b)(?P<of>)(?:_\{{?(?P<by>{_VARIABLE})\}}?)?",
    )
]
_PRIMES = re.compile(r"(?<=[\w)\]}])(?:('+)|\^\{?((?:\\prime\s*)+)\}?)(?=\s*(?:\(.*\))?$)")
_LOG = r"\\?(?:ln|log)"
_FUNCTION = re.compile(
    r"(?P<name>\\?[^\W\d_](?:[-.]?[^\W_])*)(?P<script>_\{[^{}]*\}|_\w+)?\s*"
    r"(?:[(\[](?P<arguments>(?:[^()]|\([^()]*\))*)[)\]])?"
)
_OBJECTIVE = r"(?<![A-Za-z])(?:(?:ln|log)?[Ll]|\\?ell|LL|ll)(?![A-Za-z])"
_HOLDS_LABEL = re.compile(
    rf"{_OBJECTIVE}|(?i:lik|prior|post|lagrang|evidence|constraint)|(?<![A-Za-z])(?:[pPfg]|Pr)"
    r"(?:_\w+)?\s*\(|\w\s*\([^()|]*[|;][^()|]*\)|\\mid|\bN\s*\([^()]*,"
)
_FAMILY = re.compile(r"(?:Beta|Gamma|Normal|Dir\w*)\s*\([^()]*,(?:[^()]|\([^()]*\))*\)")
_IDENTIFIER = re.compile(r"([A-Za-z][\w.]*)\s*(?:\([\w, ]*\))?")
_STAGE_WORD = r"(?:neg|log|ln|lik(?:e|elihood)?|post(?:erior)?|prior|lagr(?:angian)?|n?ll|ell|[lp])"
_STAGE_NAME = rf"(?i:(?:[_.]?{_STAGE_WORD}){{1,5}})"
# What programs call derivatives: `d2_ll`, `dll_dtheta`, `grad_b`, `log_post_prime`.
_ROLES_IN_CODE = [
    (role, re.compile(rf"{d}{_STAGE_NAME}(?:[_.]?d\w+)?|(?:\w+[_.])?(?:{words})(?:[_.]\w+)?"))
    for role, d, words in (
        (Role.CURVATURE, "d[2d]", r"hess(?:ian)?|deriv_?2|second_deriv\w*|double_prime|prime_?2"),
        (Role.SLOPE, "d1?", r"grad(?:ient)?|deriv(?:ative)?|prime"),
    )
]
_NEGATED = re.compile(r"(?i)^\s*-|\bnll|\bneg|minimi[sz]|\bloss|\bcost")
# The first that fits is taken.
_ROLES_IN_WORDS = [
    (role, re.compile(pattern, re.I))
    for role, pattern in (
        (Role.CURVATURE, r"(?:second|2nd)[- ](?:order )?(?:partial|deriv)|hessian|curvature|again"),
        (Role.SLOPE, r"deriv(?!ation|e\b|ing)|differentiat|\bscore|gradient"),
        (Role.ESTIMATE, r"estimat|\bmle?\b|\bmap\b|answer|solution|hat\b"),
        (Role.LOGARITHM, r"\blog|\bln|lagrangian|\bn?ll\b"),
        (Role.LIKELIHOOD, r"\blik|posterior"),
    )
]


class StageHeading(NamedTuple):
    """A label, or the words that stand for one."""

    role: Role
    name: str = ""
    by: str = ""  # the variable of a derivative, as typed
    operand: str = ""  # what follows a bare d/dθ
    is_scaled: bool = False
    can_define: bool = False  # a bare name, which later lines may use


def role_in_words(words: str) -> Role:
    return next((role for role, said in _ROLES_IN_WORDS if said.search(words)), Role.NONE)


def is_negated(text: str) -> bool:
    return bool(_NEGATED.search(text))


def heading_of(text: str, vocabulary: Vocabulary, sentence: str) -> StageHeading | None:
    """What a link is a label for, if it is nothing but a label."""
    text = text.lstrip("- ")
    if derivative := _derivative(text, vocabulary):
        return derivative
    if (code := _IDENTIFIER.fullmatch(text)) and not vocabulary.can_read(code[1]):
        for role, pattern in _ROLES_IN_CODE:
            if pattern.fullmatch(code[1]):
                return StageHeading(role)
    if primes := _PRIMES.search(text):
        order = len(primes[1] or "") or primes[2].count("prime")
        operand = text[: primes.start()] if text.endswith((")'", "]'")) else ""
        return (
            StageHeading(Role.SLOPE, operand=operand)
            if order == 1
            else StageHeading(Role.CURVATURE)
        )
    if _FAMILY.fullmatch(text):
        return StageHeading(Role.NAMED, "f")
    found = _FUNCTION.fullmatch(text)
    if not found or not _is_free(found, vocabulary):
        return None
    name = GREEK.get(found["name"], found["name"].lstrip("\\"))
    if name in ("L", "Lambda"):
        return StageHeading(Role.LOGARITHM if name == "Lambda" else Role.LIKELIHOOD)
    if re.fullmatch(_OBJECTIVE, name):
        return StageHeading(Role.LOGARITHM)
    if role_in_words(name + (found["script"] or "").replace("_", " ")) is not Role.NONE:
        said = " ".join([*sentence.split()[-2:], text.replace("_", " ")])
        return StageHeading(role_in_words(said))
    if name in ("p", "P", "f") and _is_conditional(found["arguments"] or "", vocabulary):
        return StageHeading(Role.LIKELIHOOD)
    name += re.sub(r"[{}\\]", "", found["script"] or "")
    name = name if re.fullmatch(r"[A-Za-z]\w*", name, re.ASCII) else "f"
    return StageHeading(Role.NAMED, name, can_define=found["arguments"] is None)


def is_guessed(label: str) -> bool:
    """Whether it is a name, such as `log_post_slope` or `score`, that only hints at its stage."""
    code = _IDENTIFIER.fullmatch(label)
    return code is not None and not re.fullmatch(f"d?{_STAGE_NAME}", code[1])


def heading_within(text: str) -> StageHeading | None:
    """For a link that is no formula since it is built from labels, as `ln L + ln p(θ)` is."""
    if any(pattern.search(text) for pattern in _DERIVATIVES):
        return StageHeading(
            Role.CURVATURE if re.search(_D + _TWICE, text) else Role.SLOPE, is_scaled=True
        )
    if primes := re.search(rf"{_OBJECTIVE}('+)", text):
        return StageHeading(Role.SLOPE if len(primes[1]) == 1 else Role.CURVATURE, is_scaled=True)
    if not _HOLDS_LABEL.search(text):
        return None
    if re.search(rf"{_LOG}|(?<![A-Za-z])(?:l|ell)(?![A-Za-z])", text):
        return StageHeading(Role.LOGARITHM, is_scaled=bool(re.search(r"^[-\s(]*\d|/|frac", text)))
    return StageHeading(Role.NAMED, "f")


def _derivative(text: str, vocabulary: Vocabulary) -> StageHeading | None:
    found = next(filter(None, (pattern.match(text) for pattern in _DERIVATIVES)), None)
    if not found:
        return None
    of, by, rest = found["of"].strip(), (found["by"] or "").strip(), text[found.end() :].strip()
    if "d" in vocabulary.names and re.search(r"^$|^[-+*]", of) and vocabulary.can_read(f"d{by}"):
        return None
    if re.match(_TWICE, of) or any(pattern.match(rest.lstrip("([ ")) for pattern in _DERIVATIVES):
        return StageHeading(Role.CURVATURE)
    return StageHeading(Role.SLOPE, by=by, operand=rest if not of else "")


def _is_conditional(arguments: str, vocabulary: Vocabulary) -> bool:
    """Whether they are the model's own symbols about a bar, as in p(D | θ) and not p(heads | θ)."""
    names = [x.strip(" \\").removesuffix("_i") for x in re.split(r"[|;,]|\\mid", arguments)]
    is_known = all(GREEK.get(name, name) in vocabulary.names for name in names)
    return is_known and bool(re.search(r"[|;]|\\mid", arguments))


def _is_free(found: re.Match[str], vocabulary: Vocabulary) -> bool:
    """Whether a name, with any arguments, means nothing in the question's own symbols."""
    name, arguments = found["name"], found["arguments"]
    name = GREEK.get(name, name.lstrip("\\"))
    if arguments and re.search(r"^[^|]*[|;][^|]*$|\\mid", arguments):
        return not re.fullmatch(_LOG, name)
    if arguments and re.search(r"[-+*/]", arguments):
        return False
    if name in ("L", "l") and arguments in vocabulary.estimates:
        return True
    if name in ("L", "Lambda", "P") and name not in vocabulary.names:
        return name != "P" or bool(arguments) or "p" not in vocabulary.names
    if re.fullmatch(_OBJECTIVE, name):
        return name not in vocabulary.names
    # A capital may be a total, as T is of t, if its small letter is no scalar datum.
    is_capital = len(found[0]) == 1 and name.isupper() and name not in vocabulary.names
    if is_capital and vocabulary.declared(name) in (*vocabulary.vectors, *vocabulary.estimates):
        return True
    if not name.isascii() or name in ("hat", "bar", "sum", "prod", "frac", "Sigma", "Pi"):
        return False
    whole = name + re.sub(r"[{}\\]", "", found["script"] or "")
    # S_xy may be given a meaning of the student's own, and e_i may be a residual.
    if (name[0] == "S" and vocabulary.statistic(whole)) or (name == "e" and found["script"]):
        return not vocabulary.declared(whole)
    if any(vocabulary.can_read(piece) for piece in (whole, *re.split("[-.]", name)[:1])):
        return "-" in name and role_in_words(name) is not Role.NONE
    return not found["name"].startswith("\\") or name in GREEK.values()
