"""Running git."""

import os
import re
import subprocess
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from grader.errors import GraderError

TIME_LIMIT = 300  # seconds, for one git command

# Set inside hooks and aliases, these would turn every command on the caller's repository.
_REPOSITORY_VARIABLES = re.compile(
    "GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|NAMESPACE|(ALTERNATE_)?OBJECT_DIRECTOR(Y|IES))"
)
_CREDENTIALS = re.compile(r"(?<=://)[^/@\s]+@")


class GitError(GraderError):
    """git refused or failed. The cause is in its own words."""


@dataclass(frozen=True, slots=True)
class Git:
    folder: Path
    # Given through the environment, so that a token is on no command line and in no file.
    settings: tuple[tuple[str, str], ...] = field(default=(), repr=False)
    variables: Mapping[str, str] = field(default_factory=dict)

    def text(self, *arguments: str) -> str:
        return self.run(*arguments).decode(errors="replace").strip()

    def succeeds(self, *arguments: str) -> bool:
        try:
            self.run(*arguments)
        except GitError:
            return False
        return True

    def run(self, *arguments: str, stdin: bytes = b"") -> bytes:
        try:
            done = subprocess.run(
                ["git", "-C", str(self.folder), *arguments],
                env=self._environment(),
                input=stdin,
                capture_output=True,
                timeout=TIME_LIMIT,
                check=False,
            )
        except FileNotFoundError:
            raise GraderError("git is not installed.", "Install it from git-scm.com.") from None
        except subprocess.TimeoutExpired:
            raise GitError(f"git {arguments[0]} took more than {TIME_LIMIT} seconds.") from None
        if done.returncode:
            raise GitError(f"git {arguments[0]} failed: {_complaint(done.stderr or done.stdout)}.")
        return done.stdout

    def _environment(self) -> dict[str, str]:
        names = (name for name in os.environ if not _REPOSITORY_VARIABLES.fullmatch(name))
        environment = {name: os.environ[name] for name in names}
        environment.update(self.variables, LC_ALL="C", GIT_LITERAL_PATHSPECS="1")
        first = int(environment.get("GIT_CONFIG_COUNT") or 0)
        for index, (key, value) in enumerate(self.settings, first):
            environment[f"GIT_CONFIG_KEY_{index}"] = key
            environment[f"GIT_CONFIG_VALUE_{index}"] = value
        environment["GIT_CONFIG_COUNT"] = str(first + len(self.settings))
        return environment


def without_credentials(text: str) -> str:
    return _CREDENTIALS.sub("", text)


def _complaint(output: bytes) -> str:
    lines = output.decode(errors="replace").splitlines()
    said = " ".join(line.removeprefix("fatal:") for line in lines if not line.startswith("hint:"))
    return " ".join(without_credentials(said).split())[:400].rstrip(".")
