import click

from grader.cli.output import say


@click.command()
@click.argument("link", required=False)
@click.option("--forget", is_flag=True, help="Remove every login from this computer.")
def command(link: str | None, forget: bool) -> None:
    """Make `answer` and `submit` talk to your course's server.

    LINK is the one that you were sent. Without it, your sets are listed.
    """
    from contextlib import closing

    from grader.cli.server_client import set_lines
    from grader.errors import GraderError
    from grader.platforms.served.client import Login, read_logins, write_logins

    if forget:
        write_logins([])
        say("This computer no longer holds a login.")
        return
    logins = [Login.from_link(link)] if link else read_logins()
    if not logins:
        raise GraderError("You are not logged in.", "Run `grader login LINK`.")
    for login in logins:
        with closing(login):
            reply = login.ask("sets")
        login.course, login.student, login.course_id = (
            reply["course"],
            reply["student"],
            reply["id"],
        )
        if link:
            write_logins([login, *(other for other in read_logins() if other.url != login.url)])
        say(f"Logged in to {login.course} as {login.student}.")
        for line in set_lines(reply["sets"]):
            say(line)
    say("`grader answer SET` fetches a set into a folder of that name, and starts on it.")
