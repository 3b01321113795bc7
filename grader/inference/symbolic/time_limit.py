"""A limit on the processor time that SymPy may take."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType


class OutOfTime(BaseException):
    """Not an Exception, since SymPy catches those."""


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Interrupt at the next function call. A signal would not work on Windows, nor in a thread."""
    deadline = time.thread_time() + seconds
    calls = 0

    def check(frame: FrameType, event: str, argument: object) -> None:
        nonlocal calls
        calls += 1
        if calls % 1024 == 0 and time.thread_time() > deadline:
            raise OutOfTime

    previous = sys.gettrace()
    sys.settrace(check)
    try:
        yield
    finally:
        sys.settrace(previous)
