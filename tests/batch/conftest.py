import shutil

import pytest

import pipelines
from indexer.settings import Settings
from tests.drawing import Text, draw_video

SEGMENTED = Settings(jobs=1, segment_seconds=2)


@pytest.fixture(scope="session")
def originals(tmp_path_factory):
    """A folder with a video of four segments, one of whose captions crosses two seams, and a short one."""
    folder = tmp_path_factory.mktemp("originals")
    texts = [Text("Harbour opens", 0.4, 1.6), Text("Ferries are late", 1.8, 4.6), Text("Rain tomorrow", 6.2, 7.6)]
    draw_video(folder / "long.mp4", texts, seconds=8, fps=10, gop=10)
    draw_video(folder / "short.mp4", [Text("Market closes", 0.2, 1.4)], seconds=1.6, fps=10)
    return folder


@pytest.fixture(scope="session")
def undisturbed(originals, tmp_path_factory):
    """The archive of a run over the originals that was left alone."""
    db = tmp_path_factory.mktemp("undisturbed") / "a.db"
    pipelines.index(originals, db, settings=SEGMENTED)
    return db


@pytest.fixture
def videos(originals, tmp_path):
    return shutil.copytree(originals, tmp_path / "videos")


@pytest.fixture
def db(tmp_path):
    return tmp_path / "a.db"


@pytest.fixture
def indexed(videos, db, undisturbed, originals):
    """`db`, as if `videos` had been indexed into it."""
    pipelines.merge(undisturbed, db, folders={str(originals): videos})
    pipelines.index(videos, db)  # only remembers the folder
    return db


@pytest.fixture
def segmented(tmp_path):
    """The flags for `SEGMENTED`."""
    (tmp_path / "c.toml").write_text("segment_seconds = 2\njobs = 1\n")
    return "--config", tmp_path / "c.toml"
