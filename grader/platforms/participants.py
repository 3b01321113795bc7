"""Which student Canvas or Moodle means, by the name that it gives to a file."""

import re
from functools import cached_property
from pathlib import PurePosixPath

from grader.course.config.names import Index, Names, name_words
from grader.course.config.roster import MOODLE_PARTICIPANT, Student
from grader.course.submissions.folders import Match

MOODLE_SENDER = "Moodle "

_MOODLE = re.compile(r"(.*?)_(\d+)_assignsubmission_(?:file|onlinetext)(?:_.*)?")
# It matches wherever the user's number could start, since a name may hold digits and underscores.
_CANVAS = re.compile(r"(?<!_LATE)(?=(_LATE)?_(\d+)_(?:\d+_.|(?:text|link)\.html$))")
_CANVAS_ANONYMOUS = re.compile(
    r"(LATE_)?anon_(LATE_)?(?P<code>\w{5})_(LATE_)?(?P<file>\d+_.+|text\.html)"
)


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

    def identify(self, path: PurePosixPath) -> Match | None:
        """None if the name is in neither platform's form."""
        for part in path.parts:
            if self.roster.find(part):
                return None
            if moodle := _MOODLE.fullmatch(part):
                return self._in_moodle(moodle[1], moodle[2])
        if anonymous := _CANVAS_ANONYMOUS.fullmatch(path.name):
            late = "LATE_" in path.name[: anonymous.start("file")]
            return Match(candidates=None, late=late, sender=f"Canvas {anonymous['code']}")
        if splits := list(_CANVAS.finditer(path.name)):
            possible = self._in_canvas(splits)
            late = any(possible.values()) if possible else bool(splits[0][1])
            return Match.among(possible, late, f"Canvas {splits[0][2]}")
        return None

    def _in_moodle(self, name: str, number: str) -> Match:
        # The number differs from one assignment to the next, so the roster's may be another's.
        numbered, named = self._by_moodle_id.get(number, set()), self.named(name)
        sender = moodle_sender(number)
        if not MOODLE_PARTICIPANT.match(name):
            return Match.among(numbered & named or named, sender=sender)
        return Match.among(numbered, sender=sender) if numbered else Match("", None, sender=sender)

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


def moodle_sender(number: str) -> str:
    return f"{MOODLE_SENDER}{number}"


def _could_be(student: Student, name: str) -> bool:
    """Whether an id that equals Canvas's number is more than chance."""
    squashed = "".join(name_words(name))
    words = name_words(student.name)
    return not words or squashed.startswith((words[0], words[-1]))
