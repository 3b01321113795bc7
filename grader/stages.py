"""Taking several students through each stage of some work together.

A student's work is a generator that pauses between stages. One stage run for many students keeps
its code in the processor's caches, which saves about a fifth of the time.
"""

import time
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import AbstractContextManager
from typing import TypeAlias, TypeVar

Task = TypeVar("Task")
Result = TypeVar("Result")
Staged: TypeAlias = Generator[bool | None, None, Result]

# Yielded after stages that some go through more often than others, to wait for the rest.
REGROUP = True
MOST_TOGETHER = 100
# Slow work gains nothing, and its data may be too large to hold for many students.
_SECONDS_TOGETHER = 1


def finished(work: Staged[Result]) -> Result:
    return _together([work])[0]


def within(context: AbstractContextManager[None], work: Staged[Result]) -> Staged[Result]:
    """The work inside the context, which is left at each pause so as not to cover the others'."""
    while True:
        with context:
            try:
                pause = next(work)
            except StopIteration as end:
                result: Result = end.value
                return result
        yield pause


def in_step(work: Callable[[Task], Staged[Result]], tasks: Sequence[Task]) -> Iterator[Result]:
    """The results, or the first fault, as if each task were done in turn."""
    done, size = 0, 1
    while done < len(tasks):
        start = time.monotonic()
        results = _together([work(task) for task in tasks[done : done + size]])
        is_quick = time.monotonic() - start < _SECONDS_TOGETHER
        yield from results
        done += size
        size = min(2 * size, MOST_TOGETHER) if is_quick else max(size // 2, 1)


def _together(works: list[Staged[Result]]) -> list[Result]:
    results: dict[int, Result] = {}
    fault: Exception | None = None
    going = dict(enumerate(works))
    waiting: set[int] = set()
    while going:
        if waiting.issuperset(going):
            waiting.clear()
        for position, work in [item for item in going.items() if item[0] not in waiting]:
            try:
                if next(work) is REGROUP:
                    waiting.add(position)
            except StopIteration as end:
                results[position] = end.value
                del going[position]
            except Exception as error:
                fault = error
                going = {earlier: going[earlier] for earlier in going if earlier < position}
                break
    if fault:
        raise fault
    return [results[position] for position in range(len(works))]
