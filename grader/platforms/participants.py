"""Which student Canvas or Moodle means, by the name that it gives to a file."""

import re
from functools import cached_property
from pathlib import PurePosixPath

from grader.course.names import Index, Names, name_words, why_not_one
from grader.course.roster import MOODLE_PARTICIPANT, Student

_MOODLE = re.compile(r"(.*?)_(\d+)_assignsubmission_(?:file|onlinetext)(?:_.*)?")
# It matches wherever the user's number could start, since a name may hold digits and underscores.
_CANVAS = re.compile(r"(?<!_LATE)(?=(_LATE)?_(\d+)_(?:\d+_.|(?:text|link)\.html$))")
_CANVAS_ANONYMOUS = re.compile(r"(LATE_)?anon_(LATE_)?\w{5}_(LATE_)?(\d+_.+|text\.html)")


class Participants(Names):
    @cached_property
    def _by_canvas_id(self) -> Index:
        return self.index(lambda student: [student.canvas_id or student.id])

    @cached_property
    def _by_moodle_id(self) -> Index:
        return self.index(lambda student: [student.moodle_id])

    def in_worksheet(self, row: Student) -> set[Student]:
        """A name is enough only where no email address says that it is someone else."""
        if student := self.roster.find(row.id):
            return {student}
        unopposed = {other for other in self.named(row.name) if not (other.email and row.email)}
        return self.with_account(row.email) or unopposed

    def identify(self, path: PurePosixPath) -> tuple[Student, bool] | str | None:
        """The student and whether the file was late; or why it is nobody's; or None if the
        name is in neither platform's form."""
        for part in path.parts:
            if self.roster.find(part):
                return None
            if moodle := _MOODLE.fullmatch(part):
                return _only(dict.fromkeys(self._in_moodle(moodle[1], moodle[2]), False))
        if _CANVAS_ANONYMOUS.fullmatch(path.name):
            return "is anonymous. Download the submissions with anonymous grading turned off."
        if splits := list(_CANVAS.finditer(path.name)):
            return _only(self._in_canvas(splits))
        return None

    def _in_moodle(self, name: str, number: str) -> set[Student]:
        # The number differs from one assignment to the next, so the roster's may be another's.
        numbered, named = self._by_moodle_id.get(number, set()), self.named(name)
        return numbered if MOODLE_PARTICIPANT.match(name) else (numbered & named or named)

    def _in_canvas(self, splits: list[re.Match[str]]) -> dict[Student, bool]:
        """Each student whose file it could be, and whether it would then be late."""
        possible: dict[Student, bool] = {}
        for split in splits:
            name, late = split.string[: split.start()], bool(split[1])
            numbered, named = self._by_canvas_id.get(split[2], set()), self.named(name)
            if called := self.roster.find(name):
                named = named | {called}
            if agreed := numbered & named:
                return dict.fromkeys(agreed, late)
            possible |= {student: late for student in named if not student.canvas_id}
            # Later numbers may be from the name that the student gave the file.
            if split is splits[0]:
                possible |= {s: late for s in numbered if s.canvas_id or _could_be(s, name)}
        return possible


def _only(students: dict[Student, bool]) -> tuple[Student, bool] | str:
    if len(students) == 1:
        return next(iter(students.items()))
    return f"{why_not_one(students)}. Rename it to the student's id."


def _could_be(student: Student, name: str) -> bool:
    """Whether an id that equals Canvas's number is more than chance."""
    squashed = "".join(name_words(name))
    words = name_words(student.name)
    return not words or squashed.startswith((words[0], words[-1]))
