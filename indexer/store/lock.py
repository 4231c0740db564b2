"""Lets one process at a time write to an archive."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from indexer.errors import InputError
from indexer.store.connection import format_of, is_blank

_WAIT_SECONDS = 1  # `is_locked` holds the lock for a moment


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Hold the archive's write lock. The system drops it when its holder dies, so it is never stale."""
    if not is_blank(path):
        format_of(path)  # before locking, so that a refused file gets no lock file
        if not os.access(path, os.W_OK):
            raise InputError(f"cannot write to the archive {path}: it is read-only")
    lock = FileLock(_lock_file(path), timeout=_WAIT_SECONDS, thread_local=False)
    try:
        lock.acquire()
    except Timeout:
        raise InputError(f"another capdex is writing to {path}; wait for it to end, or use another --db") from None
    except OSError as error:
        raise InputError(f"cannot write to the archive {path}: {error.strerror}") from error
    try:
        yield
    finally:
        lock.release()


def is_locked(path: Path) -> bool:
    """Whether a writer is at work. False where this process may not try the lock."""
    if not os.access(_lock_file(path), os.W_OK):
        return False
    try:
        with FileLock(_lock_file(path), blocking=False):
            return False
    except OSError as error:
        return isinstance(error, Timeout)


def _lock_file(path: Path) -> str:
    return f"{os.path.realpath(path)}.lock"
