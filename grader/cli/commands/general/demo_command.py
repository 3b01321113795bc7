from itertools import count
from pathlib import Path

import click

from grader.cli.course import workers
from grader.cli.options import FOLDER, number_option, port_option
from grader.cli.output import counted, say
from grader.cli.output.progress import progress_bar
from grader.cli.web import LOOPBACK, server_extra


@click.command()
@click.argument("folder", metavar="[DIR]", required=False, type=FOLDER)
@number_option("--students", 12, 100_000, default=400, help="The size of the class.")
@click.option(
    "--serve", is_flag=True, help="Then serve it, with a link for a student and for staff."
)
@port_option
def command(folder: Path | None, students: int, serve: bool, port: int) -> None:
    """Run a sample course from issue to report, in a new folder."""
    from grader.course.demo import DEMO_SET, Demo
    from grader.course.marks import GRADES_FILE, read_marks, show_marks
    from grader.handout.record import SHEET_FILE
    from grader.platforms.served.access import STAFF, course_access

    if serve:
        with server_extra():
            from grader.server.running import serve_course
    folder = folder or _unused_folder()
    say(f"Making a course of {counted(students, 'simulated student')} in {folder}.")
    demo = Demo.start(folder, students)
    problem_set = demo.problem_set
    say(f"Issuing {', '.join(problem_set.exercises)}: deriving the answers, drawing the data.")
    with workers(None, "Issuing") as pool:
        demo.issue(pool)
    with workers(None, "Grading the keys") as pool:
        say(f"Handing in the keys: {demo.grade_keys(pool)} of {students} get full marks.")
    with workers(None, "Grading") as pool:
        results = demo.grade_class(pool)
    say(f"Handing in the students' own work: the mean is {show_marks(results.mean)}.\n")

    marks = read_marks(problem_set)
    say(f"  {'student':10}{'score':>6} {'max':>4}  who")
    for student, habit in demo.examples():
        if row := marks.get(student.id):
            say(f"  {row.student:10}{show_marks(row.score):>6} {show_marks(row.max):>4}  {habit}")
    with progress_bar("Analysing the marks"):
        report = demo.report()
    mistaken, _ = demo.examples()[1]
    say("\nWhere to look next:")
    for label, path in (
        ("a sheet", problem_set.handout(mistaken) / SHEET_FILE),
        ("its feedback", problem_set.feedback_page(mistaken)),
        ("the grades", problem_set.results / GRADES_FILE),
        ("the report", report),
        ("an exercise", folder / "exercises" / f"{problem_set.exercises[0]}.yaml"),
    ):
        say(f"  {label:14}{path}")
    say(f"\nIn {folder}, try `grader explain {DEMO_SET} {mistaken.id}`.")
    say("To start a course of your own, run `grader init DIR`.")
    if not serve:
        return
    with workers(None, "Issuing") as pool:
        course = demo.add_live_set(pool)

    def ready(address: str) -> None:
        access = course_access(folder)
        say(f"\nAs a student: {access.link(mistaken.key, address)}")
        say(f"As staff:     {access.link(STAFF, address)}\nCtrl-C stops the server.")

    serve_course(course, LOOPBACK, port, None, None, ready)


def _unused_folder() -> Path:
    names = (f"grader-demo-{n}" if n > 1 else "grader-demo" for n in count(1))
    return next(path for path in map(Path, names) if not path.exists())
