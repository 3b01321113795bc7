"""Checks on the values that a spec passes to a function. The caller adds the place to a fault."""

from flint import arb, fmpq

from grader.errors import ExerciseError
from grader.notation.figures import show_exact
from grader.notation.values import Real, Value

CELL_LIMIT = 100_000


def as_label(value: Value) -> str:
    """The text that stands for an outcome, so that 3 and "3" are the same one."""
    if isinstance(value, str):
        return value
    if isinstance(value, tuple):
        return f"({', '.join(map(as_label, value))})"
    if isinstance(value, dict):
        raise _wrong(value, "an outcome")
    return show_exact(int(value) if isinstance(value, bool) else value, 15)


def as_vector(value: Value) -> tuple[Value, ...]:
    if isinstance(value, tuple):
        return value
    helpers: dict[type, str] = {
        str: "words(…) gives the words of a text.",
        dict: "entries(…) gives a table's.",
    }
    raise _wrong(value, "a list", helpers.get(type(value), ""))


def as_table(value: Value) -> dict[str, Value]:
    if isinstance(value, dict):
        return value
    raise _wrong(value, "a table", "labelled(labels, entries) makes one.")


def as_real(value: Value) -> Real:
    if isinstance(value, (int, fmpq, arb)):
        return value
    raise _wrong(value, "a number")


def as_amount(value: Value) -> Real:
    """A count or a weight, which need not be whole."""
    if (amount := as_real(value)) < 0:
        raise _wrong(value, "a number that is not negative")
    return amount


def as_whole(value: Value, least: int, most: int | None = None, user: str = "This") -> int:
    number = int(value) if isinstance(value, (int, fmpq)) and value.denominator == 1 else least - 1
    if number < least or (most is not None and number > most):
        reach = "up" if most is None else f"to {most:,}"
        raise _wrong(value, f"a whole number from {least} {reach}", user=user)
    return number


def check_size(size: int, limit: int = CELL_LIMIT) -> None:
    if size > limit:
        raise ExerciseError(f"This has {size:,} entries; the limit is {limit:,}.", "Use fewer.")


def _wrong(value: Value, wanted: str, fix: str = "", user: str = "This") -> ExerciseError:
    kinds: dict[type, str] = {tuple: "a list", dict: "a table"}
    found = kinds.get(type(value)) or f"'{as_label(value)[:40]}'"
    return ExerciseError(f"{user} needs {wanted}, but is given {found}.", fix or "Give it one.")
