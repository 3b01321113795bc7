"""The marks that students have been sent. They are committed, and outlast the results."""

import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from grader.course.config.times import now
from grader.course.grading.gate import Clearance
from grader.course.marks import StudentMarks, open_marks, write_marks
from grader.course.submissions.entries import Disclosure
from grader.course.submissions.journal import add_entries
from grader.errors import GraderError
from grader.files import write_file


@contextmanager
def returning(clearance: Clearance, student_ids: Collection[str]) -> Iterator[set[str]]:
    """Record these marks as sent, and afterwards keep only the ids put in the yielded set.

    So a run that is killed while sending leaves too many marks protected, and never too few.
    """
    problem_set = clearance.record.problem_set
    delivered: set[str] = set()
    with TemporaryDirectory(prefix="grader-") as scratch:
        before = Path(scratch, problem_set.returned.name)
        if problem_set.returned.exists():
            shutil.copyfile(problem_set.returned, before)
        _record(clearance, student_ids, before)
        _count_attempts(clearance, student_ids)
        try:
            yield delivered
        except GraderError:
            _record(clearance, delivered, before)
            raise
        _record(clearance, delivered, before)


def _count_attempts(clearance: Clearance, student_ids: Collection[str]) -> None:
    record, ids = clearance.record, set(student_ids)
    if record.problem_set.attempts:
        told = {version.file.id for version in record.versions if version.told}
        disclosures = [
            Disclosure(student.key, now(), row.version, verdicts=True)
            for student, row in clearance.rows()
            if student.id in ids and row.version and row.version not in told
        ]
        add_entries(record.problem_set, disclosures)


def _record(clearance: Clearance, student_ids: Collection[str], before: Path) -> None:
    marks, roster = clearance.marks, clearance.record.roster
    path, earlier = clearance.record.problem_set.returned, open_marks(before, roster)
    sent = set(map(roster.key_of, student_ids))
    solutions_sent = now().isoformat() if marks.solutions else ""

    def latest() -> Iterator[StudentMarks]:
        for student, new in clearance.rows():
            old = earlier.get(student.id) if earlier else None
            if student.key in sent:
                first = (old and old.solutions_sent) or solutions_sent
                yield replace(new, sent=now().isoformat(), solutions_sent=first)
            elif old:
                yield old
        yield from (
            old for old in (earlier.latest() if earlier else ()) if not roster.find(old.student)
        )

    if sent or earlier:
        # Two clones' lines are both kept, and the reader takes the later.
        write_file(path.with_name(".gitattributes"), "*.jsonl merge=union\n")
        write_marks(path, marks.heading, latest())
    else:
        path.unlink(missing_ok=True)
