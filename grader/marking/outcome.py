"""What reading and marking an answer come to. Text is made only when it is asked for."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Final, NamedTuple

from grader.marking.shape import Kind, primed
from grader.marking.writing import answer_latex, answer_plain
from grader.notation.edit import free_indices, free_names
from grader.notation.figures import show_exact
from grader.notation.problems import Reason
from grader.notation.tree import Node
from grader.notation.values import Real


class Verdict(StrEnum):
    CORRECT = "correct"
    INCORRECT = "incorrect"
    INVALID = "invalid"


@dataclass(slots=True, unsafe_hash=True)
class Reading:
    kind: Final[Kind]
    tree: Final[Node]
    warning: Final[str] = ""
    # Kept once they are made, since a class repeats its formulas.
    _plain: str = field(default="", compare=False, repr=False)
    _latex: str = field(default="", compare=False, repr=False)

    @property
    def plain(self) -> str:
        self._plain = self._plain or answer_plain(self.kind, self.tree)
        return self._plain

    @property
    def latex(self) -> str:
        self._latex = self._latex or answer_latex(self.kind, self.tree)
        return self._latex


@dataclass(slots=True)
class Witness:
    """Values of the symbols at which an answer goes wrong."""

    values: Final[Mapping[str, Real | tuple[Real, ...]]]
    trees: Final[tuple[Node, ...]]  # only the symbols in these are shown
    finding: Final[str]  # with a `{}` for each of the numbers
    numbers: Final[tuple[Real, ...]] = ()
    _text: str = field(default="", compare=False, repr=False)

    def __str__(self) -> str:
        self._text = self._text or self._sentence()
        return self._text

    def _sentence(self) -> str:
        finding = "your answer is off by a tiny amount"
        for figures in (4, 8, 16):
            numbers = [show_exact(x, figures) for x in self.numbers]
            if len(set(numbers)) == len(numbers):
                finding = self.finding.format(*numbers)
                break
        used = {name for tree in self.trees for name in (*free_names(tree), *free_indices(tree))}
        shown = {name: _show(self.values[name]) for name in sorted(used) if name in self.values}
        moves = [
            f"{name} goes from {_show(self.values[primed(name)])} to {shown.pop(name)}"
            for name in list(shown)
            if primed(name) in self.values
        ]
        clauses = [
            "at " + ", ".join(f"{name} = {value}" for name, value in shown.items())
            if shown
            else "",
            "as " + " and ".join(moves) if moves else "",
            finding,
        ]
        sentence = ", ".join(filter(None, clauses))
        return f"{sentence[0].upper()}{sentence[1:]}."


def _show(value: Real | tuple[Real, ...]) -> str:
    return (
        f"[{', '.join(map(_show, value))}]" if isinstance(value, tuple) else show_exact(value, 14)
    )


class Finding(NamedTuple):
    """How an answer compares with the reference."""

    reason: Reason
    witness: Witness | None = None


@dataclass(frozen=True, slots=True)
class Mark:
    verdict: Verdict
    reason: Reason
    reading: Reading | None  # None when invalid
    message: str  # never gives the right answer away
    witness: Witness | None = None

    @property
    def tree(self) -> Node | None:
        return self.reading.tree if self.reading else None

    @property
    def read_as(self) -> str | None:
        return self.reading.plain if self.reading else None

    @property
    def latex(self) -> str | None:
        return self.reading.latex if self.reading else None

    @property
    def counter_example(self) -> str | None:
        """Where an incorrect formula fails. It may give the right answer away."""
        return str(self.witness) if self.witness else None
