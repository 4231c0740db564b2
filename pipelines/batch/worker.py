"""A process that runs tasks, under a watch that ends it when it hangs or takes too much memory.

Workers are new interpreters, never forks, so the caller may have threads and needs no `__main__` guard.
"""

import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from indexer.errors import CapdexError, DependencyError, MediaError
from indexer.settings import Settings

T = TypeVar("T")
OnProgress = Callable[[float], None]
Task = Callable[[OnProgress], T]  # picklable; it calls its argument with a new value whenever it gets further

_WATCH_SECONDS = 0.1  # in which a worker can fill some 200 MB
_START_SECONDS = 300.0  # libraries load slowly from a busy network disk
_START_TRIES = 3
_ONE_THREAD = dict.fromkeys(
    ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS", "OPENCV_FOR_THREADS_NUM"],
    "1",
)
# Or else glibc hands each freed picture back to the system, and has its pages cleared again for the next.
_KEEP_FREED_MEMORY = {"MALLOC_MMAP_THRESHOLD_": str(32 << 20), "MALLOC_TRIM_THRESHOLD_": str(64 << 20)}


class Worker:
    """One thread at a time calls `run`; any may call `stop`. A process that dies is replaced for the next task."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._process: _Process | None = None
        self._stopped = False
        self._lock = threading.Lock()

    def start(self) -> "_Process":
        with self._lock:
            if self._stopped:
                raise MediaError("the run was stopped")
            if self._process is None or not self._process.alive:
                if self._process is not None:
                    self._process.close()
                self._process = _Process(self._settings)
            return self._process

    def run(self, task: Task[T], on_progress: OnProgress = lambda _: None) -> T:
        """The task's result. Raises what it raised, or MediaError when the process crashed or was ended."""
        for _ in range(_START_TRIES):
            process = self.start()
            try:
                return process.run(task, on_progress)
            except _NotStartedError as error:  # no fault of the file
                reason = str(error)
        raise DependencyError(f"cannot start a worker process: {reason}")

    def stop(self) -> None:
        with self._lock:
            self._stopped = True
            if self._process is not None:
                self._process.kill("the run was stopped")

    def close(self) -> None:
        """Stop, and free the pipes. No `run` may be under way."""
        self.stop()
        if self._process is not None:
            self._process.close()


class _NotStartedError(Exception):
    pass


class _Process:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        try:
            self._popen = subprocess.Popen(
                [sys.executable, "-P", "-m", "pipelines.batch.child"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env=os.environ | _ONE_THREAD | _KEEP_FREED_MEMORY | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
                start_new_session=True,  # Ctrl-C reaches the parent only, and `kill` reaches Tesseract too
            )
        except OSError as error:
            raise CapdexError(f"cannot start a worker process: {error.strerror}; try fewer --jobs") from error
        self._verdict: str | None = None
        self._clock = 0.0
        self._deadline: float | None = None  # when it counts as hung; None while it has no task
        self._ended = threading.Event()
        threading.Thread(target=self._watch, daemon=True).start()

    @property
    def alive(self) -> bool:
        return self._verdict is None and self._popen.poll() is None

    def run(self, task: Task[T], on_progress: OnProgress) -> T:
        assert self._popen.stdin and self._popen.stdout
        self._deadline, started = self._clock + _START_SECONDS, False
        value: Any
        try:
            pickle.dump(pickle.dumps(task), self._popen.stdin)  # twice: unpickling a task may fail, as its own error
            self._popen.stdin.flush()
            while (message := pickle.load(self._popen.stdout))[0] in ("started", "progress"):
                self._deadline, started = self._clock + self._settings.max_stall_seconds, True
                if message[0] == "progress":
                    on_progress(message[1])
        except (EOFError, OSError, pickle.UnpicklingError):
            reason = self._verdict or _crash(self._popen.wait())
            self.kill(reason)
            raise (MediaError if started else _NotStartedError)(reason) from None
        finally:
            self._deadline = None
        kind, value = message
        if kind == "error":
            raise value
        return value

    def kill(self, reason: str) -> None:
        if self._verdict is None:
            self._verdict = reason
            self._ended.set()
            with suppress(OSError):
                if sys.platform == "win32":
                    self._popen.kill()
                else:
                    os.killpg(self._popen.pid, signal.SIGKILL)

    def close(self) -> None:
        self.kill("the worker was closed")
        for pipe in filter(None, (self._popen.stdin, self._popen.stdout)):
            with suppress(OSError):
                pipe.close()
        with suppress(subprocess.TimeoutExpired):  # the kernel may hold it, on a disk that does not answer
            self._popen.wait(1)

    def _watch(self) -> None:
        """Counts its own ticks, not the time of day, so that a suspended run does not take its workers for hung."""
        import psutil

        megabytes, stall = self._settings.max_worker_megabytes, self._settings.max_stall_seconds
        with suppress(psutil.Error):
            process = psutil.Process(self._popen.pid)
            while not self._ended.wait(_WATCH_SECONDS):
                self._clock += _WATCH_SECONDS
                if (deadline := self._deadline) is None:
                    continue
                if self._clock > deadline:
                    self.kill(f"reading made no progress for {stall:g} s (max_stall_seconds)")
                elif process.memory_info().rss > megabytes << 20:
                    self.kill(f"reading it takes more than {megabytes} MB of memory (max_worker_megabytes)")


def _crash(status: int) -> str:
    if status >= 0:
        return f"the worker crashed (exit status {status})"
    if -status == signal.SIGKILL:
        return "the worker was killed, perhaps because the machine ran out of memory"
    return f"the worker crashed ({signal.strsignal(-status)})"
