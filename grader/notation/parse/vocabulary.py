"""The vocabularies of specs and of answers: what a word means, given the declared names."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping

from grader.errors import did_you_mean
from grader.notation.edit import call, number
from grader.notation.figures import read_number
from grader.notation.functions import (
    CONSTANTS,
    FUNCTIONS,
    REDUCTIONS,
    SHADOWABLE,
    SPEC_FUNCTIONS,
    SPELLINGS,
)
from grader.notation.parse.ambiguity import choose
from grader.notation.parse.answer_calls import AnswerCalls
from grader.notation.parse.calls import Calls
from grader.notation.parse.libraries import CALL_SPELLINGS
from grader.notation.patterns import regex
from grader.notation.print.text import plain
from grader.notation.problems import NotationError, Reason
from grader.notation.tree import Constant, Entry, Name, Node, Reduction

# A value, or the name of a function.
Meaning = Node | str

LONGEST_RUN = 60
_INDEX = regex(r"(.+?)(?:_([A-Za-z]|[0-9]{1,6})|([ijkmnt]|[0-9]{1,6}))")
_MEAN = regex(r"(.+?)_?bar")
_ESTIMATE = regex(r"(?i)(.+?)(?:_?(?:hat|mle?|map|star))+")
_SUMMARY = regex(r"(mean|sum|max|min|var|sd)_?(.+)|(.+?)_?(mean|sum|max|min)")
_MOMENT = regex(r"(SS?|s|r)(_?)(.+)")
_VARIANCE = regex(r"(sigma|tau)(?:2|_?sq(?:uared?)?)(.*)")
# What programs call the letters whose own names are long, or are reserved words.
_SHORT_NAMES = {
    **dict.fromkeys(("lam", "lamb", "lamda", "lambd", "lmbda", "lmb", "lmda"), "lambda"),
    "sig": "sigma",
    "th": "theta",
}
_CAPITALS = {"Gamma": "gamma", "Phi": "Phi"}  # whose small letters mean something else
# Symbols may happen to spell these, as `th` and `e` do "the", but they are never a product.
_ENGLISH = regex(
    r"(?i)the[mny]?|th(?:an|at|is|ese|ere|eir)|an[dy]|a(?:dd|ll|re|ns|lso)|been|but|can|data|den"
    r"|end|for|from|get|ha[ds]|into|its|let|ma[dny]|need|no[rtw]|once|one|onto|ou[rt]|per|put|same"
    r"|say|se[et]|some|ten|term|time|too|try|two|use|was|when|with|yes"
)
_IN_RUNS = ("ln", "log", "log2", "log10", "log_2", "log_10", "exp", "sqrt", "sum", "prod")


class SpecVocabulary:
    """An author's names: case matters, and a word is one name."""

    def __init__(
        self, names: Collection[str] | None, functions: Collection[str], vectors: Collection[str]
    ) -> None:
        self.names = names
        self.functions = functions
        self.vectors = vectors
        self.calls = Calls(functions, vectors, spec=True)
        self.scalars = frozenset(names or ()).difference(vectors)

    def meanings(self, word: str, called: bool) -> tuple[Meaning, ...]:
        """What the word stands for. It is `called` if a bracket follows."""
        function = self._function(word)
        if function and called:
            return (function,)
        if self.names is not None and word in self.names:
            return (Name(word),)
        if word in CONSTANTS:
            return (Constant(CONSTANTS[word]),)
        vector, _, index = word.rpartition("_")
        if self.names is None:
            if vector and index in ("i", "j", "k"):
                return (Entry(vector, index),)
            return (function if word in _IN_RUNS and function else Name(word),)
        if vector in self.names and re.fullmatch("[A-Za-z]|[0-9]{1,6}", index):
            return (Entry(vector, _index(index)),)
        if (function in FUNCTIONS and function not in SHADOWABLE) or function == "log":
            return (str(function),)
        if len(word) == 1 and not called:
            return (Name(word),)
        raise self.undeclared(word)

    def _function(self, word: str) -> str | None:
        if word in self.functions or word in SPEC_FUNCTIONS:
            return word
        if word in SHADOWABLE:
            return None if word in (self.names or ()) else word
        built_in = word in FUNCTIONS or word in REDUCTIONS
        return SPELLINGS.get(word) if built_in or word not in (self.names or ()) else None

    def undeclared(self, word: str, at: int | None = None) -> NotationError:
        names = list(self.names or ())
        otherwise = f"The names here are {', '.join(names)}." if names else ""
        fix = suggestion(word, [*names, *self.functions, *FUNCTIONS, *REDUCTIONS], otherwise)
        if self.functions and not fix.startswith("Did"):
            fix = f"{fix} A label goes in double quotes.".strip()
        return NotationError(f"'{word}' is not declared.", fix, at, Reason.UNDECLARED_NAME)


