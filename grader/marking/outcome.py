"""What reading and marking an answer come to. Text is made only when it is asked for."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

from grader.marking.shape import Kind
from grader.marking.writing import answer_latex, answer_plain
from grader.notation.figures import show_exact
from grader.notation.problems import Reason
from grader.notation.tree import Node
from grader.notation.values import Real


class Verdict(StrEnum):
    CORRECT = "correct"
    INCORRECT = "incorrect"
    INVALID = "invalid"


@dataclass(frozen=True, slots=True)
class Reading:
    kind: Kind
    tree: Node
    warning: str = ""

    @property
    def plain(self) -> str:
        return answer_plain(self.kind, self.tree)

    @property
    def latex(self) -> str:
        return answer_latex(self.kind, self.tree)


@dataclass(frozen=True, slots=True)
class Witness:
    """Values of the symbols at which an answer goes wrong."""

    values: Mapping[str, Real | tuple[Real, ...]]
    finding: str  # with a `{}` for each of the numbers
    numbers: tuple[Real, ...] = ()

    def __str__(self) -> str:
        figures = 4
        while figures < 30 and len({show_exact(x, figures) for x in self.numbers}) < len(
            self.numbers
        ):
            figures += 4
        finding = self.finding.format(*(show_exact(x, figures) for x in self.numbers))
        values = ", ".join(f"{name} = {_show(value)}" for name, value in self.values.items())
        return f"At {values}, {finding}." if values else f"{finding[0].upper()}{finding[1:]}."


def _show(value: Real | tuple[Real, ...]) -> str:
    return (
        f"[{', '.join(map(_show, value))}]" if isinstance(value, tuple) else show_exact(value, 14)
    )


@dataclass(frozen=True, slots=True)
class Finding:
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
