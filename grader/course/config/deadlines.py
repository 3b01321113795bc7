"""When a set opens and is due, what lateness costs, and when solutions may be shown."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from itertools import pairwise

from grader.course.config.roster import Roster, Student, fold
from grader.course.config.times import Delay, parse_delay, parse_time
from grader.errors import GraderError, Place, did_you_mean
from grader.files import is_true
from grader.yamlfile import Document

# Leaves room to add a delay to an extension that is meant never to end.
_END_OF_TIME = datetime(9000, 1, 1, tzinfo=UTC)


@dataclass(frozen=True, slots=True, order=True)
class LateStep:
    within: Delay
    penalty: float  # the share of the score that is lost


@dataclass(frozen=True, slots=True)
class Schedule:
    opens: datetime | None
    due: datetime | None


@dataclass(frozen=True, slots=True)
class Deadlines:
    opens: datetime | None
    due: datetime | None
    sections: Mapping[str, Schedule]  # by folded name
    extensions: Mapping[str, datetime]  # by Student.key
    late: tuple[LateStep, ...]  # shortest first; later work earns nothing
    solutions: bool  # whether they go out at all

    def due_for(self, student: Student) -> datetime | None:
        due, extension = self.schedule(student).due, self.extensions.get(student.key)
        # If the whole class is later given longer, an extension must not cut that short.
        return max(due, extension) if due and extension else due

    def schedule(self, student: Student) -> Schedule:
        """That of the student's section; of several sections, the one that is due last."""
        own = [self.sections[name] for name in student.sections if name in self.sections]
        default = Schedule(self.opens, self.due)
        return max(own, key=lambda schedule: schedule.due or _END_OF_TIME, default=default)

    def yet_to_open(self, student: Student, now: datetime) -> datetime | None:
        """When the set opens for this student, if it has not."""
        opens = self.schedule(student).opens
        return opens if opens and now < opens else None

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
        dues = (self.due, *(each.due for each in self.sections.values()), *self.extensions.values())
        return max(map(self._last_chance, filter(None, dues)), default=None)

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

    def schedule(given: Mapping[str, str], default: Schedule, *keys: str) -> Schedule:
        times = {k: parse_time(given[k], place(*keys, k)) for k in ("opens", "due") if k in given}
        found = replace(default, **times)
        if found.opens and found.due and found.due <= found.opens:
            raise GraderError("This is due before it opens.", "Check the two times.", place(*keys))
        return found

    whole = schedule(fields, Schedule(None, None))
    due, sections = whole.due, {}
    known = (
        {name for student in roster for name in student.sections} if "sections" in fields else ()
    )
    for name, given in fields.get("sections", {}).items():
        if fold(name) not in known:
            listed = f"Its sections are: {', '.join(sorted(known))}."
            fix = did_you_mean(name, known, listed if known else "Give it a 'section' column.")
            cause = f"Nobody on the roster is in a section '{name}'."
            raise GraderError(cause, fix, place("sections", name))
        times = {"due": given} if isinstance(given, str) else given
        sections[fold(name)] = schedule(times, whole, "sections", name)
        if "due" in times and due is None:
            fix = "Add 'due' to the set, for the students of every other section."
            raise GraderError("A section's due date needs the set's.", fix, place("sections", name))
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
        LateStep(
            parse_delay(within, place("late", within)), read_share(cost, place("late", within))
        )
        for within, cost in fields.get("late", {}).items()
    )
    if any(a.within.length == b.within.length or a.penalty > b.penalty for a, b in pairwise(late)):
        cause = "Each step of 'late' must be longer than the last, and cost no less."
        raise GraderError(cause, "Give the share that is lost, not the share kept.", place("late"))
    # With no due date nothing says that everyone has finished, so the instructor must.
    wanted = is_true(fields.get("solutions", "true" if due else "false"))
    return Deadlines(whole.opens, due, sections, extensions, tuple(late), wanted)


def read_share(text: str, place: Place) -> float:
    written = re.fullmatch(r"(\d+(?:\.\d+)?) *%", text)
    if not written or float(written[1]) > 100:
        fix = "Write the share of the score that is lost, from 0% to 100%."
        raise GraderError(f"'{text}' is not a penalty.", fix, place)
    return float(written[1]) / 100
