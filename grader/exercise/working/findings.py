"""What the checker finds in each formula of a derivation, and the marks that those come to."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum, IntEnum

from grader.exercise.working.functions import Function
from grader.exercise.working.stages import TrueStages
from grader.notation.tree import Node

# Of the part's marks, for any false lines that belong to none of the stages.
_STRAY_PENALTY = 0.1


class Stage(Enum):
    OBJECTIVE = "log-likelihood"
    SLOPE = "derivative"
    SOLUTION = "solution"
    CURVATURE = "second derivative"


class LineStatus(IntEnum):
    """From worst to best."""

    WRONG = 0
    ASIDE = 1  # nothing rests on it
    FOLLOWS = 2  # from a wrong line
    RIGHT = 3


@dataclass(slots=True)
class LineFinding:
    status: LineStatus
    stage: Stage | None = None
    unknown: str = ""  # that a derivative or an equation is about
    reaches: bool = False  # it is the stage itself, and not only a line on the way
    function: Function | None = None  # the objective, or what is 0 at the maximum
    source: LineFinding | None = None  # of a derivative, the student's function that it is of
    final: Node | None = None  # the formula that it gives for the estimator
    line: int = 0
    name: str = ""  # the student's own, for the function


@dataclass(frozen=True, slots=True)
class Credit:
    """The share of each stage that was earned."""

    objective: float
    slope: float
    solution: float
    has_stray_error: bool
    final: Node | None

    @property
    def share(self) -> float:
        earned = (self.objective + self.slope + self.solution) / 3
        return max(earned - _STRAY_PENALTY * self.has_stray_error, earned / 2)


def credit(
    findings: Sequence[LineFinding],
    stages: TrueStages,
    follow_through: float,
    is_key: Callable[[Node], bool],
) -> Credit:
    """A stage with a wrong line earns nothing, whatever else is written for it."""
    needed = {"", stages.target, *stages.required, *stages.multipliers}

    def earned(found: list[LineFinding]) -> float:
        statuses = {x.status for x in found if x.reaches or x.status is LineStatus.WRONG}
        statuses.discard(LineStatus.ASIDE)
        return (
            1
            if statuses == {LineStatus.RIGHT}
            else follow_through * (statuses == {LineStatus.FOLLOWS})
        )

    def at(stage: Stage) -> list[LineFinding]:
        return [x for x in findings if x.stage is stage and x.unknown in needed]

    slopes = [earned([x for x in at(Stage.SLOPE) if x.unknown == y]) for y in stages.required]
    finals = [x for x in findings if x.final and x.status is not LineStatus.ASIDE]
    for finding in finals:
        if finding.status is LineStatus.RIGHT and finding.final:
            finding.reaches = is_key(finding.final)
    if not at(Stage.OBJECTIVE):  # A wrong answer needs more behind it than a wrong equation.
        for finding in (x for x in finals if x.status is LineStatus.FOLLOWS):
            finding.reaches = False
    counted = [*at(Stage.OBJECTIVE), *at(Stage.SOLUTION)]
    counted += [x for x in at(Stage.SLOPE) if x.unknown in stages.required]
    strays = (
        x for x in findings if x.status is LineStatus.WRONG and not any(x is y for y in counted)
    )
    last = next((x for x in reversed(finals) if x.reaches or x.status is LineStatus.WRONG), None)
    return Credit(
        objective=earned(at(Stage.OBJECTIVE)),
        slope=sum(slopes) / len(slopes),
        solution=earned(at(Stage.SOLUTION)),
        has_stray_error=any(strays),
        final=(last or finals[-1]).final if finals else None,
    )
