"""The folder `results/SET`: checking new marks against the old, and putting them in place."""

import hashlib
import shutil
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path

from grader.course.config.settings import FEEDBACK_FOLDER, Course, ProblemSet
from grader.course.config.specs import spec_paths
from grader.course.grading.changes import Change, find_change, total
from grader.course.marks import (
    GRADES_FILE,
    HANDED_IN,
    MARKS_FILE,
    PENDING,
    MarksFile,
    Status,
    StudentMarks,
    open_marks,
    show_marks,
    write_marks,
)
from grader.course.submissions.journal import add_journal
from grader.document.results import Outcome
from grader.errors import GraderError, Place
from grader.files import read_text, replacing, write_error, write_file
from grader.spreadsheet import csv_text

ENTRIES_FILE = "entries.jsonl"  # in a draft or a shard: what its run adds to the record
CHANGES_FILE = "changes.txt"
UNFINISHED_FILE = ".unfinished"
CHANGES_KEPT = 200

_UNREMARKABLE = (Status.MISSING, Status.EXCUSED, Status.AWAITING)


@dataclass(slots=True)
class Results:
    """What an instructor needs to know of a grading."""

    folder: Path
    grades: Path
    solutions: bool
    rehearsal: bool
    students: dict[Status, list[str]] = field(default_factory=lambda: {s: [] for s in Status})
    outcomes: Counter[Outcome] = field(default_factory=Counter)
    scores: list[float] = field(default_factory=list)  # of those who handed in
    out_of: float = 0
    notices: list[str] = field(default_factory=list)  # late work, and files or lines not read
    holds: dict[str, list[str]] = field(default_factory=dict)  # the students held for each reason
    changed: int = 0
    rehearsed: int = 0
    changes: list[Change] = field(default_factory=list)  # the first few; the file has them all

    def add(self, marks: StudentMarks) -> None:
        self.students[marks.status].append(marks.student)
        self.outcomes.update(part.outcome for part in marks.parts)
        if marks.status in HANDED_IN and marks.score is not None:
            self.scores.append(marks.score)
        self.out_of = marks.max
        self.rehearsed += marks.rehearsal
        if marks.status is Status.HELD:
            self.holds.setdefault(marks.notes[0], []).append(marks.student)
        elif marks.notes and marks.status not in _UNREMARKABLE and not marks.is_by_hand:
            more = f" (and {len(marks.notes) - 1} more)" if marks.notes[1:] else ""
            self.notices.append(f"{marks.student}: {marks.notes[0]}{more}")

    @property
    def mean(self) -> float | None:
        return round(sum(self.scores) / len(self.scores), 2) if self.scores else None


def basis(course: Course, problem_set: ProblemSet) -> str:
    """A digest of what the instructor decides, to tell marks that an edit has outdated."""
    specs = [(name, read_text(path)) for name, path in spec_paths(problem_set).items()]
    students = [(student.id, student.section) for student in course.roster]
    rules = problem_set.deadlines, problem_set.adjustments, problem_set.pools, problem_set.attempts
    decided = repr((specs, students, *rules)) + "paper" * problem_set.paper
    return hashlib.sha256(decided.encode()).hexdigest()


def keep_shard(problem_set: ProblemSet, draft: Path, folder: Path) -> Results:
    """Set a shard aside for the merge. Its grades never take the place of a whole class's."""
    marks = MarksFile(draft / MARKS_FILE)
    whole = (problem_set.results / MARKS_FILE).exists()
    grades = (folder if whole else problem_set.results) / GRADES_FILE
    results = Results(folder, grades, marks.solutions, marks.heading.rehearsal)
    _write_grades(draft / GRADES_FILE if whole else grades, marks, results)
    _add_to_record(problem_set, [draft])
    remove_folder(folder)
    folder.parent.mkdir(exist_ok=True)
    _move(draft, folder)
    return results


def install_results(
    course: Course, problem_set: ProblemSet, folders: Sequence[Path], allow_lower: bool
) -> Results:
    """Make the marks and pages in these folders the set's results.

    All that can fail or be refused comes first. Then only renaming is left, file by file.
    """
    pieces = [MarksFile(folder / MARKS_FILE) for folder in folders]
    heading = replace(pieces[0].heading, solutions=any(piece.solutions for piece in pieces))
    grades = problem_set.results / GRADES_FILE
    results = Results(problem_set.results, grades, heading.solutions, heading.rehearsal)
    staged = problem_set.results / ".staged"
    empty_folder(staged)
    try:
        if len(pieces) > 1:
            write_marks(staged / MARKS_FILE, heading, chain.from_iterable(pieces))
        marks = MarksFile(staged / MARKS_FILE) if len(pieces) > 1 else pieces[0]
        _write_grades(staged / GRADES_FILE, marks, results)
        changes = _changes(course, problem_set, marks, allow_lower)
        _write_changes(staged / CHANGES_FILE, changes, results)
        write_file(problem_set.results / UNFINISHED_FILE, "")
        _add_to_record(problem_set, folders)
        _move_pages(course, folders, results)
        (problem_set.results / CHANGES_FILE).unlink(missing_ok=True)
        # The marks go last: until then, a second run still finds the old ones to compare with.
        for path in (staged / GRADES_FILE, staged / CHANGES_FILE, marks.path):
            if path.exists():
                _move(path, problem_set.results / path.name)
        (problem_set.results / UNFINISHED_FILE).unlink()
        # A shard left over from before would bring old marks into a later merge.
        remove_folder(problem_set.shards)
    finally:
        remove_folder(staged)
    return results


