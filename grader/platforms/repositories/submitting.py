"""Handing in from the student's own clone."""

import re
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from grader.course.config.times import now
from grader.errors import GraderError, Place
from grader.files import read_record
from grader.handout.answers import ANSWERS_FILE
from grader.handout.identity import SheetId
from grader.handout.record import Handout
from grader.platforms.repositories.git import Git, GitError, without_credentials

REPLY_FILE = "reply.txt"
REPLIES_FILE = ".github/grader/replies.json"
REPLIES_FORMAT = 1

_NOT_IN = "Your answers are saved here, but are NOT handed in."


@dataclass(frozen=True, slots=True)
class Receipt:
    commit: str
    repository: str
    branch: str
    time: datetime  # by the student's own clock
    reply_hours: int | None  # how often the course replies to pushes


def submit(folder: Path, handout: Handout) -> Receipt:
    """Commit the answers alone, and push them to the branch that is collected."""
    git = _with_identity(Git(folder), handout)
    _refuse_uncollected(git, folder, handout)
    remote = _remote(git)
    try:
        git.run("add", "--force", "--", ANSWERS_FILE)
        if not git.succeeds("diff", "--cached", "--quiet", "--", ANSWERS_FILE):
            git.run("commit", "--quiet", f"--message=Submit {handout.set_name}", "--", ANSWERS_FILE)
        branch = _catch_up(git, remote)
        git.run("push", "--quiet", remote, f"HEAD:refs/heads/{branch}")
    except GitError as error:
        fix = f"{_NOT_IN} Put that right, and run `grader submit` again."
        raise GraderError(error.cause, fix) from None
    repository = without_credentials(git.text("remote", "get-url", remote))
    return Receipt(git.text("rev-parse", "HEAD"), repository, branch, now(), _reply_hours(git))


def _reply_hours(git: Git) -> int | None:
    path = Path(git.text("rev-parse", "--show-toplevel"), REPLIES_FILE)
    return read_record(path, REPLIES_FORMAT).get("hours") if path.is_file() else None


def _with_identity(git: Git, handout: Handout) -> Git:
    """Someone new to git has told it no name, and it would refuse to commit."""
    defaults = {
        "user.name": handout.student_name or handout.student,
        "user.email": "student@users.noreply.github.com",
    }
    unset = ((key, value) for key, value in defaults.items() if not git.succeeds("config", key))
    return Git(git.folder, tuple(unset))


def _refuse_uncollected(git: Git, folder: Path, handout: Handout) -> None:
    place = Place(str(folder.absolute()))
    try:
        inside = git.text("rev-parse", "--show-prefix")
    except GitError:
        fix = (
            f"Work in a clone of your repository, or run `grader login` with {handout.student}'s "
            f"link to the server, or upload {ANSWERS_FILE} as you were told to."
        )
        raise GraderError("This folder is not in a git repository.", fix, place) from None
    # A set keeps its folder when it is renamed.
    home = SheetId.parse(handout.sheet).set_name if handout.sheet else handout.set_name
    if inside not in ("", f"{home}/"):
        fix = f"Put your answers in {home}/{ANSWERS_FILE}, in your own repository."
        raise GraderError("Answers are not collected from this folder.", fix, place)
    if (folder / ANSWERS_FILE).is_symlink():
        cause = f"{ANSWERS_FILE} is a link, and links are not followed."
        raise GraderError(cause, "Put the file itself here.", place)


def _remote(git: Git) -> str:
    remotes = git.text("remote").split()
    if "origin" in remotes:
        return "origin"
    if len(remotes) != 1:
        fix = "Run `git remote add origin ADDRESS`, with the address of your repository."
        raise GraderError("git does not know where to send your answers.", fix)
    return remotes[0]


def _catch_up(git: Git, remote: str) -> str:
    """Take in what the instructor has pushed, and name the default branch."""
    listing = git.text("ls-remote", "--symref", remote)
    default = re.search(r"^ref: refs/heads/(\S+)\tHEAD$", listing, re.MULTILINE)
    branch = default[1] if default else git.text("branch", "--show-current")
    if f"refs/heads/{branch}" not in listing.split():
        return branch
    git.run("fetch", "--quiet", remote, f"refs/heads/{branch}")
    try:
        git.run("merge", "--quiet", "--ff", "--no-edit", "--autostash", "FETCH_HEAD")
    except GitError:
        clashing = git.text("diff", "--name-only", "--diff-filter=U").split("\n")
        if not git.succeeds("merge", "--abort"):
            raise
        cause = f"{', '.join(clashing)} was changed both here and in your repository online."
        fix = f"{_NOT_IN} Run `git pull --no-rebase`, keep the lines you want, and commit."
        raise GraderError(cause, f"{fix} Then run `grader submit` again.") from None
    return branch
