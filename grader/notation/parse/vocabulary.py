"""The vocabularies of specs and of answers: what a word means, given the declared names."""

import re
from collections.abc import Collection, Iterator

from grader.errors import did_you_mean
from grader.notation.figures import read_number
from grader.notation.functions import (
    CONSTANTS,
    FUNCTIONS,
    REDUCTIONS,
    SPEC_FUNCTIONS,
    SPELLINGS,
    YIELDING,
)
from grader.notation.parse.calls import Calls
from grader.notation.print.text import plain
from grader.notation.problems import NotationError, Reason
from grader.notation.tree import Constant, Entry, Name, Node, Reduction

# A value, or the name of a function.
Meaning = Node | str

LONGEST_RUN = 60
_INDEX = re.compile(r"(.+?)(?:_([A-Za-z]|[0-9]{1,6})|([ijkmnt]|[0-9]{1,6}))")
_MEAN = re.compile(r"(.+?)_?bar")
_ESTIMATE = re.compile(r"(?i)(.+?)(?:_?(?:hat|mle?|map|star))+")
_CAPITALS = {"Gamma": "gamma", "Phi": "Phi"}  # whose small letters mean something else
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
        if (function in FUNCTIONS and function not in YIELDING) or function == "log":
            return (str(function),)
        if len(word) == 1 and not called:
            return (Name(word),)
        raise self.undeclared(word)

    def _function(self, word: str) -> str | None:
        if word in self.functions or word in SPEC_FUNCTIONS:
            return word
        if word in YIELDING:
            return None if word in (self.names or ()) else word
        built_in = word in FUNCTIONS or word in REDUCTIONS
        return SPELLINGS.get(word) if built_in or word not in (self.names or ()) else None

    def undeclared(self, word: str, at: int | None = None) -> NotationError:
        names = list(self.names or ())
        otherwise = f"The names here are {', '.join(names)}." if names else ""
        fix = did_you_mean(word, [*names, *self.functions, *FUNCTIONS, *REDUCTIONS], otherwise)
        if self.functions and not fix.startswith("Did"):
            fix = f"{fix} A label goes in double quotes.".strip()
        return NotationError(f"'{word}' is not declared.", fix, at, Reason.UNDECLARED_NAME)


class Vocabulary:
    """A student's names: case is forgiven, and a run of letters may be a product."""

    functions: Collection[str] = ()

    def __init__(
        self, names: Collection[str], vectors: Collection[str] = (), unknowns: Collection[str] = ()
    ) -> None:
        self.names = names
        self.vectors = vectors
        self.calls = Calls((), vectors, spec=False)
        self.scalars = frozenset(names).difference(vectors)
        self._unknowns = unknowns  # an equation's, which may be typed as `theta_ML`
        self._exact: dict[str, str] = {}
        self._folded: dict[str, set[str]] = {}
        for name in names:
            for spelling in (name.replace("_", ""), re.sub(r"(?<=[A-Za-z])(?=\d+$)", "_", name)):
                self._exact.setdefault(spelling, name)
        self._exact |= {name: name for name in names}
        for spelling, name in self._exact.items():
            self._folded.setdefault(spelling.lower(), set()).add(name)

    def declared(self, word: str) -> str | None:
        """The declared name that the word spells, if there is just one."""
        if word in self._exact:
            return self._exact[word]
        names = self._folded.get(word.lower(), ())
        return next(iter(names)) if len(names) == 1 and word != "e" else None

    def meanings(self, word: str, called: bool) -> tuple[Meaning, ...]:
        """What the word stands for, from left to right. It is `called` if a bracket follows."""
        if word in _CAPITALS and called and word not in self._exact:
            return (_CAPITALS[word],)
        if name := self.declared(word):
            return (Name(name),)
        if (built_in := _built_in(word)) and built_in not in YIELDING:
            return (built_in,)
        for built_ins in (False, True):
            if len(word) <= LONGEST_RUN and (ways := self._splits(word, built_ins)):
                return _only_way(word, ways)
        if built_in:
            return (built_in,)
        if len(word) == 1:
            return (Name(word),)  # Perhaps an index, which only the whole tree can tell.
        raise self.undeclared(word)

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
        elif (hat := _ESTIMATE.fullmatch(piece)) and self.declared(hat[1]) in self._unknowns:
            yield Name(str(self.declared(hat[1])))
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
        known = [*names, "ln", "log", "exp", "sqrt", "binomial", "factorial", "sum", "prod"]
        fix = did_you_mean(word[:LONGEST_RUN], known, otherwise)
        cause = f"'{word[:LONGEST_RUN]}' is not a name in this question."
        return NotationError(cause, fix, at, Reason.UNDECLARED_NAME)


def _built_in(word: str) -> Meaning | None:
    if word in ("Phi", "PHI"):
        return "Phi"
    folded = word.lower()
    return Constant(CONSTANTS[folded]) if folded in CONSTANTS else SPELLINGS.get(folded)


def _index(text: str) -> str | int:
    return int(text) if text.isdigit() else text


def _only_way(word: str, ways: list[tuple[Meaning, ...]]) -> tuple[Meaning, ...]:
    if len(ways) == 1:
        return ways[0]
    first, second = (
        "*".join(part if isinstance(part, str) else plain(part) for part in way) for way in ways
    )
    cause = f"'{word}' can mean {first} or {second}."
    raise NotationError(cause, "Type the one you mean.", None, Reason.AMBIGUOUS)
