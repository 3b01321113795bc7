"""Why a student is held: each reason, with the command that settles it."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from grader.course.config.roster import Student
from grader.course.config.settings import COURSE_FILE, ProblemSet
from grader.course.config.times import show_time
from grader.course.marks import show_marks
from grader.course.submissions.entries import Submission
from grader.errors import command


@dataclass(frozen=True, slots=True)
class Doubts:
    problem_set: ProblemSet
    student: Student

    def no_time(self, file: Submission) -> str:
        """It names a batch and no student, so that all who share it are told of in one line."""
        if file.late:
            settle = self._settle(self.student.id, "--received", "TIME")
            return f"Canvas marks {file.source} LATE, and not by how much. Give its time: {settle}."
        settle = self._settle(file.batch or file.id, "--received", "due")
        return (
            f"Their work was first seen after the deadline, at {_minute(file.seen)}, and nothing "
            f"says when it came. If on time, run {settle}; otherwise give the time that it came."
        )

    def no_order(self, file: Submission) -> str:
        return (
            f"{file.source} and an answer given to the server differ, and nothing says which came "
            f"last. If the file did, run {self._settle(file.id, '--received', 'seen')}; otherwise "
            "give the time that it came."
        )

    def is_key(self, file: Submission) -> str:
        return f"{file.source} is a key from `grader key`. {self._accept_or_withdraw(file)}"

    def other_set(self, file: Submission) -> str:
        cause = f"{file.source} answers another set's sheet, and they sent nothing else."
        return f"{cause} {self._accept_or_withdraw(file)}"

    def other_sheet(self, file: Submission, owner: str) -> str:
        cause = f"{file.source} says that it answers the sheet of {owner}."
        return f"{cause} {self._accept_or_withdraw(file)}"

    def unknown_sheet(self, file: Submission) -> str:
        return (
            f"{file.source} answers a sheet that issued/ does not hold. Run `git pull` if another "
            f"clone issued it, or restore issued/. If its '# Sheet' line is merely mistyped, run "
            f"{self._settle(self.student.id, '--accept', file.id)}."
        )

    def rival(self, file: Submission, other: Submission) -> str:
        return (
            f"{other.source} and {file.source} came together and hold different answers. Take one "
            f"out with {self._withdraw(other)} or {self._withdraw(file)}."
        )

    def which_sheet(self, file: Submission, cause: str, scores: Sequence[float], best: int) -> str:
        each = (f"{show_marks(score)} on sheet {n}" for n, score in enumerate(scores, 1))
        accept = self._settle(self.student.id, "--accept", file.id, "--sheet", str(best))
        return f"{file.source} {cause}. It scores {', '.join(each)}. To settle it, run {accept}."

    def unmarkable(self, cause: str) -> str:
        return (
            f"They answered an exercise that has since been replaced, and it cannot be marked. "
            f"{cause} Or set their total under 'overrides' in {COURSE_FILE}."
        )

    def after_solutions(self, file: Submission) -> str:
        cause = f"{file.source} came after they were sent the solutions, and scores more."
        return f"{cause} {self._accept_or_withdraw(file)}"

    def disputed(self, file: Submission) -> str:
        if not (sender := file.student):
            return f"{file.source} may be theirs, or another's. {self._accept_or_withdraw(file)}"
        return (
            f"{sender} handed in {file.source}, which says that it answers their sheet. If it is "
            f"{sender}'s work, run {self._settle(sender, '--accept', file.id)}; to take it out, "
            f"{self._withdraw(file)}."
        )

    def unreachable(self, problem: str) -> str:
        return (
            f"Their work may not all be collected. {problem} Run "
            f"{command('collect', self.problem_set.name)} again, or, to mark only what is in, "
            f"{self._settle(self.student.id, '--complete')}."
        )

    def joined_late(self, joined: datetime) -> str:
        has_due = self.problem_set.deadlines.due
        wait = f"Give them an extension in {COURSE_FILE}" if has_due else "Wait for their work"
        return (
            f"Their sheet went out at {_minute(joined)}, after the set was "
            f"{'due' if has_due else 'returned'}. {wait}, or excuse them, or, to mark them like "
            f"the rest, run {self._settle(self.student.id, '--complete')}."
        )

    def never_asked(self, exercise: str) -> str:
        return (
            f"'{exercise}' was added after their sheet was made, and may not have reached them. "
            f"Run {command('publish', self.problem_set.name)} and allow time for it, or take it "
            f"out of the set. If they had it, run {self._settle(self.student.id, '--complete')}."
        )

    def never_sent(self) -> str:
        return (
            f"The sheets were published, but not to them. Run "
            f"{command('publish', self.problem_set.name)}, or, if they had theirs another way, "
            f"{self._settle(self.student.id, '--complete')}."
        )

    def _accept_or_withdraw(self, file: Submission) -> str:
        accept = self._settle(self.student.id, "--accept", file.id)
        return f"To mark it as their work, run {accept}; to take it out, {self._withdraw(file)}."

    def _settle(self, *arguments: str) -> str:
        return command("settle", self.problem_set.name, *arguments)

    def _withdraw(self, file: Submission) -> str:
        return command("withdraw", self.problem_set.name, file.id)


def _minute(time: datetime) -> str:
    return show_time(time.replace(second=0, microsecond=0))
