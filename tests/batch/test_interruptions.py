"""Real signals and a real refusal to write, against the real command."""

import os
import signal

import psutil
import pytest

import pipelines
from indexer import Archive
from tests.batch.conftest import SEGMENTED
from tests.batch.faults import HOLD_UP
from tests.batch.support import PATIENCE_SECONDS, capdex, capdex_started, checkpoints, contents, gone, wait_for


def hits(db):
    found = Archive(db).search("ferries OR rain OR market").hits
    return [(hit.caption.text, hit.caption.start) for hit in found]


@pytest.mark.parametrize(("number", "code"), [(signal.SIGINT, 130), (signal.SIGKILL, -9), (signal.SIGTERM, -15)])
def test_a_stopped_run_leaves_no_worker_and_resumes_in_mid_file(videos, db, segmented, undisturbed, number, code):
    heed_ctrl_c = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n"  # also under nohup
    with capdex_started("index", videos, "--db", db, *segmented, before=heed_ctrl_c + HOLD_UP) as run:
        wait_for(lambda: (videos / "held-up").exists() and checkpoints(db, videos / "long.mp4"))
        assert Archive(db).search("ferries").total == 0  # search works meanwhile, and sees no half of a video
        (worker,) = psutil.Process(run.pid).children()
        run.send_signal(number)
        assert "Traceback" not in run.communicate(timeout=PATIENCE_SECONDS)[1]
        assert run.returncode == code
        assert wait_for(lambda: gone(worker))

    kept = checkpoints(db, videos / "long.mp4")
    summary = pipelines.index(videos / "long.mp4", db, settings=SEGMENTED)
    assert summary.video_seconds == pytest.approx(8 - 2 * kept)
    assert contents(db)["long.mp4"] == contents(undisturbed)["long.mp4"]
    assert checkpoints(db, videos / "long.mp4") == 0


def without_room(room, *arguments):
    """Runs the command where no file can grow past `room` bytes."""
    no_pyc = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}  # Python would cut them short
    limit = f"import resource; resource.setrlimit(resource.RLIMIT_FSIZE, ({room}, {room}))"
    return capdex(*arguments, before=limit, env=no_pyc)


def test_an_archive_opens_while_the_disk_is_full(indexed):
    assert "long.mp4" in without_room(0, "status", "--db", indexed).stdout


@pytest.mark.parametrize("room", [10_000, 60_000])
def test_after_a_full_disk_the_next_run_ends_as_if_left_alone(videos, db, segmented, undisturbed, room):
    bulk = videos / "long.srt"  # so that the larger room lasts until the video is stored, and no longer
    bulk.write_text("0:01 --> 0:02\n" + "word " * room)
    full = without_room(room, "index", videos, "--db", db, *segmented)
    bulk.unlink()
    assert (full.returncode, "disk full" in full.stderr, "Traceback" in full.stderr) == (2, True, False)
    pipelines.index(videos, db, settings=SEGMENTED)
    assert contents(db) == contents(undisturbed)
    assert hits(db) == hits(undisturbed)
