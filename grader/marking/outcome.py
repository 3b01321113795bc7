"""A reading and a mark: how an answer was read, and its verdict."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from typing import TYPE_CHECKING, Literal

from grader.marking.equivalence.comparison import Witness
from grader.marking.kinds import answer_kind
from grader.notation.edit import nodes
from grader.notation.precision import thread_safe
from grader.notation.problems import Reason
from grader.notation.tree import Node, Number

if TYPE_CHECKING:
    from grader.marking.reading.working.statements import WorkingLine


class Verdict(StrEnum):
    CORRECT = "correct"
    INCORRECT = "incorrect"
    INVALID = "invalid"


@dataclass(frozen=True)
class Reading:
    kind: str
    tree: Node
    warning: str = ""
    lines: "tuple[WorkingLine, ...]" = ()  # of working, whose tree is the formula that it ends in

    def rewritten(self, change: Callable[[Node], Node]) -> "Reading":
        """The reading with each of its formulas changed."""
        lines = tuple(line.rewritten(change) for line in self.lines)
        return replace(self, tree=change(self.tree), lines=lines)

    @cached_property
    def identity(self) -> Hashable:
        """Equal trees may differ in their decimals, and 0.500 can stand for more than 0.5 can."""
        if self.lines:
            return tuple(statement for line in self.lines for statement in line.statements)
        return self, *(node.decimal for node in nodes(self.tree) if isinstance(node, Number))

    @cached_property
    def plain(self) -> str:
        if self.lines:
            return "\n".join(f"line {line.number}: {line.plain}" for line in self.lines)
        return answer_kind(self.kind).plain(self.tree)

    @cached_property
    def latex(self) -> str:
        if self.lines:
            rows = (f"&{line.latex}" for line in self.lines if line.statements)
            return r"\begin{aligned}" + r" \\ ".join(rows) + r"\end{aligned}"
        return answer_kind(self.kind).latex(self.tree)


@dataclass(frozen=True, slots=True)
class LineMark:
    outcome: Literal["correct", "follows", "incorrect", "invalid", "unchecked"]
    message: str  # never gives the right answer away


@dataclass(frozen=True, slots=True)
class Mark:
    verdict: Verdict
    reason: Reason
    reading: Reading | None  # None when invalid
    message: str  # never gives the right answer away
    witness: Witness | None = None
    readings: tuple[str, ...] = ()  # of an answer that is invalid only for having several
    share: float | None = None  # of the marks, where the lines of working decide that
    lines: tuple[LineMark, ...] = ()  # for each line of the reading

    @property
    def tree(self) -> Node | None:
        return self.reading.tree if self.reading else None

    @property
    @thread_safe
    def read_as(self) -> str | None:
        return self.reading.plain if self.reading else None

    @property
    @thread_safe
    def latex(self) -> str | None:
        return self.reading.latex if self.reading else None

    @property
    @thread_safe
    def counter_example(self) -> str | None:
        """Where an incorrect formula fails. It may give the right answer away."""
        return self.witness.sentence if self.witness else None
