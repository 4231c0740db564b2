"""Runs tasks on Dask workers. Each Dask thread drives a `Worker` process, so a bad file cannot crash Dask."""

import logging
import pickle
import platform
import threading
import time
import uuid
from collections.abc import Callable
from contextlib import suppress
from importlib.metadata import version
from typing import Any

from indexer.errors import CapdexError, DependencyError, InputError, MediaError
from indexer.settings import Settings
from pipelines.batch.worker import OnProgress, Task, Worker

_CONNECT_SECONDS = 10
_RECOUNT_SECONDS = 2  # workers come and go
_IDLE_SECONDS = 30  # after this long, a Dask worker ends an idle `Worker` to free its memory

_idle: dict[Worker, tuple[Settings, threading.Timer]] = {}  # on a Dask worker
_idle_lock = threading.Lock()


class ClusterPool:
    def __init__(self, settings: Settings) -> None:
        try:
            from distributed import Client
        except ImportError as error:
            raise DependencyError("--scheduler needs Dask: pip install distributed") from error
        self._settings, self._version = settings, version("capdex")
        try:
            self._client = Client(settings.scheduler, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(f"cannot reach a Dask scheduler at {settings.scheduler}: {error}") from error
        self._threads, self._counted = 0, 0.0

    @property
    def workers(self) -> int:
        if time.monotonic() > self._counted + _RECOUNT_SECONDS:
            try:
                self._threads, self._counted = sum(self._client.nthreads().values()), time.monotonic()
            # A client without a scheduler can raise any of these.
            except (OSError, AttributeError, RuntimeError) as error:
                raise _lost(self._settings) from error
        return min(self._threads, self._settings.jobs or self._threads)

    @property
    def capacity(self) -> int:
        return min(self.workers * 3 // 2 + 1, self._settings.jobs or 1 << 20)

    def submit(self, task: Task[Any], on_progress: OnProgress) -> "_Future":
        # Tasks and results travel as bytes, so that Dask does not inspect the records or fail on odd file names.
        job = pickle.dumps((task, self._settings))
        try:
            future = self._client.submit(run_watched, job, self._version, key=f"capdex-{uuid.uuid4().hex}")
        except Exception as error:  # Dask raises a bare Exception when its client has closed
            raise _lost(self._settings) from error
        return _Future(future, self._settings)

    def close(self) -> None:
        from distributed.utils import silence_logging_cmgr

        # Without a scheduler, Dask logs tracebacks of its attempts to get one back.
        with silence_logging_cmgr(logging.CRITICAL), suppress(TimeoutError):
            self._client.close(timeout=1)


class _Future:
    def __init__(self, future: Any, settings: Settings) -> None:
        self._future, self._settings = future, settings

    def result(self) -> Any:
        from distributed import KilledWorker

        try:
            outcome = pickle.loads(self._future.result())
        except KilledWorker as error:
            raise MediaError("several Dask workers died while they read it") from error
        except ImportError as error:
            raise DependencyError(f"install capdex on the scheduler and on every worker ({error})") from error
        except Exception as error:
            raise _lost(self._settings) from error
        if isinstance(outcome, CapdexError):
            raise outcome
        return outcome

    def cancel(self) -> None:
        self._future.cancel()

    def add_done_callback(self, callback: Callable[[Any], object], /) -> None:
        self._future.add_done_callback(callback)


def run_watched(job: bytes, client_version: str) -> bytes:
    """Runs on a Dask worker. Returns the pickled result or error."""
    if (own := version("capdex")) != client_version:
        mismatch = f"the worker on {platform.node()} has capdex {own}: install {client_version} there, from its source"
        return pickle.dumps(DependencyError(mismatch))
    task, settings = pickle.loads(job)
    with _idle_lock:
        worker = next((worker for worker, (its, _) in _idle.items() if its == settings), None) or Worker(settings)
        if worker in _idle:
            _idle.pop(worker)[1].cancel()
    try:
        return pickle.dumps(worker.run(task))
    except CapdexError as error:
        return pickle.dumps(error)
    finally:
        timer = threading.Timer(_IDLE_SECONDS, _retire, [worker])
        timer.daemon = True
        with _idle_lock:
            _idle[worker] = settings, timer
        timer.start()


def _retire(worker: Worker) -> None:
    with _idle_lock:
        if _idle.pop(worker, None):
            worker.close()


def _lost(settings: Settings) -> CapdexError:
    return CapdexError(f"lost the Dask scheduler at {settings.scheduler}; the same command goes on from here")
