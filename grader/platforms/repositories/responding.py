"""Replies to students' pushes. Each is recorded before it is sent, as it may be an attempt."""

from collections.abc import Callable
from dataclasses import replace
from datetime import timedelta
from functools import partial

from grader.course.config.roster import Student
from grader.course.config.settings import Course, ProblemSet
from grader.course.config.times import now
from grader.course.grading.reply import Responder
from grader.course.issue.issued import IssuedSet, open_issued
from grader.course.issue.stored import read_student_record
from grader.course.submissions.entries import Disclosure
from grader.course.submissions.journal import add_entries
from grader.course.submissions.record import Record, open_record
from grader.platforms.outcomes import DELIVERED, StudentOutcome
from grader.platforms.parcels import Parcel
from grader.platforms.repositories.sending import push_feedback
from grader.platforms.repositories.submitting import REPLY_FILE


def takes_answers(problem_set: ProblemSet) -> bool:
    """Whether a push may still be waiting for its reply."""
    if closes := problem_set.deadlines.closes:
        return now() - timedelta(days=1) < closes
    return bool(problem_set.attempts) or not problem_set.returned.exists()


def record_replies(course: Course, problem_set: ProblemSet) -> None:
    with problem_set.locked():
        record, issued = open_record(course, problem_set), open_issued(course, problem_set)
        new = []
        for student in course.roster:
            pushed = [
                v.file.id for v in record.dossier(student).versions if v.is_work and v.file.commit
            ]
            # A student who has not had one reply is not charged for the next.
            if not pushed or _undelivered(record, student):
                continue
            earlier = record.disclosures.get(pushed[-1], ())
            if any(each.verdicts or not problem_set.attempts for each in earlier):
                continue
            responder = _responder(issued, record, student)
            verdicts = bool(responder and responder.earns_verdicts(pushed[-1]))
            if responder and (verdicts or not earlier):
                new.append(Disclosure(student.key, now(), pushed[-1], verdicts, delivered=False))
        add_entries(problem_set, new)


def send_replies(
    course: Course, problem_set: ProblemSet, notify: Callable[[str], None]
) -> list[StudentOutcome]:
    with problem_set.locked():
        record, issued = open_record(course, problem_set), open_issued(course, problem_set)
        waiting, parcels = {}, {}
        for student in course.roster:
            owed = _undelivered(record, student)
            if owed and (responder := _responder(issued, record, student)):
                waiting[student.id] = owed
                text = responder.text(owed.file)
                parcels[student] = Parcel({REPLY_FILE: partial(text.encode, errors="replace")})
        outcomes = list(push_feedback(course, problem_set, parcels, notify)) if parcels else []
        arrived = (waiting[each.student] for each in outcomes if each.state in DELIVERED)
        add_entries(problem_set, [replace(each, time=now(), delivered=True) for each in arrived])
    return outcomes


def _undelivered(record: Record, student: Student) -> Disclosure | None:
    files = (
        version.file.id for version in record.dossier(student).versions if not version.withdrawn
    )
    latest = (record.disclosures[file][-1] for file in files if file in record.disclosures)
    return next((each for each in latest if not each.delivered), None)


def _responder(issued: IssuedSet, record: Record, student: Student) -> Responder | None:
    sheets = read_student_record(issued.problem_set, student)
    return Responder(issued, student, sheets, record.dossier(student)) if sheets else None
