"""An answer given to the server, and the entries that it becomes in the course's record."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from grader.course.submissions.entries import (
    Content,
    Disclosure,
    RecordEntry,
    Submission,
    short_digest,
)

SOURCE = "answers given to the server"


@dataclass(frozen=True, slots=True)
class ServedAnswer:
    set_name: str  # as its records are stored
    student: str  # Student.key
    exercise: str
    number: int  # among the student's answers to the exercise
    part: str
    text: str  # an answer file that holds only this answer
    time: datetime
    told: bool  # the student was given its verdict

    @property
    def id(self) -> str:
        return short_digest(self.student, self.exercise, self.number, self.time.timestamp())

    def submission(self) -> Submission:
        content = Content.of(self.text)
        return Submission(
            self.id, self.student, content, SOURCE, self.time, self.time, partial=True
        )

    def entries(self) -> Iterator[RecordEntry]:
        yield self.submission()
        if self.told:
            yield Disclosure(self.student, self.time, self.id, verdicts=True)


def typed_digest(typed: str) -> str:
    """Identifies an answer's text, to tell a saved copy that has since been superseded."""
    return short_digest(typed.split())
