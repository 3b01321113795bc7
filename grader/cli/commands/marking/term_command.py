from pathlib import Path

import click

from grader.cli.course import open_course
from grader.cli.options import FOLDER, json_option
from grader.cli.output import counted, few, say, say_json, say_progress


@click.command()
@click.option(
    "--export",
    "format_name",
    metavar="FORMAT",
    type=click.Choice(["canvas-gradebook", "moodle-gradebook"]),
    help="Also write a canvas-gradebook or a moodle-gradebook.",
)
@click.option(
    "--out", type=FOLDER, metavar="DIR", help="Where to write that. By default, beside term.csv."
)
@json_option
def command(format_name: str | None, out: Path | None, as_json: bool) -> None:
    """Work out the term's grades, and say what is unsettled.

    They go to results/term.csv. The weights are under 'term' in course.yaml.
    """
    from collections import defaultdict
    from dataclasses import asdict

    from grader.course.issue.issuing import refuse_among_handouts
    from grader.course.term import term_grades, write_term
    from grader.platforms.exporting import term_export, write_export
    from grader.platforms.outgoing import outgoing_marks

    if out and not format_name:
        raise click.UsageError("--out goes with --export.")
    course = open_course()
    if out:
        for problem_set in course.sets.values():
            refuse_among_handouts(problem_set, out)
    grades = term_grades(course, lambda each: outgoing_marks(course, each, say_progress))
    files, notes = [write_term(course, grades)], []
    if format_name:
        export = term_export(format_name, grades)
        files, notes = files + write_export(export, out or files[0].parent), list(export.notes)
    waiting = defaultdict(list)
    for term_grade in grades:
        for name, why in term_grade.unsettled.items():
            waiting[name, why].append(term_grade.student.id)
    unweighted = [name for name in course.sets if name not in course.weights.by_set]
    if as_json:
        report = {
            "files": list(map(str, files)),
            "percent": {each.student.id: each.percent for each in grades},
            "unsettled": [{"set": n, "why": why, "students": s} for (n, why), s in waiting.items()],
            "unweighted": unweighted,
            "notes": list(map(asdict, notes)),
        }
        say_json(report)
        return
    final = sum(not each.unsettled for each in grades)
    say(f"Final for {final:,} of {counted(len(grades), 'student')}.")
    for (name, why), ids in waiting.items():
        who = "everyone" if len(ids) == len(grades) else few(ids)
        say(f"Unsettled: {name}, for {who}. {why}")
    if unweighted:
        say(f"No weight, so not counted: {few(unweighted)}.")
    for line in (
        *(f"Wrote {path}" for path in files),
        *(f"- {n.subject}: {n.text}" for n in notes),
    ):
        say(line)
