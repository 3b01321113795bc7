import click

from grader.cli.course import regrade
from grader.cli.options import (
    allow_lower_option,
    json_option,
    number_option,
    received_time,
    set_argument,
)


@click.command()
@set_argument
@click.argument("names", metavar="[STUDENT-or-BATCH]...", nargs=-1)
@click.option(
    "--received",
    metavar="TIME",
    help="When the work came in; 'due' for on time, 'seen' for when grader first saw it.",
)
@click.option("--accept", metavar="FILE", help="Mark the file with this id as the student's work.")
@number_option("--sheet", help="With --accept: mark it on their Nth sheet.")
@click.option("--complete", is_flag=True, help="Wait for nothing more from these students.")
@allow_lower_option
@json_option
def command(
    set_name: str,
    names: tuple[str, ...],
    received: str | None,
    accept: str | None,
    sheet: int | None,
    complete: bool,
    allow_lower: bool,
    as_json: bool,
) -> None:
    """Decide about a student who is held, and grade again.

    `grade` gives the command for each student who is held.
    """
    from grader.course.grading import settling
    from grader.course.submissions.intake import Intake
    from grader.course.submissions.record import Record

    if not (received or accept or complete):
        raise click.UsageError("Say what settles it: --received, --accept or --complete.")
    if (accept and len(names) != 1) or (complete and not names):
        raise click.UsageError("Name one student for --accept, or one or more for --complete.")
    if sheet and not accept:
        raise click.UsageError("--sheet goes with --accept.")
    words: dict[str | None, settling.ReceiptTime] = {"due": "due", "seen": "seen"}
    time = words.get(received) or received_time(received) or "seen"

    def decide(_course: object, record: Record, _workers: object) -> Intake:
        decisions = [
            *(settling.accept(record, names[0], accept, sheet or 0) if accept else ()),
            *(settling.give_time(record, [accept] if accept else names, time) if received else ()),
            *(settling.complete(record, names) if complete else ()),
        ]
        return Intake(decisions)

    regrade(set_name, decide, allow_lower, as_json)
