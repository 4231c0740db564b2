"""A real Dask scheduler and two workers, on loopback."""

import json
import os
import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from subprocess import DEVNULL

import pytest

from indexer.errors import MediaError
from indexer.settings import Settings
from pipelines.batch import tasks
from pipelines.batch.discover import DiskFile
from pipelines.batch.identity import Stamp
from tests.batch.faults import HOLD_UP
from tests.batch.support import capdex, contents, started, wait_for

LOOPBACK = ("--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0", "--no-dashboard")


@pytest.fixture
def scheduler(tmp_path):
    file, quiet = tmp_path / "scheduler.json", {"stdout": DEVNULL, "stderr": DEVNULL}
    with ExitStack() as stack:
        scheduling = ("-m", "distributed.cli.dask_scheduler", "--port", 0, "--scheduler-file", file)
        stack.enter_context(started(*scheduling, *LOOPBACK, **quiet))
        wait_for(lambda: file.exists() and file.read_text().strip().endswith("}"))
        address = json.loads(file.read_text())["address"]
        working = ("-m", "distributed.cli.dask_worker", address, "--nthreads", 1, "--no-nanny")
        for _ in range(2):
            stack.enter_context(started(*working, "--local-directory", tmp_path, *LOOPBACK, **quiet))
        yield address


def test_a_run_that_loses_a_worker_gives_the_captions_of_a_local_one(scheduler, videos, db, segmented, undisturbed):
    (videos / os.fsdecode(b"\xe9mpty.mp4")).touch()
    command = ("index", videos, "--db", db, *segmented, "--jobs", 4, "--scheduler", scheduler)
    with ThreadPoolExecutor() as threads:
        run = threads.submit(capdex, *command, before=HOLD_UP)
        wait_for(lambda: (videos / "held-up").exists() or run.done())
        os.kill(int((videos / "held-up").read_text()), signal.SIGKILL)
    assert (run.result().returncode, "the file is empty" in run.result().stderr) == (4, True)
    assert contents(db) == contents(undisturbed) | {os.fsdecode(b"\xe9mpty.mp4"): ("failed", [])}


def test_a_worker_that_cannot_see_a_file_says_so(tmp_path):
    file = DiskFile(str(tmp_path / "elsewhere.0042"), Stamp(1, 1), (), doubtful=True)
    with pytest.raises(MediaError, match=r"the worker on \S+ cannot see this file"):
        tasks.plan(file, Settings(scheduler="tcp://127.0.0.1:8786"), print)


def test_without_dask_the_message_has_the_install_command(videos, db):
    without = "import sys; sys.modules['distributed'] = None"
    result = capdex("index", videos, "--db", db, "--scheduler", "tcp://127.0.0.1:8786", before=without)
    assert (result.returncode, "pip install distributed" in result.stderr) == (3, True)
