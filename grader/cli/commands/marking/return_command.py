from typing import Any

import click

from grader.cli.course import open_set
from grader.cli.delivery import DeliveryRoute, delivery_options
from grader.cli.options import json_option, set_argument
from grader.cli.output import say_progress


@click.command()
@set_argument
@delivery_options
@json_option
def command(set_name: str, as_json: bool, **route_options: Any) -> None:
    """Send each student their own feedback.

    The marks that went out are recorded in returned/. Commit it.
    """
    from grader.cli.output.outcomes import print_outcomes
    from grader.course.grading.returned import returning
    from grader.platforms.outcomes import DELIVERED, State
    from grader.platforms.outgoing import outgoing_marks
    from grader.platforms.parcels import feedback_parcels
    from grader.platforms.repositories.sending import push_feedback
    from grader.platforms.without_git import MOODLE_FEEDBACK_TYPES, MOODLE_ORDER

    route = DeliveryRoute(**route_options)
    course, problem_set = open_set(set_name)
    route = route.in_course(course)
    with problem_set.locked():
        clearance = outgoing_marks(
            course, problem_set, say_progress, with_feedback=True, by_git=route.by_git
        )
        parcels, sent = feedback_parcels(clearance)
        with returning(clearance, [student.id for student in parcels]) as delivered:
            for outcome in route.send(course, problem_set, parcels, push_feedback):
                sent.append(outcome)
                if outcome.state in DELIVERED:
                    delivered.add(outcome.student)
    print_outcomes({set_name: sent}, as_json)
    if delivered and not as_json:
        shows = "shows the" if clearance.marks.solutions else "holds no"
        click.echo(f"The feedback {shows} solutions.")
    if delivered and route.moodle_zip:
        click.echo(f"{MOODLE_ORDER} {MOODLE_FEEDBACK_TYPES}", err=as_json)
    if any(outcome.state in (State.FAILED, State.HELD) for outcome in sent):
        raise SystemExit(1)
