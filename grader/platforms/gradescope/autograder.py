"""Mark one Gradescope submission. `run_autograder` runs this module in /autograder.

A fault in the course is left to stop the run: Gradescope then shows an error, and not a zero.
"""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from grader.course.config.roster import Student, fold
from grader.course.config.settings import Course, ProblemSet, load_course
from grader.course.grading.student import mark_student
from grader.course.issue.issued import open_issued
from grader.course.issue.stored import is_issued
from grader.course.marks import PartMark, Status, StudentMarks
from grader.course.submissions.folders import IncomingFile, Match, walk_files, within_limit
from grader.course.submissions.intake import submission_of
from grader.course.submissions.record import Dossier, Record
from grader.document.results import Outcome
from grader.errors import GraderError
from grader.files import read_text, write_file
from grader.handout.answers import ANSWERS_FILE

_NOT_READ = (Status.MISSING, Status.UNREADABLE)
_HELD = (
    f"This is not one {ANSWERS_FILE} for your own sheet of this set. Upload the one that came with "
    "your latest sheet, filled in, and nothing else."
)


@dataclass(frozen=True, slots=True)
class Upload:
    emails: tuple[str, ...]
    received: datetime
    earlier: tuple[tuple[datetime, float], ...]  # the times and scores of those before it


def run(root: Path) -> None:
    course = load_course(root / "source" / "course")
    upload = _read_upload(root / "submission_metadata.json")
    results = _results(course, upload, root / "submission")
    # Left to its default, Gradescope would render what a student typed as HTML.
    formats = dict.fromkeys(("output_format", "test_output_format", "test_name_format"), "text")
    write_file(root / "results" / "results.json", json.dumps({**results, **formats}, indent=2))


def _read_upload(path: Path) -> Upload:
    metadata = json.loads(read_text(path))
    earlier = sorted(
        (datetime.fromisoformat(entry["submission_time"]), float(entry["score"]))
        for entry in metadata.get("previous_submissions") or ()
        if entry.get("score") is not None and not entry.get("autograder_error")
    )
    emails = tuple(user.get("email") or "" for user in metadata.get("users") or ())
    return Upload(emails, datetime.fromisoformat(metadata["created_at"]), tuple(earlier))


def _results(course: Course, upload: Upload, folder: Path) -> dict[str, object]:
    [problem_set] = course.sets.values()
    if len(upload.emails) != 1:
        return _not_marked("Each student has data of their own, so submit on your own.")
    email = fold(upload.emails[0])
    student = next((s for s in course.roster if s.email and fold(s.email) == email), None)
    if student is None or not is_issued(problem_set, student):
        return _not_marked(
            f"No sheet is on record for {email}. Tell your instructor, who can put this address "
            "in the roster and have this submission marked again."
        )
    issued = open_issued(course, problem_set, [student])
    marks = mark_student(
        issued, student, _dossier(course, problem_set, student, upload, folder)
    ).marks
    earlier = _earlier_scores(problem_set, student, upload, marks)
    if marks.status is Status.NOT_MARKED:
        raise GraderError(marks.notes[0])
    if marks.status is Status.HELD:
        return _not_marked(_HELD, earlier)
    return {
        "score": max([_automatic_score(marks), *earlier]),
        "output": "\n".join(_receipt(marks, bool(earlier))),
        "tests": [_test(part) for part in marks.parts],
    }


def _automatic_score(marks: StudentMarks) -> float:
    """Gradescope adds what its own markers give for the written parts."""
    if marks.status is not Status.AWAITING:
        return marks.score or 0
    return sum(part.score * (1 if part.free else 1 - marks.penalty) for part in marks.parts)


def _dossier(
    course: Course, problem_set: ProblemSet, student: Student, upload: Upload, folder: Path
) -> Dossier:
    match = Match(student.key)
    files = within_limit(
        [IncomingFile(path, str(name), match) for name, path in walk_files(folder)]
    )
    texts = [file for file in files if file.source.lower().endswith(".txt")]
    uploads = [
        replace(submission_of(file, upload.received), received=upload.received)
        for file in texts or files
    ]
    # An instructor tries the autograder out with a key, and decides when to publish its marks.
    uploads = [replace(each, content=replace(each.content, is_key=False)) for each in uploads]
    return replace(Record(problem_set, course.roster, uploads).dossier(student), complete=True)


def _not_marked(reason: str, earlier: Sequence[float] = ()) -> dict[str, object]:
    stands = " Your earlier score stands." if earlier else ""
    output = f"NOT MARKED. {reason}{stands}"
    return {"score": max(earlier, default=0), "output": output, "tests": []}


def _earlier_scores(
    problem_set: ProblemSet, student: Student, upload: Upload, marks: StudentMarks
) -> list[float]:
    """Gradescope keeps the latest score, but a late, blank or unreadable upload must do no harm."""

    def penalty(received: datetime) -> float | None:
        return problem_set.deadlines.penalty(student, received)

    if marks.status is Status.EXCUSED or problem_set.adjustments.override(student):
        return []
    last = {penalty(time): score for time, score in upload.earlier if time < upload.received}
    if any(part.typed for part in marks.parts):
        last.pop(penalty(upload.received), None)
    return list(last.values())


def _receipt(marks: StudentMarks, has_rival: bool) -> Iterator[str]:
    """What is shown at once. It never says what is right, or resubmitting would find the key."""
    yield from marks.notes
    if has_rival:
        yield "If your earlier submission scored more, that score stands."
    if marks.status in _NOT_READ:
        yield f"Upload the {ANSWERS_FILE} that came with your sheet, filled in."
        return
    yield "This is how your answers were read. Marks appear when they are published."
    for part in marks.parts:
        if part.outcome is Outcome.INVALID:
            yield f"{part.column}: CANNOT BE READ. {part.message}"
        elif part.outcome is Outcome.AWAITING:
            yield f"{part.column}: received. A person will mark it."
        else:
            yield f"{part.column}: {part.read_as or part.typed or '(blank)'}"


def _test(part: PartMark) -> dict[str, object]:
    reading = f"Read as: {part.read_as}" if part.read_as else ""
    lines: tuple[str, ...] = (f"Typed: {part.typed or '(blank)'}", reading, part.message, part.note)
    status = "passed" if part.score >= part.points else "failed"
    verdict = {"score": part.score, "max_score": part.points, "status": status}
    if part.outcome is Outcome.AWAITING:
        verdict, lines = {}, (*lines, "A person marks this part, in Gradescope.")
    return {
        "name": part.column,
        **verdict,
        "output": "\n".join(filter(None, lines)),
        "output_format": "text",
        # Gradescope's due date knows nothing of the extensions in course.yaml.
        "visibility": "after_published",
    }


if __name__ == "__main__":
    run(Path())
