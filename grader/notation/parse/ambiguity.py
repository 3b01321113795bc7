"""Places where a text has more than one reading, and the search through all its readings.

The grammar calls `choose` at such a place, which refuses the text. `all_readings` then reads the
text again once for each choice.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextvars import ContextVar
from types import MappingProxyType
from typing import TypeAlias, TypeVar

from grader.notation.problems import NotationError, Reason

MOST_PLACES = 2

Fork: TypeAlias = tuple[str, int]  # the rule, and the offset in the text
_T = TypeVar("_T")
_chosen: ContextVar[Mapping[Fork, int]] = ContextVar("chosen", default=MappingProxyType({}))


class AmbiguityError(NotationError):
    fork: Fork
    count: int  # of the readings at that place


class _TooManyPlacesError(Exception):
    pass


def chosen(place: Fork) -> int | None:
    """Which reading is being tried at the place, if one is."""
    return _chosen.get().get(place)


def choose(place: Fork, shown: Sequence[str], count: int = 2, subject: str = "This") -> int:
    """The number of the reading to take. `shown` is two of them, for the message."""
    if (choice := chosen(place)) is not None:
        return choice
    cause = f"{subject} can mean {' or '.join(shown)}."
    error = AmbiguityError(cause, "Type the one you mean.", place[1], Reason.AMBIGUOUS)
    error.fork, error.count = place, count
    raise error


def all_readings(read: Callable[[], _T]) -> list[_T]:
    """What `read` gives for each choice that is valid; nothing if there are too many places."""
    try:
        return list(_readings(read, {}))
    except _TooManyPlacesError:
        return []


def _readings(read: Callable[[], _T], choices: Mapping[Fork, int]) -> Iterator[_T]:
    found: list[_T] = []
    further: list[Mapping[Fork, int]] = []
    token = _chosen.set(choices)
    try:
        found.append(read())
    except AmbiguityError as error:
        if len(choices) == MOST_PLACES:
            raise _TooManyPlacesError from None
        further = [{**choices, error.fork: choice} for choice in range(error.count)]
    except NotationError:
        pass
    finally:
        _chosen.reset(token)
    yield from found
    for more in further:
        yield from _readings(read, more)
