from __future__ import annotations

import re
from contextlib import ExitStack
from datetime import datetime
from pathlib import Path

import click

from grader.cli.course_options import (
    allow_lower_option,
    jobs_option,
    json_option,
    open_set,
    set_argument,
    workers,
)
from grader.errors import GraderError

SHARD_LIMIT = 1000


def _shard(context: click.Context, _: click.Parameter, text: str | None) -> tuple[int, int] | None:
    if text is None:
        return None
    written = re.fullmatch(r"([0-9]{1,4})/([0-9]{1,4})", text)
    if not written or not 1 <= int(written[1]) <= int(written[2]) <= SHARD_LIMIT:
        raise click.BadParameter(f"Write I/N, with I from 1 to N and N at most {SHARD_LIMIT}.")
    return int(written[1]), int(written[2])


def _time(context: click.Context, _: click.Parameter, text: str | None) -> datetime | None:
    from grader.course.times import parse_time

    try:
        return parse_time(text) if text else None
    except GraderError as error:
        raise click.BadParameter(str(error)) from None


@click.command()
@set_argument
@click.option(
    "--submissions",
    type=click.Path(path_type=Path),
    metavar="DIR-or-ZIP",
    help="A folder of answer files, or a Canvas or Moodle download. It replaces earlier ones.",
)
@click.option("--add", is_flag=True, help="Add these submissions to the earlier ones.")
@click.option(
    "--received",
    metavar="TIME",
    callback=_time,
    help="When the new files among them came in. Implies --add.",
)
@click.option("--shard", metavar="I/N", callback=_shard, help="Grade only share I of N.")
@click.option("--no-merge", is_flag=True, help="Leave the shards apart, even once all are done.")
@jobs_option
@allow_lower_option
@json_option
def command(
    set_name: str,
    submissions: Path | None,
    add: bool,
    received: datetime | None,
    shard: tuple[int, int] | None,
    no_merge: bool,
    jobs: int | None,
    allow_lower: bool,
    as_json: bool,
) -> None:
    """Mark the class, and write the grades and feedback pages.

    Answers are kept once they have come in, so after a fix `grader grade SET` is a regrade.
    """
    from grader.cli.grade_report import report_grading
    from grader.course import class_grading as grading
    from grader.platforms.downloads import open_submissions

    if (add or received) and not submissions:
        raise click.UsageError("--add and --received go with --submissions.")
    course, problem_set = open_set(set_name)
    with ExitStack() as stack:
        intake = None
        if submissions:
            delivery = stack.enter_context(open_submissions(submissions, course.roster))
            intake = grading.Intake(delivery, add or bool(received), received)
        pool = stack.enter_context(workers(jobs, "Grading"))
        if shard is None:
            results = grading.grade_set(course, problem_set, pool, intake, allow_lower)
        else:
            results = grading.grade_shard(course, problem_set, grading.Shard(*shard), pool, intake)
    if shard and not no_merge:
        results = grading.merge_when_complete(course, problem_set, shard[1], allow_lower) or results
    report_grading(course, problem_set, results, intake, as_json)
