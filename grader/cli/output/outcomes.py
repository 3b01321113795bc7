"""What `publish`, `collect`, `return` and `status` say about the class."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import asdict

import click

from grader.cli.output import annotate, in_github_actions, say, say_json
from grader.cli.output.job_summary import write_notes_summary
from grader.platforms.outcomes import State, StudentOutcome

# These need nobody's attention, so they are counted and not listed.
_ROUTINE = {
    *(State.SENT, State.WRITTEN, State.RECEIVED, State.SUBMITTED),
    *(State.UNCHANGED, State.INVITED, State.ACCEPTED),
}


def print_outcomes(outcomes: Mapping[str, Sequence[StudentOutcome]], as_json: bool) -> None:
    if as_json:
        report = {title: list(map(asdict, found)) for title, found in outcomes.items()}
        say_json(report)
        return
    if not outcomes:
        click.echo("No set has been handed out yet.")
    for title, found in outcomes.items():
        counts = Counter(outcome.state for outcome in found)
        heading = f"{title}: {', '.join(f'{counts[s]} {s}' for s in State if counts[s])}"
        listed = _worth_listing(found)
        click.secho(heading, bold=True)
        for lines in listed:
            say("  " + "\n    ".join(lines))
        write_notes_summary(heading, [". ".join(lines) for lines in listed])
        unreached = counts[State.FAILED] + counts[State.NO_REPOSITORY]
        if unreached and in_github_actions():
            warning = f"{title}: {unreached} of the repositories could not be reached."
            annotate("warning", warning, "course.yaml")


def _worth_listing(outcomes: Sequence[StudentOutcome]) -> list[tuple[str, ...]]:
    """For each group of students who fared alike, a line that names them, and then the notes."""
    alike = defaultdict(list)
    for outcome in outcomes:
        if outcome.notes or outcome.state not in _ROUTINE:
            alike[outcome.state, outcome.notes].append(outcome.student)
    return [(f"{state}: {', '.join(ids)}", *notes) for (state, notes), ids in alike.items()]
