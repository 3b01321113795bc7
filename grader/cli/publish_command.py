from pathlib import Path

import click

from grader.cli.course_options import json_option, open_set, set_argument, workers
from grader.cli.delivery_options import Route, delivery_options


@click.command()
@set_argument
@click.option(
    "--create", is_flag=True, help="First create the repositories and invite the students."
)
@delivery_options
@json_option
def command(
    set_name: str,
    create: bool,
    moodle_zip: Path | None,
    worksheet: Path | None,
    mail_merge: Path | None,
    as_json: bool,
) -> None:
    """Send each student their handout.

    Their answers are never overwritten, so it is safe to run again.
    """
    from grader.cli.outcome_report import print_outcomes, print_progress
    from grader.course.issuing import refresh_handouts
    from grader.platforms.accounts import create_repositories
    from grader.platforms.outcomes import Outcome, State
    from grader.platforms.parcels import handout_parcels
    from grader.platforms.sending import push_handouts

    route = Route(moodle_zip, worksheet, mail_merge, create)
    course, problem_set = open_set(set_name)
    report = {}
    with problem_set.locked():
        with workers(None, "Writing handouts") as pool:
            parcels = handout_parcels(problem_set, refresh_handouts(course, problem_set, pool))
        if create:
            report["invitations"] = list(create_repositories(course, print_progress))
        sent = list(route.send(course, problem_set, parcels, push_handouts))
    note = (f"Run `grader issue {set_name}`, then publish again.",)
    sent += [Outcome(s.id, State.NOT_ISSUED, note) for s in course.roster if s not in parcels]
    report[set_name] = sent
    print_outcomes(report, as_json)
    if any(outcome.state is State.FAILED for found in report.values() for outcome in found):
        raise SystemExit(1)
