import pytest

from indexer import Archive
from indexer.store.rows import VideoRow
from indexer.store.writer import Writer


@pytest.fixture
def archive_of(tmp_path):
    def make(*paths):
        with Writer(tmp_path / "a.db") as writer:
            for path in paths:
                writer.store(VideoRow(str(path)), [])
        return Archive(tmp_path / "a.db")

    return make
