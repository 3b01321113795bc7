from __future__ import annotations

import re
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import click

from grader.cli.course import open_set, workers
from grader.cli.options import (
    allow_lower_option,
    jobs_option,
    json_option,
    received_time,
    set_argument,
)

SHARD_LIMIT = 1000


def _shard(context: click.Context, _: click.Parameter, text: str | None) -> tuple[int, int] | None:
    if text is None:
        return None
    written = re.fullmatch(r"([0-9]{1,4})/([0-9]{1,4})", text)
    if not written or not 1 <= int(written[1]) <= int(written[2]) <= SHARD_LIMIT:
        raise click.BadParameter(f"Write I/N, with I from 1 to N and N at most {SHARD_LIMIT}.")
    return int(written[1]), int(written[2])


@click.command()
@set_argument
@click.option(
    "--submissions",
    type=click.Path(path_type=Path),
    metavar="DIR-or-ZIP",
    help="A folder of answer files, or a Canvas or Moodle download. It adds to earlier ones.",
)
@click.option("--add", is_flag=True, hidden=True)  # every folder is added
@click.option("--received", metavar="TIME", help="When the new files among them came in.")
@click.option("--shard", metavar="I/N", callback=_shard, help="Grade only share I of N.")
@click.option("--no-merge", is_flag=True, help="Leave the shards apart, even once all are done.")
@jobs_option
@allow_lower_option
@json_option
def command(
    set_name: str,
    submissions: Path | None,
    add: bool,
    received: str | None,
    shard: tuple[int, int] | None,
    no_merge: bool,
    jobs: int | None,
    allow_lower: bool,
    as_json: bool,
) -> None:
    """Mark the class, and write the grades and feedback pages.

    Answers are kept once they have come in, so after a fix `grader grade SET` is a regrade.
    A folder of keys is a rehearsal: it is marked, and not kept.
    """
    from grader.cli.output.grading import report_grading
    from grader.course.grading import class_grading
    from grader.course.submissions.intake import take_in
    from grader.platforms.downloads import open_submissions

    if (add or received) and not submissions:
        settle = f"grader settle {set_name} --received TIME"
        raise click.UsageError(f"That goes with --submissions. For work that is held: `{settle}`.")
    time = received_time(received)
    course, problem_set = open_set(set_name)
    with ExitStack() as stack:
        make_intake = None
        if submissions:
            delivery = stack.enter_context(open_submissions(submissions, course.roster))
            make_intake = partial(take_in, delivery=delivery, received=time)
        pool = stack.enter_context(workers(jobs, "Grading"))
        if shard is None:
            grading = class_grading.grade_set(course, problem_set, pool, make_intake, allow_lower)
        else:
            share = class_grading.Shard(*shard)
            grading = class_grading.grade_shard(course, problem_set, share, pool, make_intake)
    placed, results = grading.problem_set, grading.results
    if shard and not no_merge:
        results = (
            class_grading.merge_when_complete(course, placed, shard[1], allow_lower) or results
        )
    report_grading(course, placed, results, grading.intake, as_json)
