"""What `check`, `answer` and `submit` say about an answer file."""

import os
import textwrap
from dataclasses import asdict
from itertools import groupby

import click

from grader.cli.output import annotate, few, in_github_actions, inert, say, say_json
from grader.handout.check import Checked, CheckedPart, Readability

WIDTH = 79
_COLOURS = {
    Readability.READABLE: "cyan",
    Readability.UNREADABLE: "red",
    Readability.BLANK: "yellow",
}


def print_check(checked: Checked) -> None:
    name_width = max((len(part.part) for part in checked.parts), default=0)
    for exercise, parts in groupby(checked.parts, key=lambda part: part.exercise):
        say(f"[{exercise}]", bold=True)
        for part in parts:
            indent, (first, *others) = min(name_width, 20) + 4, _describe(part)
            lines = [_wrap(f"  {part.part:{name_width}}  {first}", indent)]
            lines += [_wrap(" " * indent + line, indent + 2) for line in others]
            click.secho("\n".join(lines), fg=_COLOURS[part.check.status])
    click.echo()
    print_faults(checked)
    print_totals(checked)


def print_faults(checked: Checked) -> None:
    for fault in checked.faults:
        click.secho(_wrap(f"{checked.path}:{fault.line}: {fault.message}", 2), fg="red")
        if in_github_actions():
            path = os.path.relpath(checked.path, os.environ.get("GITHUB_WORKSPACE", "."))
            annotate("error", fault.message, path.replace(os.sep, "/"), fault.line)
    if checked.downloads:
        click.secho(_wrap(" ".join(about_downloads(checked)), 2), fg="yellow")


def about_downloads(checked: Checked) -> tuple[str, str]:
    """The cause and the fix."""
    names = few([f"'{path.name}'" for path in checked.downloads])
    state = "is blank, but there are" if checked.is_misplaced else "lacks some"
    fix = f"Move the file that you mean over {checked.path.name}, which is the one to hand in."
    return f"{checked.path} {state} answers in {names}.", fix


def print_totals(checked: Checked) -> None:
    counts = ", ".join(f"{checked.count(s)} {s}" for s in Readability if checked.count(s))
    click.echo(_wrap(f"{checked.path}: {counts}.", 2))
    click.echo("Your answers have not been marked: a readable answer may be right or wrong.")


def print_check_json(checked: Checked) -> None:
    parts = [asdict(part) for part in checked.parts]
    for part in parts:
        part.update(part.pop("check"))
    problems = [{"line": fault.line, "message": fault.message} for fault in checked.faults]
    report = {"file": str(checked.path), "marked": False, "parts": parts, "problems": problems}
    say_json(report | {"downloads": list(map(str, checked.downloads))})


def _describe(part: CheckedPart) -> list[str]:
    if part.check.status is Readability.READABLE:
        return part.check.lines
    if part.check.status is Readability.UNREADABLE:
        return [f"unreadable (line {part.line}, below)"]
    return ["blank"]


def _wrap(text: str, indent: int) -> str:
    # Wrapping comes first, since it can move `::` to the start of a line.
    lines = textwrap.wrap(
        text, WIDTH, subsequent_indent=" " * indent, break_long_words=False, break_on_hyphens=False
    )
    return inert("\n".join(lines))
