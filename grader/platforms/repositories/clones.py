"""Bare copies of students' repositories. With no files checked out, no link is ever followed."""

import base64
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar
from urllib.parse import urlencode

from grader.course.config.roster import Student
from grader.errors import GraderError
from grader.platforms.outcomes import with_progress
from grader.platforms.repositories.git import Git, GitError
from grader.platforms.repositories.github_api import ApiError, GitHub, NotFound, server_url
from grader.platforms.repositories.remotes import OnGitHub, Remote

AT_ONCE = 8
PUSH_ATTEMPTS = 3

_SETTINGS = (
    ("safe.bareRepository", "all"),
    # The copy is thrown away, and most of it is a wheel that is compressed already.
    ("gc.auto", "0"),
    ("maintenance.auto", "false"),
    ("fastimport.unpackLimit", "0"),
    ("core.compression", "0"),
    ("http.postBuffer", "50m"),  # some proxies refuse a push that is sent in chunks
)

T = TypeVar("T")
Files = Mapping[str, bytes]  # path in the repository → content


class Unavailable(GraderError):
    """One student's repository cannot be used."""


class Missing(Unavailable):
    """It is not there."""


@dataclass(frozen=True, slots=True)
class TreeEntry:
    mode: str
    blob: str
    size: int

    @property
    def is_file(self) -> bool:
        return self.mode.startswith("100")


@dataclass(frozen=True, slots=True)
class Clone:
    git: Git
    url: str
    branches: Mapping[str, str]  # name → commit
    branch: str  # the default one
    github: GitHub | None = None
    api_path: str = ""
    public: bool = False

    @property
    def head(self) -> str | None:
        return self.branches.get(self.branch)

    @property
    def activity_path(self) -> str:
        return f"{self.api_path}/activity?{urlencode({'ref': self.branch})}"

    def entries(self, commit: str | None, folders: Iterable[str]) -> dict[str, TreeEntry]:
        """What is directly in these folders, and at the top."""
        if commit is None:
            return {}
        listing = self.git.run("ls-tree", "-lz", commit, "--", ".", *(f"{f}/" for f in folders))
        entries = {}
        for line in filter(None, listing.decode(errors="replace").split("\0")):
            details, _, path = line.partition("\t")
            mode, _, blob, size = details.split()
            entries[path] = TreeEntry(mode, blob, int(size) if size.isdigit() else 0)
        return entries

    def read(self, entry: TreeEntry) -> bytes:
        return self.git.run("cat-file", "blob", entry.blob)

    def obtain(self, commits: set[str]) -> set[str]:
        """Those that are here, or can be fetched although no branch holds them now."""
        here = set(self.git.text("rev-list", "--all").split())
        fetch = ("fetch", "--quiet", "--no-tags", "--", self.url)
        return {commit for commit in commits if commit in here or self.git.succeeds(*fetch, commit)}

    def push(self, plan: Callable[["Clone"], Files], message: str, emptied: str = "") -> bool:
        """Add a commit with the planned files, and say whether it changed anything.

        `emptied` names a folder that keeps no other files.
        """
        clone = self
        for _ in range(PUSH_ATTEMPTS - 1):
            try:
                return clone._push(plan(clone), message, emptied)
            except GitError:
                # The student may have pushed meanwhile. Their commit is built on, never replaced.
                self.git.run("fetch", "--quiet", "--", self.url, "+refs/heads/*:refs/heads/*")
                before, clone = clone, replace(self, branches=_branches(self.git))
                if clone.head == before.head:
                    raise
        return clone._push(plan(clone), message, emptied)

    def _push(self, files: Files, message: str, emptied: str) -> bool:
        draft = "refs/grader/draft"
        author = f"grader <grader@users.noreply.github.com> {int(time.time())} +0000"
        stream = [f"commit {draft}\ncommitter {author}\n".encode(), _counted(message.encode())]
        if self.head:
            stream.append(f"from {self.head}\n".encode())
        if emptied:
            stream.append(f"D {emptied}\n".encode())
        for path, data in files.items():
            stream += [f"M 100644 inline {path}\n".encode(), _counted(data)]
        self.git.run("fast-import", "--quiet", "--force", stdin=b"".join(stream))
        if self.head and not self.git.run("diff-tree", self.head, draft):
            return False
        self.git.run("push", "--quiet", "--", self.url, f"{draft}:refs/heads/{self.branch}")
        return True


