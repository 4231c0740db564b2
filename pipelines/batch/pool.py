"""Where tasks run: on this machine, or on a cluster. Either way a task runs in a watched `Worker`."""

import os
import queue
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any, Protocol, TypeVar

from indexer.errors import MediaError
from indexer.settings import Settings
from pipelines.batch.worker import OnProgress, Task, Worker

Key = TypeVar("Key")
Result = TypeVar("Result")


class Future(Protocol):
    def result(self) -> Any: ...

    def cancel(self) -> object: ...

    def add_done_callback(self, callback: Callable[[Any], object], /) -> None: ...


class Pool(Protocol):
    @property
    def workers(self) -> int: ...

    @property
    def capacity(self) -> int:
        """The tasks to keep in flight so that no worker waits."""

    def submit(self, task: Task[Any], on_progress: OnProgress) -> Future: ...

    def close(self) -> None:
        """End all tasks at once."""


def open_pool(settings: Settings, workers_wanted: int) -> Pool:
    if settings.scheduler:
        from pipelines.batch.cluster import ClusterPool

        return ClusterPool(settings)
    return LocalPool(settings, workers_wanted)


def completed(pool: Pool, tasks: Iterable[tuple[Key, Task[Result]]]) -> Iterator[tuple[Key, Result | None]]:
    """Each task's result as it comes, or None if its file could not be read.

    A task is taken from `tasks` only when a worker is free.
    """
    waiting, flying = iter(tasks), 0
    landed: queue.SimpleQueue[tuple[Key, Future]] = queue.SimpleQueue()

    def send(key: Key, task: Task[Result]) -> None:
        future = pool.submit(task, lambda _: None)
        future.add_done_callback(lambda _: landed.put((key, future)))

    while True:
        for key, task in islice(waiting, max(max(pool.workers, 1) - flying, 0)):
            send(key, task)
            flying += 1
        if not flying:
            return
        key, future = landed.get()
        flying -= 1
        try:
            result = future.result()
        except MediaError:
            result = None
        yield key, result


class LocalPool:
    def __init__(self, settings: Settings, workers_wanted: int) -> None:
        """`workers_wanted` processes start now; the others when there is a task for them."""
        self.workers = jobs = settings.jobs or usable_cores()
        self.capacity = jobs + max(jobs // 4, 1)  # a few extra tasks keep workers busy while the parent writes
        self._all = [Worker(settings) for _ in range(jobs)]
        self._idle: queue.LifoQueue[Worker] = queue.LifoQueue()  # the last one used has its models loaded
        for worker in reversed(self._all):
            self._idle.put(worker)
        for worker in self._all[:workers_wanted]:
            worker.start()
        self._threads = ThreadPoolExecutor(jobs)

    def submit(self, task: Task[Any], on_progress: OnProgress) -> Future:
        return self._threads.submit(self._run, task, on_progress)

    def close(self) -> None:
        for worker in self._all:
            worker.stop()
        self._threads.shutdown(cancel_futures=True)
        for worker in self._all:
            worker.close()

    def _run(self, task: Task[Any], on_progress: OnProgress) -> Any:
        worker = self._idle.get()
        try:
            return worker.run(task, on_progress)
        finally:
            self._idle.put(worker)


def usable_cores() -> int:
    """The number of cores that this process may use. In a container or a batch job, it is below the machine's."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    with suppress(OSError, ValueError):
        quota, period = map(int, Path("/sys/fs/cgroup/cpu.max").read_text().split())
        cores = min(cores, -(-quota // period))
    return cores
