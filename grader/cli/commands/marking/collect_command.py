import click

from grader.cli.course import open_course
from grader.cli.options import json_option, sets_argument
from grader.cli.output import say_progress


@click.command()
@sets_argument
@json_option
def command(set_names: tuple[str, ...], as_json: bool) -> None:
    """Fetch the answers from the repositories and the server.

    Every version is kept in received/. With no SET, every issued set is collected.
    """
    from grader.cli.output.outcomes import print_outcomes
    from grader.errors import GraderError
    from grader.platforms.outcomes import State
    from grader.platforms.repositories.collecting import collect, issued_sets
    from grader.platforms.repositories.remotes import find_remotes
    from grader.platforms.served.collecting import collect_from_server, has_server

    course = open_course()
    uses_git, served = bool(find_remotes(course)), has_server(course.folder)
    # The scheduled workflow names no set, and a course without git is no fault of its.
    sets = issued_sets(course, set_names) if set_names or uses_git or served else []
    outcomes = collect(course, sets, say_progress) if sets and (uses_git or not served) else {}
    if served:
        outcomes = {f"{name}, in git": found for name, found in outcomes.items()}
    states = {outcome.state for found in outcomes.values() for outcome in found}
    try:
        for each in sets if served else ():
            title = f"{each.name}, on the server" if uses_git else each.name
            outcomes[title] = collect_from_server(course, each)
    finally:
        if outcomes or not sets:
            print_outcomes(outcomes, as_json)
    if states and states <= {State.FAILED, State.NO_REPOSITORY}:
        raise GraderError("No repository could be read, so nothing was collected from them.")
