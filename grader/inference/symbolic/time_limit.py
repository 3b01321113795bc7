"""A limit on the processor time that SymPy may take."""

import ctypes
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager


class OutOfTime(BaseException):
    """Not an Exception, since SymPy catches those."""


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Another thread interrupts this one.

    A signal would not work on Windows, nor in a thread, and a trace function halves SymPy's speed.
    """
    deadline, finished = time.process_time() + seconds, threading.Event()
    target, lock = ctypes.c_ulong(threading.get_ident()), threading.Lock()

    def watch() -> None:
        while not finished.wait(max(deadline - time.process_time(), 0.01)):
            with lock:
                if time.process_time() > deadline and not finished.is_set():
                    ctypes.pythonapi.PyThreadState_SetAsyncExc(target, ctypes.py_object(OutOfTime))
                    return

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        with lock:
            finished.set()
