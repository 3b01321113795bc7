import click

from grader.cli.options import number_option, port_option
from grader.cli.web import LOOPBACK, server_extra


@click.command()
@click.option(
    "--host", metavar="HOST", default=LOOPBACK, show_default=True, help="The address to listen on."
)
@port_option
@click.option(
    "--database",
    metavar="URL",
    help="As postgresql://USER@HOST/NAME. By default the last one used, or else SQLite.",
)
@number_option("--jobs", help="Mark in N processes.")
def command(host: str, port: int, database: str | None, jobs: int | None) -> None:
    """Serve the course: sheets in the browser, and marks at once.

    `grader links` gives each student their link, and `grader collect` brings their answers in.
    """
    from grader.course.config.settings import load_course

    course = load_course()
    with server_extra():
        from grader.server.running import serve_course

    def ready(address: str) -> None:
        click.echo(f"Serving {course.title} at {address}")
        click.echo("`grader links --url ADDRESS --out FILE` writes the links. Ctrl-C stops.")

    serve_course(course, host, port, database, jobs, ready)