class Vocabulary:
    """A student's names: case is forgiven, and a run of letters may be a product."""

    functions: Collection[str] = ()

    def __init__(
        self,
        names: Collection[str],
        lengths: Mapping[str, Node] | None = None,
        estimates: Collection[str] = (),
    ) -> None:
        self.names = names
        self.vectors = lengths or {}  # each with its length
        self.calls = AnswerCalls(self.vectors, self.declared)
        self.scalars = frozenset(names).difference(self.vectors)
        self.estimates = estimates  # the names that may be typed as `theta_ML` or with a hat
        self._exact: dict[str, str] = {}
        self._folded: dict[str, set[str]] = {}
        for name in names:
            for spelling in (name.replace("_", ""), re.sub(r"(?<=[A-Za-z])(?=\d+$)", "_", name)):
                self._exact.setdefault(spelling, name)
        self._exact |= {short: name for short, name in _SHORT_NAMES.items() if name in names}
        self._exact |= {name: name for name in names}
        for spelling, name in self._exact.items():
            self._folded.setdefault(spelling.lower(), set()).add(name)

    def declared(self, word: str) -> str | None:
        """The declared name that the word spells, if there is just one."""
        if word in self._exact:
            return self._exact[word]
        names = self._folded.get(word.lower(), ())
        return next(iter(names)) if len(names) == 1 and word != "e" else None

    def meanings(self, word: str, called: bool, at: int = 0) -> tuple[Meaning, ...]:
        """What the word stands for, from left to right. It is `called` if a bracket follows."""
        if word in _CAPITALS and called and word not in self._exact:
            return (_CAPITALS[word],)
        is_clear = called and word not in self._exact and len(word) > 1
        if name := self.declared(word):
            return (Name(name),)
        if word == "E" and called:
            raise self.undeclared(word)  # An expectation, and not Euler's number.
        if named := self.statistic(word):
            return (named,)
        if (built_in := _built_in(word)) and built_in not in SHADOWABLE:
            return (built_in,)
        if called and word.lower() in CALL_SPELLINGS and (self.vectors or is_clear):
            return (CALL_SPELLINGS[word.lower()],)
        if built_in and is_clear and len(word) > 2:
            return (built_in,)
        for built_ins in () if _ENGLISH.fullmatch(word) else (False, True):
            if len(word) <= LONGEST_RUN and (ways := self._splits(word, built_ins)):
                if is_clear and _is_forced(word, ways[0]):
                    break
                return _only_way(word, ways, at)
        if built_in:
            return (built_in,)
        if len(word) == 1:
            return (Name(word),)  # Perhaps an index, which only the whole tree can tell.
        raise self.undeclared(word)

    def can_read(self, word: str) -> bool:
        """Whether the word is a name, a function, or a product of those."""
        if not word.isascii():
            return False
        try:
            meanings = self.meanings(word, False)
        except NotationError as error:
            return error.reason is Reason.AMBIGUOUS
        return meanings != (Name(word),) or word in self.names

    def statistic(self, word: str) -> Node | None:
        """What a word such as `S_xy`, `s_x`, `x_max` or `sigma2` stands for."""
        if (square := _VARIANCE.fullmatch(word)) and (name := self._stem(square[1] + square[2])):
            return call("^", Name(name), number(2))
        apply = self.calls.apply
        if summary := _SUMMARY.fullmatch(word):
            function = summary[1] or summary[4]
            if vectors := self._vectors_in(summary[2] or summary[3]):
                body = vectors[0] if len(vectors) == 1 else call("*", *vectors)
                if len(vectors) == 1 or summary[1] in ("sum", "mean"):
                    return apply(function, [body], (), 0)
        moment = _MOMENT.fullmatch(word)
        if not moment or (self.declared(moment[1]) and not moment[2]):
            return None
        match moment[1], self._vectors_in(moment[3]):
            case "S" | "SS", [_, _] as pair:
                gaps = (call("-", vector, apply("mean", [vector], (), 0)) for vector in pair)
                return apply("sum", [call("*", *gaps)], (), 0)
            case "s" | "r", [_, _] as pair:
                return apply("cov" if moment[1] == "s" else "cor", pair, (), 0)
            case "s", [only] if moment[2]:
                return apply("sd", [only], (), 0)
        return None

    def _vectors_in(self, letters: str) -> list[Node]:
        """One vector's name, or two side by side."""
        for cut in range(min(len(letters), LONGEST_RUN)):
            names = [self.declared(x) for x in (letters[:cut], letters[cut:]) if x]
            if all(name in self.vectors for name in names):
                return [Name(str(name)) for name in names]
        return []

    def _stem(self, word: str) -> str | None:
        """The declared name, with or without a hat if it stands for its estimate."""
        hat = _ESTIMATE.fullmatch(word)
        name = self.declared(hat[1]) if hat else None
        return name if name in self.estimates else self.declared(word)

    def _splits(self, word: str, built_ins: bool) -> list[tuple[Meaning, ...]]:
        """Up to two ways to cut the word into pieces, found from its end backwards."""
        ways: dict[int, list[tuple[Meaning, ...]]] = {len(word): [()]}
        for start in reversed(range(len(word))):
            ways[start] = [
                (piece, *rest)
                for end in range(start + 1, len(word) + 1)
                if ways[end]
                for piece in self._pieces(word, start, end, built_ins)
                for rest in ways[end]
            ][:2]
        return ways[0]

    def _pieces(self, word: str, start: int, end: int, built_ins: bool) -> Iterator[Meaning]:
        piece = word[start:end]
        name = self.declared(piece)
        if name:
            if name not in self.vectors or not self._indexed(word[start : end + 1]):
                yield Name(name)
        elif entry := self._indexed(piece):
            yield entry
        elif (mean := _MEAN.fullmatch(piece)) and self.declared(mean[1]) in self.vectors:
            index = "j" if "i" in self.vectors else "i"
            yield Reduction("mean", index, Entry(str(self.declared(mean[1])), index))
        elif estimated := self._stem(piece):
            yield Name(estimated)
        elif built_ins and (piece in _IN_RUNS or piece in ("pi", "e")):
            yield _built_in(piece) or piece
        elif built_ins and piece.isdigit() and word[:start].endswith(("ln", "exp", "sqrt")):
            yield read_number(piece)
        elif built_ins and piece.isdigit() and word[:start].endswith("log"):
            yield from [] if piece in ("2", "10") else [read_number(piece)]
        elif built_ins and piece == "C" and start > 0 and end < len(word):
            yield "C"

    def _indexed(self, piece: str) -> Entry | None:
        match = _INDEX.fullmatch(piece)
        name = self.declared(match[1]) if match else None
        if not match or not name or name not in self.vectors or match[3] in self.names:
            return None
        return Entry(name, _index(match[2] or match[3]))

    def undeclared(self, word: str, at: int | None = None) -> NotationError:
        names = [f"{name}_i" if name in self.vectors else name for name in self.names]
        otherwise = f"You may use {', '.join(names)}." if names else "The answer is a number."
        otherwise += " Put any remark after a #." * (len(word) > 3 and word.isalpha())
        known = [*names, "ln", "log", "exp", "sqrt", "binomial", "factorial", "sum", "prod"]
        fix = suggestion(word[:LONGEST_RUN], known, otherwise)
        cause = f"'{word[:LONGEST_RUN]}' is not a name in this question."
        return NotationError(cause, fix, at, Reason.UNDECLARED_NAME)


