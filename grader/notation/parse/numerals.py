"""Text to tokens, for numbers as people write them: grouped, mixed, recurring or in words."""

import re
import unicodedata

from flint import fmpq

from grader.notation.characters import FRACTIONS
from grader.notation.figures import read_number
from grader.notation.functions import REDUCTIONS
from grader.notation.parse.ambiguity import choose
from grader.notation.parse.answer_calls import SEPARATING
from grader.notation.parse.scanner import EXPONENT, Match, Scanner
from grader.notation.patterns import regex
from grader.notation.problems import NotationError, Reason
from grader.notation.tree import Number

_COUNTING = "zero one two three four five six seven eight nine ten eleven twelve"
_ORDINALS = "third fourth fifth sixth seventh eighth ninth tenth"
NUMBER_WORDS = _COUNTING.split()
PARTS = {word: n for n, word in enumerate(_ORDINALS.split(), 3)}
PARTS |= {"half": 2, "halves": 2, "quarter": 4}
SCALES = {"hundred": 2, "thousand": 3, "million": 6, "billion": 9}
SPELT = (
    rf"(?i:(?:(?:an?|{'|'.join(NUMBER_WORDS)})[ -])?(?:{'|'.join(PARTS)})s?"
    rf"|{'|'.join(NUMBER_WORDS)})\b"
)
_THIN = r"(?:[ _']|\\[,; ]\s?|~)"
_COMMA = r"(?:,|\{,\})"
_ENDED = r"(?![0-9]|\.[0-9])"
_GROUPED = regex(
    rf"(?:[1-9][0-9]{{0,2}}(?:{_THIN}[0-9]{{3}})+(?:\.[0-9]+)?"
    rf"|[0-9]+\.[0-9]{{3}}(?:{_THIN}[0-9]{{3}})*{_THIN}[0-9]{{1,3}}(?!\s*/)){_ENDED}"
)
_THOUSANDS = regex(
    rf"[1-9][0-9]{{0,2}}{_COMMA}[0-9]{{3}}(?:(?:{_COMMA}[0-9]{{3}})+(?:\.[0-9]+)?|\.[0-9]+){_ENDED}"
)
_COMMA_DIGITS = regex(rf"{_COMMA}([0-9]+)({EXPONENT})")
_SUFFIX = regex(
    r"(?:\s|\\[,; ])*(?:(?P<percent>\\?%(?!\*%)|per ?cent\b)"
    rf"|(?P<scale>{'|'.join(SCALES)})\b|(?:[eE]|E )(?P<power>[-+][0-9]{{1,6}}"
    rf"|(?<=E)[0-9]+){_ENDED})"
    r"|(?P<whole>L\b)"
)
_LOST_POWER = regex(rf"\s*[*·x]\s*10(-[0-9]{{1,3}}){_ENDED}")
_RECURRING = regex(
    r"\\(?:overline|bar|dot)\s*(?:\{([0-9]{1,20})\}|([0-9]))|(?<=\.)\(([0-9]{1,20})\)"
    r"|[\u0304\u0307]|\s+(?:recurring|repeating)\b"
)
_WHOLE = "[0-9]{1,9}"
_FRACTION = regex(
    rf"\s*\\[dt]?frac\s*(?:\{{\s*({_WHOLE})\s*\}}|([0-9]))\s*(?:\{{\s*({_WHOLE})\s*\}}|([0-9]))"
    rf"|\s+({_WHOLE})/({_WHOLE}){_ENDED}|\s*[{FRACTIONS}]"
)


