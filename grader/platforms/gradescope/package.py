"""A Gradescope autograder: grader itself, and a course cut down to one issued set."""

import json
from collections import Counter
from collections.abc import Callable, Iterator

from grader.course.config.adjustments import column
from grader.course.config.pools import exercise_name
from grader.course.config.renames import RENAMES_FILE
from grader.course.config.roster import Student, fold
from grader.course.config.settings import COURSE_FILE, ROSTER_FILE, Course, ProblemSet
from grader.course.config.times import show_time
from grader.course.issue.issued import IssuedSet, open_issued, total_points
from grader.course.issue.stored import is_issued
from grader.course.marks import show_marks
from grader.errors import GraderError, Place
from grader.files import read_bytes
from grader.marking.kinds import answer_kind
from grader.platforms.archives import zip_bytes
from grader.platforms.exported import Export, Note, about_students
from grader.platforms.wheel import build_wheel
from grader.spreadsheet import csv_text
from grader.yamlfile import read_yaml

_SETUP = """\
#!/usr/bin/env bash
set -euo pipefail
cd "$(dirname "$0")"

if python3 -c 'import ensurepip, sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
    python3 -m venv venv
else
    # Gradescope's default image has Python 3.10, so uv fetches one that grader runs on.
    python3 -m pip install --target tools uv
    tools/bin/uv venv --seed --python '>=3.11' venv
fi
venv/bin/python -m pip install ./*.whl
"""

_RUN = """\
#!/usr/bin/env bash
set -euo pipefail

PATH="$PWD/source/venv/bin:$PATH" exec python3 -m grader.platforms.gradescope.autograder
"""


def gradescope_autograder(course: Course, problem_set: ProblemSet) -> Export:
    issued = open_issued(course, problem_set)
    _check_emails(course)
    wheel = build_wheel(with_library=False)
    files: list[tuple[str, str | bytes]] = [
        ("setup.sh", _SETUP),
        ("run_autograder", _RUN),
        (wheel.name, wheel.data),
        *((f"course/{name}", content) for name, content in _course_files(course, issued)),
    ]
    archive = (f"{problem_set.name}-autograder.zip", zip_bytes(files))
    return Export([archive], _notes(course, issued))


def _check_emails(course: Course) -> None:
    place = Place(str(course.roster_path))
    emails = Counter(fold(student.email) for student in course.roster if student.email)
    if not emails:
        cause = "Gradescope knows students only by email address, and the roster has none."
        raise GraderError(cause, "Add an 'email' column, as in Gradescope's own roster.", place)
    for email, students in emails.items():
        if students > 1:
            cause = f"{students} students have the address {email}, by which Gradescope knows them."
            raise GraderError(cause, "Give each their own.", place)


def _course_files(course: Course, issued: IssuedSet) -> Iterator[tuple[str, str | bytes]]:
    problem_set = issued.problem_set
    specs = {}
    for name, exercise in issued.exercises.items():
        spec = exercise.prepared.exercise
        specs[name] = f"exercises/{name}/{spec.path.name}"
        for file in (spec.path.name, *spec.data.files):
            yield f"exercises/{name}/{file}", read_bytes(spec.path.parent / file)
        yield from ((f"exercises/{name}/{file}", data) for file, data in spec.pictures.items())
    fields = read_yaml(course.folder / COURSE_FILE).data["sets"][problem_set.name]
    listed = [
        specs[exercise_name(entry)]
        if isinstance(entry, str)
        else entry | {"from": [specs[exercise_name(member)] for member in entry["from"]]}
        for entry in fields["exercises"]
    ]
    # Marking needs the stored draws, and not the seed, which would give away the other sets.
    sets = {problem_set.name: {**fields, "exercises": listed}}
    settings = {"title": course.title, "seed": "withheld", "sets": sets}
    yield COURSE_FILE, json.dumps(settings, indent=2, ensure_ascii=False)
    rows = ((student.id, student.email, student.section) for student in course.roster)
    yield ROSTER_FILE, csv_text([("id", "email", "section"), *rows])
    if (course.folder / RENAMES_FILE).exists():
        yield RENAMES_FILE, read_bytes(course.folder / RENAMES_FILE)
    for path in sorted(problem_set.issued.rglob("*.json")):
        yield path.relative_to(course.folder).as_posix(), read_bytes(path)


def _notes(course: Course, issued: IssuedSet) -> list[Note]:
    problem_set = issued.problem_set
    by_hand = {
        column(name, part.id): part.points
        for name, exercise in issued.exercises.items()
        for part in exercise.prepared.exercise.parts
        if part.task.kind and answer_kind(part.task.kind).needs_person
        if part.id not in issued.unmarked[name]
    }
    points = show_marks(issued.max_score - total_points(problem_set, by_hand))
    due = problem_set.deadlines.due
    lateness = (
        f"Lateness is judged by course.yaml (due {show_time(due)}), not by Gradescope's dates."
        if due
        else "The set has no due date, so whatever Gradescope accepts is on time."
    )
    advice = (
        f"Set the autograder's points to {points}, and leave group submission off. Students see "
        "how their answers were read at once, and their marks when you publish them.",
        f"{lateness} After any change to the set or roster, export again and regrade there.",
    )
    overridden = {key for key, _ in problem_set.adjustments.overrides}
    students: dict[str, Callable[[Student], bool]] = {
        "No email address in the roster, so Gradescope cannot mark them.": lambda s: not s.email,
        "No sheet has been issued, so Gradescope cannot mark them.": (
            lambda s: not is_issued(problem_set, s)
        ),
        "Excused, which Gradescope cannot record: it will show 0 or nothing.": (
            lambda s: s.key in problem_set.adjustments.excused
        ),
        "A mark set by hand reaches Gradescope only if they submit there.": (
            lambda s: s.key in overridden
        ),
    }
    notes = [Note(problem_set.name, text) for text in advice]
    for name, worth in by_hand.items():
        text = (
            "A person marks this in Gradescope: enable manual grading, and add a question worth "
            f"{show_marks(worth)} to the outline. The autograder shows the answer and scores none."
        )
        notes.append(Note(name, text))
    for text, applies in students.items():
        notes += about_students([s.id for s in course.roster if applies(s)], text)
    return notes
