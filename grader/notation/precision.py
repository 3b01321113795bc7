"""The working precision of ball arithmetic, and the lock that keeps it right under threads.

python-flint has one precision for the whole process, so only one thread at a time may compute with
balls. Little is lost: flint holds Python's own lock while it computes.
"""

from contextlib import ContextDecorator
from threading import RLock

from flint import ctx

_DEFAULT_BITS = 53
_LOCK = RLock()
_OUTER: list[int] = []  # the precisions to return to, for the thread that holds the lock


class precision(ContextDecorator):
    """Compute with this many bits, while other threads wait. Never `yield` inside it."""

    def __init__(self, bits: int) -> None:
        self._bits = bits

    def __enter__(self) -> None:
        _LOCK.acquire()
        _OUTER.append(ctx.prec)
        ctx.prec = self._bits

    def __exit__(self, *_: object) -> None:
        ctx.prec = _OUTER.pop()
        _LOCK.release()


# Decorates each public entry point. The call has flint to itself from start to end, along with
# whatever an exercise has cached, and starts from one precision whatever the program has set.
thread_safe = precision(_DEFAULT_BITS)