class NumeralScanner(Scanner):
    in_list = False  # every comma parts entries

    def number(self, lexeme: str, at: int, match: Match) -> int:
        text, end, limit = match.string, match.end(), match.endpos
        if end < limit and text[end] not in ")+-/^]}":
            if not self.tokens.in_exponent and (longer := self._with_fraction(lexeme, at, match)):
                return longer
            lexeme, end = self._digits(lexeme, at, match)
            lexeme, end = self._with_suffix(lexeme, at, end, match)
        self.tokens.value(read_number(lexeme), at)
        return end

    def spelt(self, lexeme: str, at: int, match: Match) -> int:
        *counts, last = re.split("[ -]", lexeme.lower())
        if last in NUMBER_WORDS:
            digits, end = self._with_suffix(str(NUMBER_WORDS.index(last)), at, match.end(), match)
            self.tokens.value(read_number(digits), at)
            return end
        if not counts and last != "half":
            raise self.vocabulary.undeclared(lexeme)
        count = NUMBER_WORDS.index(counts[0]) if counts and counts[0] in NUMBER_WORDS else 1
        self.tokens.value(Number(fmpq(count, PARTS.get(last) or PARTS[last[:-1]])), at)
        return match.end()

    def fraction(self, lexeme: str, at: int, _: Match) -> None:
        self.tokens.value(Number(_ratio(lexeme, at)), at)

    def _digits(self, lexeme: str, at: int, match: Match) -> tuple[str, int]:
        """The number with its groups of digits joined, and a decimal comma as a point."""
        text, end, limit = match.string, match.end(), match.endpos
        grouped = None if self.tokens.in_exponent else _GROUPED.match(text, at, limit)
        comma = _COMMA_DIGITS.match(text, end, limit) if lexeme.isdigit() else None
        if comma and comma[0].startswith(",") and self._commas_separate():
            comma = None
        if grouped := grouped or (comma and _THOUSANDS.match(text, at, limit)):
            return re.sub("[^0-9.]", "", grouped[0]), grouped.end()
        if not comma:
            return lexeme, end
        decimal, subject = f"{lexeme}.{comma[1]}", f"'{lexeme},{comma[1]}'"
        if self.tokens.function == "log" and lexeme != "0":
            if choose(("comma", at), [decimal, f"a base of {comma[1]}"], subject=subject):
                return lexeme, end
        elif len(comma[1]) == 3 and len(lexeme) <= 3 and not lexeme.startswith("0"):
            readings = [decimal, lexeme + comma[1]]
            decimal = readings[choose(("comma", at), readings, subject=subject)]
        return decimal + comma[2], comma.end()

    def _commas_separate(self) -> bool:
        brackets, function = self.tokens.brackets, self.tokens.function
        if self.in_list or function in SEPARATING:
            return True
        if brackets and brackets[-1][0] == "[" and not function:
            return len(brackets) > 1 or any(x[0] == "INDEX" for x in self.tokens.items[-2:])
        in_limits = self.tokens.last in ("COMMA", "KEYWORD")
        return function in REDUCTIONS and (in_limits or not self.vocabulary.vectors)

    def _with_suffix(self, digits: str, at: int, end: int, match: Match) -> tuple[str, int]:
        """The number with any `%`, `million` or detached exponent that follows it."""
        text, limit, is_plain = match.string, match.endpos, "e" not in digits.lower()
        lost = _LOST_POWER.match(text, end, limit) if is_plain and "." in digits else None
        if lost and not choose(("power", at), [digits + "e" + lost[1], f"{digits}*10{lost[1]}"]):
            return f"{digits}e{lost[1]}", lost.end()
        if not (suffix := _SUFFIX.match(text, end, limit)):
            return digits, end
        if suffix["percent"]:
            return digits + "%", suffix.end()
        if suffix["scale"] and is_plain:
            return f"{digits}e{SCALES[suffix['scale']]}", suffix.end()
        if self.vocabulary.names or not is_plain:
            return digits, end
        return digits + (f"e{suffix['power']}" if suffix["power"] else ""), suffix.end()

    def _with_fraction(self, digits: str, at: int, match: Match) -> int | None:
        """Read `2½` or a recurring decimal, if that is what the digits begin."""
        text, end, limit = match.string, match.end(), match.endpos
        if digits.isdigit() and (mixed := _FRACTION.match(text, end, limit)):
            whole, part = fmpq(int(digits)), _ratio(mixed[0], at)
            values = [whole + part, whole * part]
            shown = [f"{digits} + {part}", f"{digits}*{part}"]
            if text.startswith("%", mixed.end(), limit):
                self.tokens.value(Number(values[0] / 100), at)
                return mixed.end() + 1
            self.tokens.value(Number(values[choose(("mixed", at), shown)]), at)
            return mixed.end()
        is_decimal = "." in digits and "e" not in digits.lower()
        if not is_decimal or not (recurring := _RECURRING.match(text, end, limit)):
            return None
        places = digits.partition(".")[2]
        period = recurring[recurring.lastindex] if recurring.lastindex else places[-1:]
        if not period or (recurring[0][0].isspace() and len(places) > 1 and places[-2] != period):
            cause = "It is not clear which figures recur."
            raise NotationError(cause, "Give a fraction.", at, Reason.AMBIGUOUS)
        rest = fmpq(int(period), 10 ** len(period) - 1)
        self.tokens.value(Number((int(digits.replace(".", "")) + rest) / 10 ** len(places)), at)
        return recurring.end()


def _ratio(text: str, at: int) -> fmpq:
    found = _FRACTION.fullmatch(text)
    spelt = found.groups() if found and found.lastindex else ()
    parts = [*filter(None, spelt)] or re.findall("[0-9]+", unicodedata.normalize("NFKC", text))
    top, bottom = map(int, parts)
    if not bottom:
        raise NotationError("This divides by zero.", "", at, Reason.NO_REAL_VALUE)
    return fmpq(top, bottom)
