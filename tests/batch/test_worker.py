import os
import signal
from contextlib import closing

import psutil
import pytest

from indexer.errors import MediaError
from indexer.settings import Settings
from pipelines.batch.worker import Worker
from tests.batch import faults
from tests.batch.support import gone, wait_for


@pytest.mark.parametrize("task", [faults.hang, faults.spin])
def test_a_task_that_gets_no_further_is_ended(task):
    with closing(Worker(Settings(max_stall_seconds=0.5))) as worker, pytest.raises(MediaError, match="no progress"):
        worker.run(task)


def test_a_slow_task_that_gets_further_is_not():
    reached = []
    with closing(Worker(Settings(max_stall_seconds=2))) as worker:
        assert worker.run(faults.plod, reached.append) == "done"
    assert len(reached) > 3


def test_memory_is_capped():
    with closing(Worker(Settings(max_worker_megabytes=400))) as worker, pytest.raises(MediaError, match="400 MB"):
        worker.run(faults.hoard)


def test_one_process_runs_every_task_and_its_death_when_idle_fails_none():
    with closing(Worker(Settings())) as worker:
        first = worker.run(faults.chatter)
        assert worker.run(faults.chatter) == first
        os.kill(first, signal.SIGKILL)
        second = psutil.Process(worker.run(faults.chatter))
        assert second.pid != first
    assert wait_for(lambda: gone(second))