def _counted(data: bytes) -> bytes:
    return b"data %d\n%b\n" % (len(data), data)


def visit_all(
    remotes: Mapping[Student, Remote],
    visit: Callable[[Student, Clone], T],
    notify: Callable[[str], None],
) -> Iterator[tuple[Student, T | GraderError]]:
    """Visit several repositories at once. One that fails gives its error, and stops no other."""
    on_github = any(isinstance(remote, OnGitHub) for remote in remotes.values())
    github = GitHub(notify) if on_github else None

    def attempt(student: Student) -> tuple[Student, T | GraderError]:
        try:
            with TemporaryDirectory(prefix="grader-", ignore_cleanup_errors=True) as folder:
                return student, visit(student, _clone(remotes[student], Path(folder), github))
        except (GitError, ApiError, Unavailable) as error:
            return student, error

    pool = ThreadPoolExecutor(AT_ONCE)
    try:
        yield from with_progress(pool.map(attempt, remotes), len(remotes), notify)
    finally:
        if github:
            github.stopped.set()
        pool.shutdown(cancel_futures=True)


def _clone(remote: Remote, folder: Path, github: GitHub | None) -> Clone:
    if isinstance(remote, OnGitHub) and github:
        return _clone_from_github(remote, folder, github)
    if isinstance(remote, Path) and not (remote.exists() or Path(f"{remote}.git").exists()):
        raise Missing(f"There is no repository at {remote}.", "Check the roster's repo column.")
    return _fetch(str(remote), folder)


def _clone_from_github(remote: OnGitHub, folder: Path, github: GitHub) -> Clone:
    try:
        facts = github.call("GET", remote.api_path)
    except NotFound:
        cause = f"GitHub has no repository {remote}, or the token cannot see it."
        raise Missing(cause, "`grader publish SET --create` makes it.") from None
    login = base64.b64encode(f"x-access-token:{github.token}".encode()).decode()
    header = f"http.{server_url()}/.extraHeader"
    settings = (
        (header, ""),  # drops any inherited header
        (header, f"Authorization: Basic {login}"),
        ("http.followRedirects", "false"),  # git would take the header along
        ("credential.helper", ""),
    )
    # GitHub's name for it, since it may have been renamed.
    clone = _fetch(f"{server_url()}/{facts['full_name']}.git", folder, settings)
    return replace(
        clone,
        branch=facts["default_branch"],
        github=github,
        api_path=f"/repos/{facts['full_name']}",
        public=not facts["private"] or facts.get("visibility") == "internal",
    )


def _fetch(url: str, folder: Path, settings: tuple[tuple[str, str], ...] = ()) -> Clone:
    # A repository on this machine runs its own hooks on a push, and they must not see a token.
    git = Git(
        folder,
        settings + _SETTINGS,
        {"GIT_TERMINAL_PROMPT": "0", "GH_TOKEN": "", "GITHUB_TOKEN": ""},
    )
    git.run("clone", "--quiet", "--bare", "--no-local", "--no-tags", "--template=", "--", url, ".")
    branches = _branches(git)
    return Clone(git, url, branches, _default_branch(git, branches))


def _branches(git: Git) -> dict[str, str]:
    lines = git.text("for-each-ref", "--format=%(refname:lstrip=2) %(objectname)", "refs/heads")
    return dict(line.rsplit(" ", 1) for line in lines.split("\n") if line)


def _default_branch(git: Git, branches: Mapping[str, str]) -> str:
    named = git.text("branch", "--show-current")
    if named in branches or not branches:
        return named
    # A bare repository goes on naming the branch it was made with, even if nobody pushes to it.
    usual = [name for name in ("main", "master") if name in branches] or list(branches)
    if len(usual) > 1:
        cause = "The repository has several branches, and none is its default."
        raise Unavailable(cause, "Choose one there with `git symbolic-ref HEAD refs/heads/NAME`.")
    return usual[0]
