import click

from grader.cli.course import open_set, workers
from grader.cli.options import jobs_option, json_option, set_argument
from grader.cli.output import counted, few, say, say_json


@click.command()
@set_argument
@click.option("--redraw", multiple=True, metavar="STUDENT", help="Give this student new data.")
@click.option(
    "--replace",
    "replaced",
    multiple=True,
    metavar="EXERCISE",
    help="Start this exercise afresh for everyone, while no answers have come in.",
)
@click.option(
    "--new", is_flag=True, help="Treat a set, exercise or student that looks renamed as new."
)
@jobs_option
@json_option
def command(
    set_name: str,
    redraw: tuple[str, ...],
    replaced: tuple[str, ...],
    new: bool,
    jobs: int | None,
    as_json: bool,
) -> None:
    """Draw each student's data and write their handout.

    Running it again keeps everyone's data, and adds students and exercises that are new.
    """
    from dataclasses import asdict

    from grader.course.issue.issuing import issue_set
    from grader.platforms.served.access import served_note

    course, problem_set = open_set(set_name)
    again = [course.roster.require(student) for student in redraw]
    with workers(jobs, "Issuing") as pool:
        issue = issue_set(course, problem_set, pool, again, replaced, new)
    if as_json:
        say_json({"handouts": str(problem_set.handouts), **asdict(issue)})
        return
    for path in issue.copied:
        say(f"Copied {path} from the library. Edit this copy to fix the exercise.")
    say(f"Wrote {counted(issue.students, 'handout')} to {problem_set.handouts}.")
    if issue.drawn < issue.students:
        say(f"Data were drawn for {counted(issue.drawn, 'student')}; the rest keep theirs.")
    if issue.edited:
        say(f"The sheets now follow your edits to {few(issue.edited)}.")
    for name, pictures in issue.kept_pictures.items():
        say(
            f"The sheets keep {few(pictures)} as issued, though the file has changed or gone. "
            f"To show another, give it a new name in {name}, or use --replace {name}."
        )
    if issue.leavers:
        say(f"No longer on the roster, with their records kept: {few(issue.leavers)}.")
    if issue.typed_in:
        say(
            f"The answers.txt under {problem_set.handouts} was typed in, and is left as it is, for "
            f"{few(issue.typed_in)}. Hand out with `grader publish`, which sends a blank one."
        )
    for heading, field in course.roster.passed_over.items():
        say(f"The roster's '{heading}' is not used. If it is the students' own, head it '{field}'.")
    if served := served_note(course, problem_set):
        say(served)
    say(f"Commit {problem_set.issued}: marking needs it.")
    for name, doubts in issue.doubts.items():
        fix = f"Before handing out, mend it and run `grader issue {set_name} --replace {name}`."
        say("\n".join((*(f"Note: {doubt}" for doubt in doubts), fix)), err=True)
