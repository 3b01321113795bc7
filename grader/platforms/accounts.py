"""The students' accounts on GitHub: creating their repositories, inviting them, and who is in."""

import re
from collections.abc import Callable, Iterator

from grader.course.roster import Student
from grader.course.settings import Course
from grader.errors import GraderError
from grader.platforms.github_api import ApiError, GitHub, NotFound
from grader.platforms.outcomes import Outcome, State, with_progress
from grader.platforms.remotes import OnGitHub, find_remotes

_LOGIN = re.compile(r"(?:(?:https?://)?(?:www\.)?github\.com/)?([A-Za-z0-9][A-Za-z0-9_-]*)/?")


def login_of(student: Student) -> str | None:
    """The username, also where the student gave the address of their profile."""
    written = _LOGIN.fullmatch(student.github)
    return written[1].lower() if written else None


def create_repositories(course: Course, tell: Callable[[str], None]) -> Iterator[Outcome]:
    """One at a time, as GitHub asks. Whatever is already there is left alone."""
    remotes = {s: r for s, r in find_remotes(course).items() if isinstance(r, OnGitHub)}
    if not remotes:
        fix = "Add 'github' to course.yaml, with an 'organisation' and a 'prefix'."
        raise GraderError("No student's repository is on GitHub, so none can be created.", fix)
    _refuse_shared_logins(course)
    github = GitHub(tell)
    for organisation in sorted({remote.owner for remote in remotes.values()}):
        _refuse_open_organisation(github, organisation, course)
    for student, remote in with_progress(remotes.items(), len(remotes), tell):
        try:
            yield _set_up(github, student, remote)
        except ApiError as error:
            yield Outcome(student.id, State.FAILED, (str(error),))


def _refuse_shared_logins(course: Course) -> None:
    holders: dict[str, Student] = {}
    for student in course.roster:
        if (login := login_of(student)) and holders.setdefault(login, student) is not student:
            cause = f"'{holders[login].id}' and '{student.id}' have the same account, {login}."
            raise GraderError(cause, "Correct the roster's github column.")


def _refuse_open_organisation(github: GitHub, organisation: str, course: Course) -> None:
    try:
        facts = github.call("GET", f"/orgs/{organisation}")
    except NotFound:
        fix = "Create it on GitHub first. A personal account will not do."
        raise GraderError(f"GitHub has no organisation '{organisation}'.", fix) from None
    if facts.get("default_repository_permission") == "none":
        return
    members = {member["login"].lower() for member in github.pages(f"/orgs/{organisation}/members")}
    if inside := [student.id for student in course.roster if login_of(student) in members]:
        cause = (
            f"Members of {organisation} can read all its repositories, "
            f"and these students are members: {', '.join(inside[:10])}."
        )
        raise GraderError(cause, "Set the organisation's base permission to 'No permission'.")


def _set_up(github: GitHub, student: Student, remote: OnGitHub) -> Outcome:
    if not github.exists(remote.api_path):
        github.call("POST", f"/orgs/{remote.owner}/repos", {"name": remote.name, "private": True})
    found = access(github, student, remote.api_path)
    if found.state is not State.NOT_INVITED:
        return found
    for invitation in _invitations(github, student, remote.api_path):
        github.call("DELETE", f"{remote.api_path}/invitations/{invitation}")
    # `push` and no more: an administrator could make the repository public, or delete it.
    github.call(
        "PUT", f"{remote.api_path}/collaborators/{login_of(student)}", {"permission": "push"}
    )
    return Outcome(student.id, State.INVITED)


def access(github: GitHub, student: Student, api_path: str) -> Outcome:
    """How far the student is from being able to push."""
    login = login_of(student)
    if login and github.exists(f"{api_path}/collaborators/{login}"):
        return Outcome(student.id, State.ACCEPTED)
    if not login or not github.exists(f"/users/{login}"):
        notes = (f"GitHub has no user '{student.github}'.",) if student.github else ()
        return Outcome(student.id, State.NO_ACCOUNT, notes)
    expired = _invitations(github, student, api_path).values()
    if not all(expired):
        return Outcome(student.id, State.NOT_ACCEPTED)
    lapsed = "The invitation has expired. " if expired else ""
    return Outcome(student.id, State.NOT_INVITED, (f"{lapsed}Run `grader publish SET --create`.",))


def _invitations(github: GitHub, student: Student, api_path: str) -> dict[int, bool]:
    """Whether each of the student's invitations has expired, by its id."""
    return {
        invitation["id"]: invitation.get("expired", False)
        for invitation in github.pages(f"{api_path}/invitations")
        if invitation["invitee"] and invitation["invitee"]["login"].lower() == login_of(student)
    }