def _write_grades(path: Path, marks: MarksFile, results: Results) -> None:
    with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        sections = marks.heading.sections
        file.write(csv_text([("student", "score", "max", *marks.columns, *["section"] * sections)]))
        for student in marks:
            results.add(student)
            file.write(
                csv_text([_grades_row(student, marks.columns) + [student.section] * sections])
            )


def _grades_row(marks: StudentMarks, columns: Mapping[str, float]) -> list[str]:
    # Each part bears its share of a late penalty, so that the row adds up.
    kept = {
        p.column: p.score if p.free else p.score * (1 - marks.penalty)
        for p in marks.parts
        if p.outcome is not Outcome.AWAITING
    }
    parts = [None if marks.status is Status.EXCUSED else kept.get(name) for name in columns]
    return [marks.student, *map(show_marks, (marks.score, marks.max, *parts))]


def _changes(
    course: Course, problem_set: ProblemSet, marks: MarksFile, allow_lower: bool
) -> Iterator[Change]:
    graded = open_marks(problem_set.results / MARKS_FILE, course.roster)
    if graded and graded.heading.rehearsal != marks.heading.rehearsal:
        graded = None
    returned = None if marks.heading.rehearsal else open_marks(problem_set.returned, course.roster)
    lowered = []
    for new in marks if graded or returned else ():
        last = graded.get(new.student) if graded else None
        sent = returned.get(new.student) if returned else None
        # A fall that an earlier run was allowed to make is not asked about twice.
        allowed = last and last.score is not None and not _is_lower(new, last)
        if sent and not sent.rehearsal and _is_lower(new, sent) and not allowed:
            lowered.append(f"{new.student}: {total(sent)} -> {total(new)}")
        if (old := last or sent) and (change := find_change(old, new)):
            yield change
    if lowered and not allow_lower:
        cause = f"This would lower {len(lowered)} of the marks already returned to students:"
        listed = "".join(f"\n  {line}" for line in lowered[:CHANGES_KEPT])
        fix = "Nothing was changed. If they should fall, run it again with --allow-lower."
        raise GraderError(f"{cause}{listed}\n{fix}")


def _is_lower(new: StudentMarks, old: StudentMarks) -> bool:
    if old.status is Status.EXCUSED:
        return new.share is not None and new.share < 1
    return new.share is not None and old.share is not None and new.share < old.share


def _write_changes(path: Path, changes: Iterable[Change], results: Results) -> None:
    with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="\n") as file:
        for change in changes:
            file.write(f"{change}\n")
            results.changed += 1
            if results.changed <= CHANGES_KEPT:
                results.changes.append(change)
    if not results.changed:
        path.unlink()


def _add_to_record(problem_set: ProblemSet, folders: Sequence[Path]) -> None:
    """A shard keeps its entries, since it may be merged on another machine."""
    for path in (folder / ENTRIES_FILE for folder in folders):
        if path.exists():
            add_journal(problem_set, path)


def _move_pages(course: Course, folders: Sequence[Path], results: Results) -> None:
    target = results.folder / FEEDBACK_FOLDER
    target.mkdir(exist_ok=True)
    pending = {student for status in PENDING for student in results.students[status]}
    for page in list(target.glob("*.html")):
        student = course.roster.find(page.stem)
        if student is None or student.id != page.stem or student.id in pending:
            page.unlink()
    for folder in folders:
        for page in list((folder / FEEDBACK_FOLDER).glob("*.html")):
            _move(page, target / page.name)


def _move(source: Path, target: Path) -> None:
    try:
        source.replace(target)
    except OSError as error:
        fix = "If another program has it open, close that. Then run the command again."
        raise GraderError(
            f"Cannot replace this: {error.strerror}.", fix, Place(str(target))
        ) from error


def remove_folder(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)


def empty_folder(folder: Path) -> None:
    remove_folder(folder)
    try:
        folder.mkdir(parents=True)
    except OSError as error:
        raise write_error(folder, error) from error
