from pathlib import Path

import click

from grader.cli.course_options import json_option, open_set, set_argument
from grader.cli.delivery_options import Route, delivery_options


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
    from grader.cli.outcome_report import print_outcomes
    from grader.course.returned import marks_to_return, returning
    from grader.platforms.outcomes import State
    from grader.platforms.parcels import feedback_parcels
    from grader.platforms.sending import push_feedback

    route = Route(moodle_zip, worksheet, mail_merge)
    course, problem_set = open_set(set_name)
    with problem_set.locked():
        marks = marks_to_return(course, problem_set)
        parcels, sent = feedback_parcels(course, problem_set, marks)
        with returning(problem_set, [student.id for student in parcels]) as delivered:
            for outcome in route.send(course, problem_set, parcels, push_feedback):
                sent.append(outcome)
                if outcome.state in (State.SENT, State.WRITTEN, State.UNCHANGED):
                    delivered.add(outcome.student)
    print_outcomes({set_name: sent}, as_json)
    if not as_json:
        click.echo(f"The feedback {'shows the' if marks.solutions else 'holds no'} solutions.")
    if any(outcome.state is State.FAILED for outcome in sent):
        raise SystemExit(1)
