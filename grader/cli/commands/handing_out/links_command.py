import re
from pathlib import Path

import click

from grader.cli.course import open_course
from grader.cli.options import FILE
from grader.cli.output import counted, say


@click.command()
@click.option("--url", metavar="BASE", help="Where students reach the server. It is remembered.")
@click.option("--out", type=FILE, help="The CSV to write.")
@click.option("--staff", is_flag=True, help="Print the link to the staff's pages.")
@click.option(
    "--revoke", multiple=True, metavar="STUDENT", help="Replace this student's link, or 'staff'."
)
def command(url: str | None, out: Path | None, staff: bool, revoke: tuple[str, ...]) -> None:
    """Write each student's private link to the server."""
    from dataclasses import replace

    from grader.course.config.names import Names
    from grader.files import write_file
    from grader.platforms.served.access import ACCESS_FILE, STAFF, course_access, write_access
    from grader.spreadsheet import csv_text

    if not (out or staff or revoke):
        raise click.UsageError("Give --out FILE, --staff or --revoke STUDENT.")
    if url and not re.fullmatch(r"https?://[^\s/?#@]+(/[^\s?#]*)?", url):
        raise click.BadParameter("Write it as https://grader.example.org.", param_hint="--url")
    course = open_course()
    before = course_access(course.folder)
    access = replace(before, url=(url or before.url).rstrip("/"))
    if not access.url:
        raise click.UsageError("Give --url, the address at which students reach the server.")
    names = Names(course.roster)
    for name in revoke:
        holder = (
            STAFF if name == "staff" and not course.roster.find(name) else names.search(name).key
        )
        access = access.revoking(holder)
        say(f"The old link of {name} no longer works. The new one is {access.link(holder)}")
    if access != before:
        write_access(course.folder, access)
    if out:
        rows = [(s.id, access.link(s.key), s.name, s.email, s.section) for s in course.roster]
        write_file(out, csv_text([("student", "link", "name", "email", "section"), *rows]))
        out.chmod(0o600)
        say(f"Wrote {counted(len(rows), 'link')} to {out}. Send each student only their own.")
    if staff:
        say(access.link(STAFF))
    if access != before:
        say(f"Commit {ACCESS_FILE}: the server must have the same one.")
