"""The files that let GitHub Actions run this grader in a repository."""

from pathlib import Path

from grader.files import write_file
from grader.platforms.same_grader import build_wheel

WHEEL_FOLDER = ".github/grader"
COURSE_WORKFLOW = ".github/workflows/course.yml"
STUDENT_WORKFLOW = ".github/workflows/check.yml"

_TEMPLATES = Path(__file__).with_name("workflows")


def write_course_workflow(folder: Path) -> None:
    """Pin the course to the running grader. A workflow that is there may have been edited."""
    wheel = build_wheel(with_library=True)
    write_file(folder / WHEEL_FOLDER / wheel.name, wheel.data)
    for path in (folder / WHEEL_FOLDER).glob("mle_grader-*.whl"):
        if path.name != wheel.name:
            path.unlink()
    if not (folder / COURSE_WORKFLOW).exists():
        write_file(folder / COURSE_WORKFLOW, (_TEMPLATES / "course.yml").read_bytes())


def student_workflow_files() -> dict[str, bytes]:
    wheel = build_wheel(with_library=False)
    return {
        STUDENT_WORKFLOW: (_TEMPLATES / "student.yml").read_bytes(),
        f"{WHEEL_FOLDER}/{wheel.name}": wheel.data,
    }


def student_readme() -> bytes:
    return (_TEMPLATES / "student-readme.md").read_bytes()
