"""Stand-ins for the task that reads a segment. They run in real workers."""

import ctypes
import faulthandler
import os
import resource
import time
from pathlib import Path

from pipelines.batch.tasks import read_segment

HOLD_UP = "import tests.batch.faults as f, pipelines.batch.tasks as t; t.read_segment = f.held_up"


def by_name(file, *arguments):
    match Path(file.path).stem:
        case "crash":
            faulthandler.disable()
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            ctypes.string_at(0)
        case "bug":
            raise KeyError("oops")
        case "vanish":
            Path(file.path).unlink()
        case "grow":
            with Path(file.path).open("ab") as growing:
                growing.write(bytes(100))
    return read_segment(file, *arguments)


def fourth_crashes(file, info, segment, *arguments):
    if segment.index == 3:
        os._exit(9)
    return read_segment(file, info, segment, *arguments)


def crash(*arguments):
    os._exit(9)


def held_up(file, info, segment, *arguments):
    """The first worker to reach the third segment notes its parent beside the video, and never goes on."""
    note = Path(file.path).with_name("held-up")
    if segment.index == 2 and not note.exists():
        note.with_name("draft").write_text(str(os.getppid()))
        note.with_name("draft").rename(note)
        hang(None)
    return read_segment(file, info, segment, *arguments)


def hang(on_progress):
    ctypes.PyDLL(None).sleep(3600)  # with the interpreter's lock, as the worst library would


def spin(on_progress):
    while True:
        on_progress(1.0)
        time.sleep(0.01)


def plod(on_progress):
    for step in range(30):
        on_progress(step)
        time.sleep(0.1)
    return "done"


def hoard(on_progress):
    hoarded = b"x" * (600 << 20)
    time.sleep(3600)
    return len(hoarded)


def chatter(on_progress):
    os.write(1, b"a library prints this\n")
    return os.getpid()
