"""The files that let GitHub Actions run this grader in a repository."""

import re
from pathlib import Path

from grader.files import read_text, record_text, write_file
from grader.platforms.repositories.submitting import REPLIES_FILE, REPLIES_FORMAT
from grader.platforms.wheel import build_wheel

WHEEL_FOLDER = ".github/grader"
COURSE_WORKFLOW = ".github/workflows/course.yml"
RESPOND_WORKFLOW = ".github/workflows/respond.yml"
STUDENT_WORKFLOW = ".github/workflows/check.yml"

FREE_MINUTES = 2000  # a month, for a free organisation; a job counts as one or more

_ON_PUSH = b'\non:\n  push:\n    paths: ["*/answers.txt"]'
_EVERY_HOURS = re.compile(r"^ *- cron: [\"']?\d+ \*(?:/([1-9]\d?))? \* \* \*", re.MULTILINE)
_DAILY_JOBS = 4
_STUDENTS_A_MINUTE = 200  # whose repositories a run reads, by estimate
_USUAL_PUSHES = 5
_TEMPLATES = Path(__file__).with_name("workflows")


def write_course_workflow(folder: Path) -> None:
    """Pin the course to the running grader. A workflow that is there may have been edited."""
    wheel = build_wheel(with_library=True)
    write_file(folder / WHEEL_FOLDER / wheel.name, wheel.data)
    for path in (folder / WHEEL_FOLDER).glob("mle_grader-*.whl"):
        if path.name != wheel.name:
            path.unlink()
    for path in (folder / COURSE_WORKFLOW, folder / RESPOND_WORKFLOW):
        if not path.exists():
            write_file(path, (_TEMPLATES / path.name).read_bytes())


def reply_hours(folder: Path) -> int | None:
    """How many hours apart the course's replies are, if its workflow says so plainly."""
    path = folder / RESPOND_WORKFLOW
    schedule = _EVERY_HOURS.search(read_text(path)) if path.is_file() else None
    return int(schedule[1] or 1) if schedule else None


def reply_schedule(folder: Path) -> dict[str, bytes]:
    """The file from which `grader submit` knows when a reply will come."""
    hours = reply_hours(folder)
    return {REPLIES_FILE: record_text(REPLIES_FORMAT, {"hours": hours}).encode()} if hours else {}


def student_workflow_files(check_pushes: bool) -> dict[str, bytes]:
    workflow = (_TEMPLATES / "student.yml").read_bytes()
    wheel = build_wheel(with_library=False)
    return {
        STUDENT_WORKFLOW: workflow.replace(b"\non:", _ON_PUSH) if check_pushes else workflow,
        f"{WHEEL_FOLDER}/{wheel.name}": wheel.data,
    }


def minutes_note(students: int, check_pushes: bool, hours: int | None) -> str:
    """What a class will use of GitHub Actions."""
    daily = f"the course's daily run takes {31 * _DAILY_JOBS} or more"
    if hours:
        minutes = 31 * -(-24 // hours) * (1 + -(-students // _STUDENTS_A_MINUTE))
        daily += f", replying every {hours} h about {minutes:,}"
    pushes = (
        f"checking each push takes {students * _USUAL_PUSHES:,} a set or more, if each student "
        f"pushes {_USUAL_PUSHES} times. Marking stops when they run out, and "
        "'check_pushes: false' saves them"
        if check_pushes
        else "students' pushes take none"
    )
    return (
        f"Of a free organisation's {FREE_MINUTES:,} Actions minutes a month, {daily}, and {pushes}."
    )


def student_readme() -> bytes:
    return (_TEMPLATES / "student-readme.md").read_bytes()
