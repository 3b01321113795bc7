"""A fault in what a user gave us, with its place, cause and fix."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Place:
    path: str
    line: int | None = None

    def __str__(self) -> str:
        return self.path if self.line is None else f"{self.path}:{self.line}"


class GraderError(Exception):
    """Bad input. Commands print it and exit with 1; any other exception is our own bug."""

    def __init__(self, cause: str, fix: str = "", place: Place | None = None) -> None:
        # Passing all three up lets the error cross a process boundary.
        super().__init__(cause, fix, place)
        self.cause = cause
        self.fix = fix
        self.place = place

    def __str__(self) -> str:
        message = f"{self.cause} {self.fix}".rstrip()
        return f"{self.place}: {message}" if self.place else message


class ExerciseError(GraderError):
    """The exercise is at fault, so no student may lose a mark by it."""


class SeveralErrors(GraderError):
    """Every fault in an input, so that one run shows all that needs mending."""

    def __init__(self, errors: Sequence[GraderError]) -> None:
        super().__init__("\n".join(map(str, errors)))
        self.args = (errors,)
        self.errors = tuple(errors)


def raise_all(errors: Sequence[GraderError]) -> None:
    """Raise the errors, if there are any."""
    if errors:
        raise errors[0] if len(errors) == 1 else SeveralErrors(errors)


def did_you_mean(word: str, known: Iterable[str], otherwise: str = "") -> str:
    """A sentence that suggests the nearest known word, or `otherwise` if none is near."""
    import difflib

    by_folded = {name.casefold(): name for name in known}
    close = difflib.get_close_matches(word.casefold(), by_folded, n=1)
    return f"Did you mean '{by_folded[close[0]]}'?" if close else otherwise


def shortened(text: str, longest: int = 60) -> str:
    """Text that is short enough to quote in a message."""
    return text if len(text) <= longest else f"{text[: longest - 1]}…"


def command(*words: str) -> str:
    """A grader command for a message to offer, ready to paste."""
    import shlex

    return f"`grader {shlex.join(words)}`"
