"""The working precision of ball arithmetic, and the lock that keeps it right under threads.

python-flint has one precision for the whole process, so only one thread at a time may compute with
balls. Little is lost: flint holds Python's own lock while it computes.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import RLock

from flint import ctx

_DEFAULT_BITS = 53
_LOCK = RLock()


@contextmanager
def precision(bits: int) -> Iterator[None]:
    """Compute with this many bits, while other threads wait. Never `yield` inside it."""
    with _LOCK:
        before, ctx.prec = ctx.prec, bits
        try:
            yield
        finally:
            ctx.prec = before


# Decorates each public entry point. The call has flint to itself from start to end, along with
# whatever an exercise has cached, and starts from one precision whatever the program has set.
thread_safe = precision(_DEFAULT_BITS)
