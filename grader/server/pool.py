"""The pool of processes that read and mark, so that a slow answer holds up nobody else."""

import gc
import logging
import multiprocessing
import time
import traceback
from collections.abc import Callable, Sequence
from contextlib import suppress
from http import HTTPStatus
from multiprocessing.connection import Connection
from pathlib import Path
from queue import LifoQueue
from threading import Lock
from typing import Any, TypeVar

from grader.course.workers import prepare_process
from grader.errors import GraderError
from grader.server.refusals import LOG_FORMAT, Refusal
from grader.server.worker import Worker

Result = TypeVar("Result")


class WorkerProcess:
    """A request's own thread writes to it. An executor's threads cost as much as the marking."""

    def __init__(self, folder: Path, set_names: Sequence[str]) -> None:
        self._arguments = folder, set_names, gc.get_threshold()
        self._start()

    def _start(self) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        self._process = context.Process(target=_work, args=(theirs, *self._arguments), daemon=True)
        with theirs:
            self._process.start()

    def ask(self, *job: Any) -> Any:
        try:
            self._pipe.send(job)
            reply = self._pipe.recv()
        except (EOFError, OSError):
            self.close()
            self._start()
            raise Refusal(HTTPStatus.SERVICE_UNAVAILABLE, "That was not done. Try again.") from None
        if isinstance(reply, Exception):
            raise reply
        return reply

    def close(self) -> None:
        self._process.kill()
        self._process.join()
        self._pipe.close()


class WorkerPool:
    """With no processes, jobs are done in this one, in turn."""

    def __init__(self, folder: Path, processes: int, set_names: Sequence[str] = ()) -> None:
        """The processes load these sets at once, and nothing waits for that."""
        self._lock = Lock()
        self._worker = None if processes else Worker(folder)
        self._processes = [WorkerProcess(folder, set_names) for _ in range(processes)]
        # The one that worked last is the likeliest to remember a student's keys and answers.
        self._idle: LifoQueue[WorkerProcess] = LifoQueue()
        for process in self._processes:
            self._idle.put(process)

    def run(self, set_name: str, job: Callable[..., Result], *args: Any) -> tuple[Result, float]:
        """The job's result, and the seconds of CPU that it took once the set was loaded."""
        if self._worker:
            with self._lock:
                return _timed(self._worker, set_name, job, args)
        process = self._idle.get()
        try:
            timed: tuple[Result, float] = process.ask(set_name, job, args)
        finally:
            self._idle.put(process)
        return timed

    def close(self) -> None:
        """Jobs in hand are finished first."""
        for _ in self._processes:
            self._idle.get().close()


def _work(
    pipe: Connection, folder: Path, set_names: Sequence[str], gc_thresholds: tuple[int, int, int]
) -> None:
    prepare_process(gc_thresholds)
    logging.basicConfig(format=LOG_FORMAT)
    worker = Worker(folder)
    for name in set_names:
        with suppress(Exception):  # a job for that set will meet it again, and report it
            worker.load(name)
    gc.freeze()
    with suppress(EOFError, OSError):
        while True:
            job = pipe.recv()
            try:
                pipe.send(_timed(worker, *job))
            except (GraderError, Refusal) as error:
                pipe.send(error)
            except Exception:
                pipe.send(RuntimeError(traceback.format_exc()))


def _timed(
    worker: Worker, set_name: str, job: Callable[..., Result], args: Any
) -> tuple[Result, float]:
    if set_name:
        worker.load(set_name)
    started = time.thread_time()
    return job(worker, *args), time.thread_time() - started
