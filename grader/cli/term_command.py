from pathlib import Path

import click

from grader.cli.course_options import counted, few, json_option, say


@click.command()
@click.option(
    "--export",
    "format_name",
    type=click.Choice(["canvas-gradebook", "moodle-gradebook"]),
    help="Also write the percentages for a gradebook, beside term.csv.",
)
@click.option(
    "--out", type=click.Path(file_okay=False, path_type=Path), help="Another folder for it."
)
@json_option
def command(format_name: str | None, out: Path | None, as_json: bool) -> None:
    """Work out the term's grades, and say what is unsettled.

    They go to results/term.csv. The weights are under 'term' in course.yaml.
    """
    from collections import defaultdict
    from dataclasses import asdict

    from grader.cli.outcome_report import print_progress
    from grader.course.config.settings import load_course
    from grader.course.issue.issuing import refuse_among_handouts
    from grader.course.term import term_standings, write_term
    from grader.platforms.exporting import term_export, write_export
    from grader.platforms.outgoing import outgoing_marks
    from grader.platforms.repositories.actions import refuse_public_repository
    from grader.platforms.repositories.workflow_log import inert_json

    if out and not format_name:
        raise click.UsageError("--out goes with --export.")
    refuse_public_repository()
    course = load_course()
    for problem_set in course.sets.values() if out else ():
        refuse_among_handouts(problem_set, out or Path())
    standings = term_standings(course, lambda each: outgoing_marks(course, each, print_progress))
    files, notes = [write_term(course, standings)], []
    if format_name:
        export = term_export(format_name, standings)
        files, notes = files + write_export(export, out or files[0].parent), list(export.notes)
    waiting = defaultdict(list)
    for standing in standings:
        for name, why in standing.unsettled.items():
            waiting[name, why].append(standing.student.id)
    unweighted = [name for name in course.sets if name not in course.weights.by_set]
    if as_json:
        report = {
            "files": list(map(str, files)),
            "percent": {each.student.id: each.percent for each in standings},
            "unsettled": [{"set": n, "why": why, "students": s} for (n, why), s in waiting.items()],
            "unweighted": unweighted,
            "notes": list(map(asdict, notes)),
        }
        click.echo(inert_json(report))
        return
    final = sum(not each.unsettled for each in standings)
    say(f"Final for {final:,} of {counted(len(standings), 'student')}.")
    for (name, why), ids in waiting.items():
        who = "everyone" if len(ids) == len(standings) else few(ids)
        say(f"Unsettled: {name}, for {who}. {why}")
    if unweighted:
        say(f"No weight, so not counted: {few(unweighted)}.")
    for line in (
        *(f"Wrote {path}" for path in files),
        *(f"- {n.subject}: {n.text}" for n in notes),
    ):
        say(line)
