"""The files of a new course."""

import re
import secrets
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from grader.course.config.settings import COURSE_FILE, EXERCISES_FOLDER, ROSTER_FILE, load_course
from grader.course.config.specs import copy_exercise, issued_pictures, spec_paths
from grader.errors import GraderError, Place
from grader.files import LOCK_FILE, read_bytes, write_file
from grader.yamlfile import read_yaml

FIRST_SET = {"week1": {"exercises": ["coin-mle", "sentence-letters", "fish-slope"]}}
# What a set keeps from one year to the next.
_LASTING = (
    "title",
    "exercises",
    "paper",
    "attempts",
    "attempt_penalty",
    "part_attempts",
    "lint_waived",
)

_SETTINGS = """\
# Keep this repository private: the seed and the specs give away every answer.
format: 1
title: {title}
seed: {seed}
roster: {roster}   # id, and optionally name, email, github, repo
{github}sets:
{sets}{term}"""
_GITHUB = """\
github:
  organisation: {organisation}
  # prefix: what this year's repositories start with
"""
_SET = """\
  {name}:
{fields}    # due: 2027-02-01 17:00 Europe/London
"""
_SAMPLE_ROSTER = "id,name,email\n" + "".join(
    f"sample{n},Sample Student {n},sample{n}@example.org\n" for n in (1, 2, 3)
)
_EXERCISES_NOTE = """\
Your own exercises go here. `grader issue` also copies here each library exercise that a set names.
That copy is the one to edit: fix it and run `grader grade` again to regrade.
"""
_IGNORED = f"""\
/handouts/
/results/
/out/
/feedback/
/links.csv
*-preview.html
{LOCK_FILE}
.*.tmp
"""


def create_course(folder: Path, previous: Path | None = None) -> None:
    """Start a course. With `previous`, it has that course's sets and exercises, and a new seed."""
    if (folder / COURSE_FILE).exists():
        raise GraderError(
            "There is a course here already.", "Name a new folder.", Place(str(folder))
        )
    if previous:
        settings = _carry_over(previous, folder)
    else:
        settings = _settings_text("Probability and estimation", FIRST_SET)
    for name, text in (
        (ROSTER_FILE, _SAMPLE_ROSTER),
        (f"{EXERCISES_FOLDER}/README.md", _EXERCISES_NOTE),
    ):
        if not (folder / name).exists():
            write_file(folder / name, text)
    ignored = folder / ".gitignore"
    before = read_bytes(ignored) + b"\n" if ignored.exists() else b""
    write_file(ignored, before + _IGNORED.encode())
    # Last, so that an interrupted run can be repeated.
    write_file(folder / COURSE_FILE, settings)


def _settings_text(
    title: str, sets: Mapping[str, Mapping[str, Any]], organisation: str = "", term: object = None
) -> str:
    return _SETTINGS.format(
        title=_scalar(title),
        # A leading letter keeps other YAML tools from reading the seed as a number.
        seed=f"f{secrets.token_hex(16)}",
        roster=ROSTER_FILE,
        github=_GITHUB.format(organisation=_scalar(organisation)) if organisation else "",
        sets="".join(
            _SET.format(name=_scalar(name), fields=_lasting(fields))
            for name, fields in sets.items()
        ),
        term=f"term: {_flow(term)}\n" if term else "",
    )


def _lasting(fields: Mapping[str, Any]) -> str:
    return "".join(f"    {key}: {_flow(fields[key])}\n" for key in _LASTING if fields.get(key))


def _flow(value: object) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_scalar(key)}: {_flow(x)}" for key, x in value.items()) + "}"
    return f"[{', '.join(map(_flow, value))}]" if isinstance(value, list) else _scalar(str(value))


def _scalar(text: str) -> str:
    plain = (
        all(letter.isalnum() or letter in " ./_-" for letter in text)
        and text[:1].isalnum()
        and not re.fullmatch("0[0-9]+", text)
    )
    return text if plain else "'" + " ".join(text.split()).replace("'", "''") + "'"


def _carry_over(previous: Path, folder: Path) -> str:
    """Copy last year's exercises. Its students, dates and decisions stay behind."""
    course = load_course(previous)
    library = previous / EXERCISES_FOLDER
    for path in (path for path in library.rglob("*") if path.is_file()):
        write_file(folder / path.relative_to(previous), read_bytes(path))
    for each in course.sets.values():
        for name, path in spec_paths(each).items():
            if path.is_relative_to(previous) and ".." not in path.relative_to(previous).parts:
                copy = folder / path.relative_to(previous)
                copy_exercise(path, copy, issued_pictures(each, name))
    fields = read_yaml(previous / COURSE_FILE).data
    return _settings_text(course.title, fields["sets"], course.organisation, fields.get("term"))
