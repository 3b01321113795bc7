"""What students do with git."""

import os
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

ANSWERS = "week1/answers.txt"


def git(folder, *arguments, **variables):
    identity = ("-c", "user.name=Sample", "-c", "user.email=sample@example.org")
    command = ["git", "-C", folder, *identity, *arguments]
    done = subprocess.run(command, env=os.environ | variables, capture_output=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.decode(errors="replace").strip()


def push(repository, files, *, onto=None, branch="HEAD", date="2001-01-01T00:00:00Z"):
    """Commit the files (a Path makes a link, and None deletes). `onto` rewrites history."""
    with TemporaryDirectory() as name:
        git(name, "clone", "--template=", repository, ".")
        if onto:
            git(name, "reset", "--hard", onto)
        for relative, content in files.items():
            path = Path(name, relative)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.unlink(missing_ok=True)
            if isinstance(content, Path):
                path.symlink_to(content)
            elif content is not None:
                path.write_bytes(content.encode() if isinstance(content, str) else content)
        if files:
            git(name, "add", "--all")
            git(name, "commit", "-m", "Work", GIT_COMMITTER_DATE=date, GIT_AUTHOR_DATE=date)
        git(name, "push", "--force", "origin", branch)
        return git(name, "rev-parse", "HEAD")


def listing(repository):
    return git(repository, "ls-tree", "-r", "--name-only", "HEAD").split("\n")


def show(repository, path):
    return git(repository, "show", f"HEAD:{path}")
