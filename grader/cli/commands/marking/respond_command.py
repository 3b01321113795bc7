import click

from grader.cli.course import open_course
from grader.cli.options import json_option, sets_argument
from grader.cli.output import say_progress


@click.command()
@sets_argument
@click.option("--no-send", is_flag=True, help="Only collect, and record the replies.")
@click.option("--no-collect", is_flag=True, help="Only send the replies that are recorded.")
@json_option
def command(set_names: tuple[str, ...], no_send: bool, no_collect: bool, as_json: bool) -> None:
    """Tell each student who pushed how their answers are read.

    In a set with attempts they get their verdicts too. With no SET, every open set is done.
    """
    from grader.cli.output.outcomes import print_outcomes
    from grader.errors import GraderError, raise_all
    from grader.platforms.outcomes import State
    from grader.platforms.repositories.collecting import collect, issued_sets
    from grader.platforms.repositories.remotes import find_remotes
    from grader.platforms.repositories.responding import record_replies, send_replies, takes_answers
    from grader.platforms.served.collecting import collect_from_server, has_server

    course = open_course()
    sets = issued_sets(course, set_names) if set_names or find_remotes(course) else []
    sets = [each for each in sets if set_names or takes_answers(each)]
    report = collect(course, sets, say_progress) if sets and not no_collect else {}
    faults = []
    for problem_set in sets:
        try:  # one broken set must not hold up the replies to the others
            if not no_collect:
                if has_server(course.folder):
                    collect_from_server(course, problem_set)
                record_replies(course, problem_set)
            if not no_send and (sent := send_replies(course, problem_set, say_progress)):
                report[f"{problem_set.name}, replies"] = sent
        except GraderError as error:
            faults.append(error)
    if report or as_json:
        print_outcomes(report, as_json)
    else:
        click.echo("No reply is waiting.")
    raise_all(faults)
    if any(each.state is State.FAILED for found in report.values() for each in found):
        raise SystemExit(1)
