"""What `publish`, `collect`, `return` and `status` say about the class."""

import os
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import asdict

import click

from grader.platforms.outcomes import Outcome, State
from grader.platforms.workflow_log import annotation, inert, inert_json

# These need nobody's attention, so they are counted and not listed.
_ROUTINE = {
    *(State.SENT, State.WRITTEN, State.RECEIVED, State.SUBMITTED),
    *(State.UNCHANGED, State.INVITED, State.ACCEPTED),
}


def print_progress(message: str) -> None:
    click.echo(message, err=True)


def print_outcomes(outcomes: Mapping[str, Sequence[Outcome]], as_json: bool) -> None:
    if as_json:
        report = {title: list(map(asdict, found)) for title, found in outcomes.items()}
        click.echo(inert_json(report))
        return
    if not outcomes:
        click.echo("No set has been handed out yet.")
    for title, found in outcomes.items():
        counts = Counter(outcome.state for outcome in found)
        click.secho(
            f"{title}: {', '.join(f'{counts[s]} {s}' for s in State if counts[s])}", bold=True
        )
        _print_students(found)
        unreached = counts[State.FAILED] + counts[State.NO_REPOSITORY]
        if unreached and os.environ.get("GITHUB_ACTIONS") == "true":
            warning = f"{title}: {unreached} of the repositories could not be reached."
            click.echo(annotation("warning", warning, "course.yaml"))


def _print_students(outcomes: Sequence[Outcome]) -> None:
    alike = defaultdict(list)
    for outcome in outcomes:
        if outcome.notes or outcome.state not in _ROUTINE:
            alike[outcome.state, outcome.notes].append(outcome.student)
    for (state, notes), students in alike.items():
        click.echo(inert(f"  {state}: {', '.join(students)}"))
        for note in notes:
            click.echo(inert(f"    {note}"))
