"""The processes that read and mark, so that a slow answer holds up nobody else."""

import logging
import multiprocessing
import os
import signal
import time
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from http import HTTPStatus
from pathlib import Path
from threading import Lock, Thread
from typing import Any, TypeVar

from grader.server.desk import Desk
from grader.server.refusals import LOG_FORMAT, Refusal

Result = TypeVar("Result")

_desk: Desk | None = None  # of this marking process


class Markers:
    """With no processes, jobs are done in this one, in turn."""

    def __init__(self, folder: Path, processes: int) -> None:
        self._folder, self._processes = folder, processes
        self._lock = Lock()
        self._desk = None if processes else Desk(folder)
        self._pool = self._new_pool() if processes else None

    def _new_pool(self) -> ProcessPoolExecutor:
        context = multiprocessing.get_context("spawn")
        return ProcessPoolExecutor(self._processes, context, _start, (self._folder,))

    def warm_up(self, set_names: list[str]) -> None:
        """Start the processes and have them load these sets, without waiting."""
        if self._pool:
            for name in sorted(set_names * self._processes):
                self._pool.submit(_in_process, "", Desk.load, (name,))

    def run(self, set_name: str, job: Callable[..., Result], *args: Any) -> tuple[Result, float]:
        """The job's result, and the seconds of CPU that it took once the set was loaded."""
        if self._desk:
            with self._lock:
                return _timed(self._desk, set_name, job, args)
        pool = self._pool
        assert pool
        try:
            return pool.submit(_in_process, set_name, job, args).result()
        except BrokenExecutor:
            with self._lock:
                if self._pool is pool:
                    self._pool = self._new_pool()
            raise Refusal(HTTPStatus.SERVICE_UNAVAILABLE, "That was not done. Try again.") from None

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)


def _start(folder: Path) -> None:
    global _desk
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server, which then stops these
    logging.basicConfig(format=LOG_FORMAT)
    Thread(target=_die_with_server, daemon=True).start()
    _desk = Desk(folder)


def _die_with_server() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _in_process(set_name: str, job: Callable[..., Result], args: Any) -> tuple[Result, float]:
    assert _desk
    return _timed(_desk, set_name, job, args)


def _timed(
    desk: Desk, set_name: str, job: Callable[..., Result], args: Any
) -> tuple[Result, float]:
    if set_name:
        desk.load(set_name)
    started = time.thread_time()
    return job(desk, *args), time.thread_time() - started
