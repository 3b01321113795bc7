from pathlib import Path

import click

from grader.cli.course_options import json_option, open_set, set_argument
from grader.cli.delivery_options import check_one_route, delivery_options


@click.command()
@set_argument
@delivery_options
@json_option
def command(
    set_name: str,
    moodle_zip: Path | None,
    worksheet: Path | None,
    mail_merge: Path | None,
    as_json: bool,
) -> None:
    """Send each student their own feedback.

    The marks that went out are recorded in returned/. Commit it.
    """
    from grader.cli.outcome_report import print_outcomes, print_progress
    from grader.course.returned import marks_to_return, record_returned
    from grader.platforms.outcomes import DELIVERED, Outcome, State
    from grader.platforms.parcels import feedback_parcels
    from grader.platforms.sending import push_feedback
    from grader.platforms.without_git import write_mail_merge, write_moodle_zip

    check_one_route(moodle_zip, worksheet, mail_merge)
    course, problem_set = open_set(set_name)
    sent: list[Outcome] = []
    with problem_set.locked():
        marks = marks_to_return(course, problem_set)
        parcels = feedback_parcels(course, problem_set, marks)
        try:
            if moodle_zip:
                sent += write_moodle_zip(
                    parcels, course.roster, worksheet or course.roster_path, moodle_zip
                )
            elif mail_merge:
                sent += write_mail_merge(parcels, mail_merge)
            else:
                sent += push_feedback(course, problem_set, parcels, print_progress)
        finally:
            # If the run is cut short, those who already have their marks still count.
            if delivered := [outcome.student for outcome in sent if outcome.state in DELIVERED]:
                record_returned(problem_set, delivered)
    print_outcomes({set_name: sent}, as_json)
    if not as_json:
        click.echo(f"The feedback {'shows the' if marks.solutions else 'holds no'} solutions.")
    if any(outcome.state is State.FAILED for outcome in sent):
        raise SystemExit(1)
