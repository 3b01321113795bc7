import click

from grader.cli.output import counted, say


@click.group()
def command() -> None:
    """Carry records over to a set's new name, or students' new ids.

    Make the change in course.yaml or the roster first.
    """


@command.command("set")
@click.argument("old")
@click.argument("new")
def rename_a_set(old: str, new: str) -> None:
    """Give the set NEW the records of the set that was OLD."""
    from grader.course.config.renames import RENAMES_FILE
    from grader.course.config.settings import load_course
    from grader.course.issue.continuity import rename_set

    rename_set(load_course(), old, new)
    say(f"{new} has the records of {old}. Commit {RENAMES_FILE}.")


@command.command("students")
@click.argument("pairs", metavar="[OLD=NEW]...", nargs=-1)
def rename_some_students(pairs: tuple[str, ...]) -> None:
    """Give students the records of their old ids.

    With no pairs, each is known by their email address, account or name.
    """
    from grader.course.config.renames import RENAMES_FILE
    from grader.course.config.settings import load_course
    from grader.course.issue.continuity import likely_renames, rename_students
    from grader.errors import GraderError

    if not all(pair.count("=") == 1 for pair in pairs):
        raise click.UsageError("Write each pair as OLD=NEW.")
    course = load_course()
    new_ids = dict(pair.split("=") for pair in pairs) or likely_renames(course)
    if not new_ids:
        cause = "No new id in the roster matches just one student who has left it."
        raise GraderError(cause, "Give the pairs: `grader rename students OLD=NEW ...`.")
    rename_students(course, new_ids)
    for old, new in new_ids.items():
        say(f"  {old} -> {new}")
    say(f"Carried over the records of {counted(len(new_ids), 'student')}. Commit {RENAMES_FILE}.")
