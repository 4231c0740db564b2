"""Helpers for tests of whole runs."""

import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from indexer.store.connection import is_blank
from indexer.store.inventory import captions_of, checkpoints_of, video_rows
from indexer.store.transactions import reading

ROOT = Path(__file__).parents[2]
PATIENCE_SECONDS = 120  # only a failing test waits this long


def contents(db):
    """Each file's state and captions, pictures included, by its name."""
    with reading(db) as connection:
        records = video_rows(connection)
        return {Path(path).name: (record.state, [*captions_of(connection, path)]) for path, record in records.items()}


def texts(db):
    return {name: [caption.text for caption in captions] for name, (_, captions) in contents(db).items()}


def checkpoints(db, video):
    if is_blank(db):
        return 0
    with reading(db) as connection:
        return len(checkpoints_of(connection, str(video)))


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
    return value


def gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@contextmanager
def started(*arguments, **options):
    """A Python process that is ended, with its children, when the block is."""
    command = [sys.executable, *map(str, arguments)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, cwd=ROOT, text=True, **pipes | options) as process:
        try:
            yield process
        finally:
            with suppress(psutil.Error):
                for child in psutil.Process(process.pid).children(recursive=True) if process.poll() is None else []:
                    child.kill()
            process.kill()


def capdex_started(*arguments, before="", **options):
    """`before` is Python that runs first."""
    return started("-c", f"{before}\nfrom pipelines.cli.app import main\nmain()", *arguments, **options)


def capdex(*arguments, **options):
    with capdex_started(*arguments, **options) as process:
        out, err = process.communicate(timeout=PATIENCE_SECONDS)
    return subprocess.CompletedProcess(arguments, process.returncode, out, err)
