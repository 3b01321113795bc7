"""Work on many students at once, with results in the students' order."""

import gc
import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import Any, TypeVar

from grader.errors import GraderError

Task = TypeVar("Task")
Result = TypeVar("Result")

# Starting a process costs about as much as the work for this many students.
STUDENTS_A_PROCESS = 600
PROCESS_LIMIT = 61  # Windows can wait on no more
_BATCH_LIMIT = 50

_work: Callable[[Any], Any]  # set in each worker process


@dataclass(frozen=True, slots=True)
class Workers:
    jobs: int | None = None  # by default every core, if the class is large enough to gain by it
    progress: Callable[[int, int], None] | None = None  # told how many are done, of how many

    def map(self, work: Callable[[Task], Result], tasks: Sequence[Task]) -> Iterator[Result]:
        """`work` is sent to each process once, so it may carry all that students share."""
        return self.map_batches(partial(_each, work), tasks)

    def map_batches(
        self, work: Callable[[Sequence[Task]], list[Result]], tasks: Sequence[Task]
    ) -> Iterator[Result]:
        """The same for work on a few students at a time, which can do each step for them all.

        That is a third quicker, since one step's code stays in the processor's caches.
        """
        wanted = self.jobs or min(_cores(), len(tasks) // STUDENTS_A_PROCESS)
        jobs = max(1, min(wanted, len(tasks), PROCESS_LIMIT))
        size = max(1, min(_BATCH_LIMIT, len(tasks) // jobs))
        batches = (tasks[first : first + size] for first in range(0, len(tasks), size))
        results = _in_processes(work, batches, jobs) if jobs > 1 else map(work, batches)
        for done, result in enumerate(chain.from_iterable(results), 1):
            if self.progress:
                self.progress(done, len(tasks))
            yield result


def _each(work: Callable[[Task], Result], tasks: Sequence[Task]) -> list[Result]:
    return list(map(work, tasks))


def _in_processes(
    work: Callable[[Task], Result], tasks: Iterable[Task], jobs: int
) -> Iterator[Result]:
    pool = ProcessPoolExecutor(
        jobs, multiprocessing.get_context("spawn"), _begin, (work, gc.get_threshold())
    )
    # Only a few batches are under way at once, so that results cannot pile up in memory.
    pending: deque[Future[Result]] = deque()
    try:
        for task in tasks:
            pending.append(pool.submit(_run, task))
            if len(pending) > 4 * jobs:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    except BrokenProcessPool:
        cause = "A worker process was stopped, perhaps for want of memory."
        raise GraderError(cause, "Run the command again, with fewer --jobs.") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _begin(work: Callable[[Any], Any], gc_thresholds: tuple[int, int, int]) -> None:
    global _work
    prepare_process(gc_thresholds)
    _work = work


def prepare_process(gc_thresholds: tuple[int, int, int]) -> None:
    """Make a new worker process leave Ctrl-C to its parent, and end with it."""
    gc.set_threshold(*gc_thresholds)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """A worker that outlived a killed run would go on writing under the next one."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _run(task: Any) -> Any:
    return _work(task)
