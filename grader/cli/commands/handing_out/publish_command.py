from typing import Any

import click

from grader.cli.course import open_set, workers
from grader.cli.delivery import DeliveryRoute, delivery_options
from grader.cli.options import json_option, set_argument
from grader.cli.output import say_progress


@click.command()
@set_argument
@click.option(
    "--create", is_flag=True, help="First create the repositories and invite the students."
)
@delivery_options
@json_option
def command(set_name: str, as_json: bool, **route_options: Any) -> None:
    """Send each student their handout.

    Their answers are never overwritten, so it is safe to run again. Who was sent which sheet is
    recorded in received/. Commit it.
    """
    from grader.cli.output.outcomes import print_outcomes
    from grader.course.issue.issuing import sheets_to_send
    from grader.platforms.outcomes import DELIVERED, State, StudentOutcome
    from grader.platforms.parcels import handout_parcel
    from grader.platforms.publishing import not_yet_open, overdue_note, publishing, refuse_paper
    from grader.platforms.repositories.accounts import set_up_repositories
    from grader.platforms.repositories.remotes import OnGitHub, find_remotes
    from grader.platforms.repositories.scaffolding import minutes_note, reply_hours
    from grader.platforms.repositories.sending import push_handouts
    from grader.platforms.without_git import MOODLE_FEEDBACK_TYPES

    route = DeliveryRoute(**route_options)
    course, problem_set = open_set(set_name)
    refuse_paper(problem_set)
    route = route.in_course(course)
    report: dict[str, list[StudentOutcome]] = {}
    sent: list[StudentOutcome] = []

    def send() -> set[str]:
        with publishing(course, problem_set, sheets, route.by_git, say_progress) as delivered:
            for outcome in route.send(course, problem_set, parcels, push_handouts):
                sent.append(outcome)
                if outcome.state in DELIVERED:
                    delivered.add(outcome.student)
        return delivered

    with problem_set.locked():
        with workers(None, "Writing handouts") as pool:
            sheets = sheets_to_send(course, problem_set, pool)
        unopened = not_yet_open(problem_set, sheets)
        sheets = {student: sheet for student, sheet in sheets.items() if student not in unopened}
        parcels = {student: handout_parcel(problem_set, student) for student in sheets}
        if route.create:
            report["invitations"] = set_up_repositories(course, send, say_progress)
        else:
            send()
    note = (f"Run `grader issue {set_name}`, then publish again.",)
    sent += unopened.values()
    sent += [
        StudentOutcome(s.id, State.NOT_ISSUED, note)
        for s in course.roster
        if s not in parcels and s not in unopened
    ]
    report[set_name] = sent
    print_outcomes(report, as_json)
    remotes = find_remotes(course).values() if route.by_git else ()
    if on_github := sum(isinstance(remote, OnGitHub) for remote in remotes):
        click.echo(
            minutes_note(on_github, course.check_pushes, reply_hours(course.folder)), err=as_json
        )
    if overdue := overdue_note(problem_set, sheets):
        click.echo(overdue, err=True)
    if route.moodle_zip:
        click.echo(MOODLE_FEEDBACK_TYPES, err=as_json)
    if any(outcome.state is State.FAILED for found in report.values() for outcome in found):
        raise SystemExit(1)
