"""The students' accounts on GitHub: creating their repositories, inviting them, and who is in."""

import re
from collections.abc import Callable, Collection

from grader.course.config.roster import Student
from grader.course.config.settings import Course
from grader.errors import GraderError
from grader.platforms.outcomes import State, StudentOutcome, with_progress
from grader.platforms.repositories.github_api import ApiError, GitHub, NotFound
from grader.platforms.repositories.remotes import OnGitHub, find_remotes

_LOGIN = re.compile(r"(?:(?:https?://)?(?:www\.)?github\.com/)?([A-Za-z0-9][A-Za-z0-9_-]*)/?")


def login_of(student: Student) -> str | None:
    """The username, also where the student gave the address of their profile."""
    written = _LOGIN.fullmatch(student.github)
    return written[1].lower() if written else None


def set_up_repositories(
    course: Course, fill: Callable[[], Collection[str]], notify: Callable[[str], None]
) -> list[StudentOutcome]:
    """Create what is missing, `fill` them all, and invite the students whose ids it returns.

    So nobody is invited to an empty repository, wherever GitHub's limits stop the run.
    """
    remotes = {s: r for s, r in find_remotes(course).items() if isinstance(r, OnGitHub)}
    if not remotes:
        fix = "Add 'github' to course.yaml, with an 'organisation' and a 'prefix'."
        raise GraderError("No student's repository is on GitHub, so none can be created.", fix)
    _refuse_shared_logins(course)
    github = GitHub(notify)
    for organisation in sorted({remote.owner for remote in remotes.values()}):
        _refuse_open_organisation(github, organisation, course)
    outcomes: dict[Student, StudentOutcome] = {}

    def for_each(
        step: Callable[[GitHub, Student, OnGitHub], StudentOutcome], ids: Collection[str]
    ) -> None:
        # One at a time, as GitHub asks.
        chosen = [student for student in remotes if student.id in ids]
        for student in with_progress(chosen, len(chosen), notify):
            try:
                outcomes[student] = step(github, student, remotes[student])
            except ApiError as error:
                outcomes[student] = StudentOutcome(student.id, State.FAILED, (str(error),))

    for_each(_create, {student.id for student in remotes})
    for_each(_invite, fill())
    return list(outcomes.values())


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


def _create(github: GitHub, student: Student, remote: OnGitHub) -> StudentOutcome:
    if not github.exists(remote.api_path):
        github.call("POST", f"/orgs/{remote.owner}/repos", {"name": remote.name, "private": True})
    return StudentOutcome(student.id, State.NOT_INVITED, ("Their repository has no handout yet.",))


def _invite(github: GitHub, student: Student, remote: OnGitHub) -> StudentOutcome:
    found = access(github, student, remote.api_path)
    if found.state is not State.NOT_INVITED:
        return found
    for invitation in _invitations(github, student, remote.api_path):
        github.call("DELETE", f"{remote.api_path}/invitations/{invitation}")
    # `push` and no more: an administrator could make the repository public, or delete it.
    github.call(
        "PUT", f"{remote.api_path}/collaborators/{login_of(student)}", {"permission": "push"}
    )
    return StudentOutcome(student.id, State.INVITED)


def access(github: GitHub, student: Student, api_path: str) -> StudentOutcome:
    """How far the student is from being able to push."""
    login = login_of(student)
    if login and github.exists(f"{api_path}/collaborators/{login}"):
        return StudentOutcome(student.id, State.ACCEPTED)
    if not login or not github.exists(f"/users/{login}"):
        notes = (f"GitHub has no user '{student.github}'.",) if student.github else ()
        return StudentOutcome(student.id, State.NO_ACCOUNT, notes)
    expired = _invitations(github, student, api_path).values()
    if not all(expired):
        return StudentOutcome(student.id, State.NOT_ACCEPTED)
    lapsed = "The invitation has expired. " if expired else ""
    return StudentOutcome(
        student.id, State.NOT_INVITED, (f"{lapsed}Run `grader publish SET --create`.",)
    )


def _invitations(github: GitHub, student: Student, api_path: str) -> dict[int, bool]:
    """Whether each of the student's invitations has expired, by its id."""
    return {
        invitation["id"]: invitation.get("expired", False)
        for invitation in github.pages(f"{api_path}/invitations")
        if invitation["invitee"] and invitation["invitee"]["login"].lower() == login_of(student)
    }