def _built_in(word: str) -> Meaning | None:
    if word in ("Phi", "PHI"):
        return "Phi"
    folded = word.lower()
    return Constant(CONSTANTS[folded]) if folded in CONSTANTS else SPELLINGS.get(folded)


def _index(text: str) -> str | int:
    return int(text) if text.isdigit() else text


def _is_forced(word: str, way: tuple[Meaning, ...]) -> bool:
    """Whether a word before a bracket is a product only if case is ignored, or with an `e`."""
    letters = [part.name for part in way if isinstance(part, Name | Constant)]
    return len(word) == len(letters) > 2 and (word != "".join(letters) or Constant("e") in way)


def _only_way(word: str, ways: list[tuple[Meaning, ...]], at: int) -> tuple[Meaning, ...]:
    if len(ways) == 1:
        return ways[0]
    shown = ["*".join(x if isinstance(x, str) else plain(x) for x in way) for way in ways]
    return ways[choose(("word", at), shown, subject=f"'{word}'")]


def suggestion(word: str, known: Iterable[str], otherwise: str = "") -> str:
    """`did_you_mean`, but only for a slip of the fingers: `lg` is not a misspelt `log`."""
    typed = word.casefold().lstrip("\\")

    def is_near(name: str) -> bool:
        name = name.casefold().lstrip("\\")
        longest, letters = max(len(name), len(typed)), (Counter(name), Counter(typed))
        slips = max((letters[0] - letters[1]).total(), (letters[1] - letters[0]).total())
        return slips <= (longest > 3) + (longest > 6) and name[:1] in typed[:2]

    return did_you_mean(word, filter(is_near, known), otherwise)
