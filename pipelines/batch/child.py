"""The program that a worker process runs: pickled tasks come on standard input, and messages go to standard output."""

import ctypes
import gc
import importlib
import os
import pickle
import queue
import signal
import sys
import threading
import time
import traceback
from pathlib import Path
from typing import BinaryIO

from indexer.errors import CapdexError, MediaError

_REPORT_SECONDS = 0.2  # between two reports of progress
_PR_SET_PDEATHSIG = 1


class _Reporter:
    def __init__(self, pipe: BinaryIO) -> None:
        self._pipe = pipe
        self._reached: float | None = None
        self._next_report = 0.0

    def send(self, kind: str, value: object = None) -> None:
        try:
            self._pipe.write(pickle.dumps((kind, value)))
            self._pipe.flush()
        except OSError:
            _die()

    def progress(self, reached: float) -> None:
        if reached != self._reached and (now := time.monotonic()) >= self._next_report:
            self._reached, self._next_report = reached, now + _REPORT_SECONDS
            self.send("progress", float(reached))


def main() -> None:
    if sys.platform == "linux":  # die with the parent, even if a library hangs while holding the interpreter's lock
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    incoming, reporter = os.fdopen(os.dup(0), "rb"), _Reporter(os.fdopen(os.dup(1), "wb"))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)  # whatever a library prints must not land among the messages

    gc.disable()  # imported objects live on, so collecting during imports only costs time
    importlib.import_module("pipelines.extract")  # load it now, while the parent is still starting
    gc.freeze()
    gc.enable()

    tasks: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(incoming, tasks), daemon=True).start()
    while True:
        pickled = tasks.get()
        reporter.send("started")
        try:
            reporter.send("result", pickle.loads(pickled)(reporter.progress))
        except Exception as error:
            reporter.send("error", _for_the_user(error))


def _listen(incoming: BinaryIO, tasks: queue.SimpleQueue[bytes]) -> None:
    """Queue the incoming tasks. The pipe closes when the parent ends, however it ends, and this process then dies."""
    try:
        while True:
            tasks.put(pickle.load(incoming))
    finally:
        _die()


def _die() -> None:
    if sys.platform != "win32":
        os.killpg(os.getpid(), signal.SIGKILL)
    os._exit(1)


def _for_the_user(error: Exception) -> CapdexError:
    if isinstance(error, CapdexError):
        return error
    if isinstance(error, OSError) and error.strerror:
        return MediaError(f"cannot read the file: {error.strerror}")
    if isinstance(error, MemoryError):
        return MediaError("the machine ran out of memory")
    place = traceback.extract_tb(error.__traceback__)[-1]
    where = f"{Path(place.filename).name}:{place.lineno}"
    return MediaError(f"unexpected error in capdex ({type(error).__name__} at {where}: {error})")


if __name__ == "__main__":
    main()
