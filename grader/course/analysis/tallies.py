"""Counting up a class's answers, part by part."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from grader.course.analysis.items import discrimination
from grader.course.analysis.rarity import Floats
from grader.course.marks import PartMark
from grader.document.results import Outcome

SUSPECT_BELOW = 0.15  # the share of the class that got a part right
FEWEST_TO_SUSPECT = 3

_COLUMN = re.compile(r"^Column \d+: ")
_QUOTED = re.compile(r"'[^']*'")


@dataclass(frozen=True, slots=True)
class MistakeCount:
    column: str
    name: str | None  # of a named mistake
    description: str  # what its students were told, or else the wrong answer as read
    students: int


@dataclass(frozen=True, slots=True)
class Typed:
    column: str
    text: str
    students: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Unreadable:
    """Answers that could not be read, for the same reason."""

    message: str  # what one of the students was told
    count: int
    answers: tuple[Typed, ...]


@dataclass(frozen=True, slots=True)
class PartSummary:
    column: str
    points: float
    facility: float | None  # the share of its marks that was earned; None until a person marks any
    discrimination: float | None
    outcomes: dict[str, int]
    may_be_broken: bool
    question: str
    students: int  # who were given it and handed in


class PartTally:
    def __init__(self, column: str, points: float, is_choice: bool) -> None:
        self.column = column
        self.points = points
        self._is_choice = is_choice  # whose letters mean other things to each student
        self.rows: list[int] = []  # the students who have a mark for it
        self.scores: list[float] = []
        self._right = 0
        self._outcomes: Counter[Outcome] = Counter()
        self._named: Counter[str] = Counter()
        self._messages: dict[str, str] = {}
        self._readings: Counter[str] = Counter()

    @property
    def students(self) -> int:
        return self._outcomes.total()

    @property
    def is_settled(self) -> bool:
        return not self._outcomes[Outcome.AWAITING]

    def add(self, mark: PartMark, row: int) -> None:
        self._outcomes[mark.outcome] += 1
        if mark.outcome is Outcome.AWAITING:
            return
        self.rows.append(row)
        self.scores.append(mark.score)
        passed = mark.outcome is Outcome.REVIEWED and 2 * mark.score >= mark.points
        self._right += passed or mark.outcome is Outcome.CORRECT
        if mark.mistake:
            self._named[mark.mistake] += 1
            # Work that follows from an earlier answer is told that, and not of the mistake.
            if mark.outcome is Outcome.INCORRECT:
                self._messages[mark.mistake] = mark.message
        elif mark.outcome is Outcome.INCORRECT and mark.read_as and not self._is_choice:
            self._readings[mark.read_as] += 1

    def summary(self, totals: Floats, question: str) -> PartSummary:
        """`totals` are every student's marks on the parts that are settled."""
        scores = np.array(self.scores)
        right = self._right / max(len(scores), 1)
        facility = correlation = None
        # Blanks are marked at once, and by themselves would make a written part look hopeless.
        if self.is_settled or self._outcomes[Outcome.REVIEWED]:
            facility = float(scores.mean() / self.points) if self.points else right
            correlation = discrimination(scores, totals[self.rows] + scores * (not self.is_settled))
        enough = self.is_settled and len(scores) >= FEWEST_TO_SUSPECT
        return PartSummary(
            column=self.column,
            points=self.points,
            facility=facility,
            discrimination=correlation,
            outcomes={outcome.value: self._outcomes[outcome] for outcome in Outcome},
            may_be_broken=enough and right < SUSPECT_BELOW,
            question=question,
            students=self.students,
        )

    def mistakes(self) -> list[MistakeCount]:
        """Each named mistake, and any other wrong answer that several students gave."""
        named = [
            MistakeCount(self.column, name, self._messages.get(name, name.replace("_", " ")), count)
            for name, count in self._named.items()
        ]
        repeated = [
            MistakeCount(self.column, None, reading, count)
            for reading, count in self._readings.most_common(3)
            if count > 1
        ]
        return named + repeated


def group_unreadable(answers: Iterable[tuple[str, PartMark]]) -> list[Unreadable]:
    """Students' unreadable answers, by cause and then by what was typed, the commonest first."""
    groups: dict[str, dict[tuple[str, str], list[str]]] = defaultdict(lambda: defaultdict(list))
    messages: dict[str, str] = {}
    for student, mark in answers:
        message = _COLUMN.sub("", mark.message)
        # Messages of one kind open alike, apart from what they quote.
        cause = " ".join(_QUOTED.sub("", message).split()[:3])
        messages.setdefault(cause, message)
        groups[cause][mark.column, mark.typed].append(student)
    unreadable = []
    for cause, group in groups.items():
        typed = [Typed(*answer, tuple(students)) for answer, students in group.items()]
        typed.sort(key=lambda answer: (-len(answer.students), answer.column))
        unreadable.append(Unreadable(messages[cause], sum(map(len, group.values())), tuple(typed)))
    return sorted(unreadable, key=lambda group: -group.count)


def settled_totals(tallies: Iterable[PartTally], students: int) -> Floats:
    """Each student's sum over the parts in which nobody waits for a marker."""
    totals = np.zeros(students)
    for tally in tallies:
        if tally.is_settled:
            totals[tally.rows] += tally.scores
    return totals
