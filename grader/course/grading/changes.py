"""Whose marks moved between two gradings, and why."""

from dataclasses import dataclass

from grader.course.marks import PartMark, Status, StudentMarks, show_marks

_QUOTED = 40


@dataclass(frozen=True, slots=True)
class Change:
    student: str
    before: str
    after: str
    reasons: tuple[str, ...]

    def __str__(self) -> str:
        return "\n    ".join((f"{self.student}: {self.before} -> {self.after}", *self.reasons))


def total(marks: StudentMarks) -> str:
    if marks.score is None:
        return marks.status.value
    return f"{show_marks(marks.score)}/{show_marks(marks.max)}"


def find_change(before: StudentMarks, after: StudentMarks) -> Change | None:
    """Two parts that move opposite ways are a change, though the total stays."""
    if before.score is None and after.score is None:
        return None
    old = {part.column: part for part in before.parts}
    new = {part.column: part for part in after.parts}
    reasons = [
        _part_change(old[name], part)
        for name, part in new.items()
        if name in old and (old[name].score, old[name].points) != (part.score, part.points)
    ]
    if old and new:
        reasons += [f"{name} no longer counts" for name in old if name not in new]
        reasons += [f"{name} now counts" for name in new if name not in old]
    if not reasons and total(before) == total(after):
        return None
    if before.status != after.status:
        # That work came or went is the reason for every part that moved with it.
        came_or_went = bool(before.submission) != bool(after.submission)
        reasons = [f"was {before.status}, now {after.status}", *([] if came_or_went else reasons)]
    if before.penalty != after.penalty:
        reasons.append(f"late penalty: {before.penalty * 100:g}% -> {after.penalty * 100:g}%")
    if after.status is not Status.HELD:
        reasons += [note for note in after.notes if note not in before.notes]
    reasons += [f"no longer: {note}" for note in before.notes if not reasons]
    return Change(after.student, total(before), total(after), tuple(reasons))


def _part_change(old: PartMark, new: PartMark) -> str:
    return f"{new.column}: {show_marks(old.score)} -> {show_marks(new.score)}, {_why(old, new)}"


def _why(old: PartMark, new: PartMark) -> str:
    if old.note != new.note:
        return new.note or f"no longer: {old.note}"
    if old.typed != new.typed:
        return f"the answer was {_quoted(old.typed)} and is now {_quoted(new.typed)}"
    if old.key != new.key:
        return f"the key was {_quoted(old.key)} and is now {_quoted(new.key)}"
    if old.points != new.points:
        return (
            f"the part was worth {show_marks(old.points)} and is now worth {show_marks(new.points)}"
        )
    if old.outcome != new.outcome:
        return f"{_quoted(new.typed)} was marked {old.outcome} and is now {new.outcome}"
    return f"the part marks for {_quoted(new.typed)} have changed"


def _quoted(text: str) -> str:
    return f"'{text if len(text) <= _QUOTED else text[: _QUOTED - 3] + '...'}'" if text else "blank"
