"""When a set is due, what lateness costs, and when solutions may be shown."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import pairwise

from grader.course.config.roster import Roster, Student
from grader.course.config.times import Delay, parse_delay, parse_time
from grader.errors import GraderError, Place
from grader.yamlfile import Document

# Leaves room to add a delay to an extension that is meant never to end.
_END_OF_TIME = datetime(9000, 1, 1, tzinfo=UTC)


@dataclass(frozen=True, slots=True, order=True)
class LateStep:
    within: Delay
    penalty: float  # the share of the score that is lost


@dataclass(frozen=True, slots=True)
class Deadlines:
    due: datetime | None
    extensions: Mapping[str, datetime]  # by Student.key
    late: tuple[LateStep, ...]  # shortest first; later work earns nothing
    solutions: bool  # whether they go out at all

    def due_for(self, student: Student) -> datetime | None:
        extension = self.extensions.get(student.key)
        # If the whole class is later given longer, an extension must not cut that short.
        return max(self.due, extension) if self.due and extension else self.due

    def penalty(self, student: Student, received: datetime) -> float | None:
        """The share of the score lost, or None if the work was on time."""
        due, received = self.due_for(student), received.astimezone(UTC)
        if due is None or received <= due:
            return None
        return next((step.penalty for step in self.late if received <= step.within.after(due)), 1.0)

    def closes_for(self, student: Student) -> datetime | None:
        """The last moment at which this student's work can earn marks."""
        due = self.due_for(student)
        return due and self._last_chance(due)

    @property
    def closes(self) -> datetime | None:
        """The last moment at which anyone's work can earn marks."""
        return self.due and max(map(self._last_chance, (self.due, *self.extensions.values())))

    def _last_chance(self, due: datetime) -> datetime:
        due = min(due, _END_OF_TIME)
        ends = (step.within.after(due) for step in self.late if step.penalty < 1)
        return max(ends, default=due).astimezone(due.tzinfo)

    def solutions_released(self, now: datetime) -> bool:
        return self.solutions and (self.closes is None or now > self.closes)


def read_deadlines(document: Document, set_name: str, roster: Roster) -> Deadlines:
    fields = document.data["sets"][set_name]

    def place(*keys: str) -> Place:
        return document.place("sets", set_name, *keys)

    due = parse_time(fields["due"], place("due")) if "due" in fields else None
    for key in ("late", "extensions"):
        if fields.get(key) and due is None:
            raise GraderError(f"'{key}' needs a due date.", "Add 'due' to the set.", place(key))
    extensions: dict[str, datetime] = {}
    for student, text in fields.get("extensions", {}).items():
        if roster.key_of(student) in extensions:
            cause = f"'{student}' has two extensions, as letter case does not count in an id."
            raise GraderError(cause, "Keep one.", place("extensions", student))
        extensions[roster.key_of(student)] = parse_time(text, place("extensions", student))
    late = sorted(
        LateStep(parse_delay(within, place("late", within)), _share(cost, place("late", within)))
        for within, cost in fields.get("late", {}).items()
    )
    if any(a.within.length == b.within.length or a.penalty > b.penalty for a, b in pairwise(late)):
        cause = "Each step of 'late' must be longer than the last, and cost no less."
        raise GraderError(cause, "Give the share that is lost, not the share kept.", place("late"))
    # With no due date nothing says that everyone has finished, so the instructor must.
    wanted = fields.get("solutions", "true" if due else "false").lower() in ("true", "yes")
    return Deadlines(due, extensions, tuple(late), wanted)


def _share(text: str, place: Place) -> float:
    written = re.fullmatch(r"(\d+(?:\.\d+)?) *%", text)
    if not written or float(written[1]) > 100:
        fix = "Write the share of the score that is lost, from 0% to 100%."
        raise GraderError(f"'{text}' is not a penalty.", fix, place)
    return float(written[1]) / 100
