"""Steps that the instructor's commands share: opening the course, and working on its class."""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from grader.cli.output.progress import progress_bar
from grader.errors import GraderError
from grader.files import read_bytes

if TYPE_CHECKING:
    from grader.course.config.settings import Course, ProblemSet
    from grader.course.submissions.intake import Intake
    from grader.course.submissions.record import Record
    from grader.course.workers import Workers


def open_course() -> Course:
    """The course in this folder, for a command whose output must stay private."""
    from grader.course.config.settings import load_course

    _refuse_public_repository()
    return load_course()


def open_set(set_name: str) -> tuple[Course, ProblemSet]:
    course = open_course()
    return course, course.problem_set(set_name)


def _refuse_public_repository() -> None:
    """Anyone can read the logs, summaries and artifacts of a public repository."""
    if not (path := os.environ.get("GITHUB_EVENT_PATH")):
        return
    repository = json.loads(read_bytes(Path(path))).get("repository") or {}
    if repository.get("private") is False:
        cause = "This repository is public, so anyone could read the keys and the marks."
        raise GraderError(cause, "Make it private.")


@contextmanager
def workers(jobs: int | None, label: str) -> Iterator[Workers]:
    """Workers that show a progress bar, if there is a terminal to show it on."""
    from grader.course.workers import Workers

    with progress_bar(label) as progress:
        yield Workers(jobs, progress)


def regrade(
    set_name: str,
    take_in: Callable[[Course, Record, Workers], Intake],
    allow_lower: bool,
    as_json: bool,
) -> None:
    """Add decisions to the set's record, grade it again, and report."""
    from grader.cli.output.grading import report_grading
    from grader.course.grading.class_grading import grade_set

    course, problem_set = open_set(set_name)
    with workers(None, "Grading") as pool:
        grading = grade_set(
            course, problem_set, pool, lambda record: take_in(course, record, pool), allow_lower
        )
    report_grading(course, problem_set, grading.results, grading.intake, as_json)
