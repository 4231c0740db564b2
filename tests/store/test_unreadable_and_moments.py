import csv
import json

import pytest

from indexer import Archive, Box, InputError, Kind
from indexer.model import Caption
from indexer.store.rows import VideoRow
from indexer.store.writer import Writer
from tests.batch.support import capdex

BOX = Box(1, 2, 3, 4)


@pytest.fixture
def archive(tmp_path):
    ticker = Caption(1, 9, "Storm warning", Kind.TICKER, BOX, 1, moment=4.0001)
    unreadable = Caption(2, 3, "", Kind.SUBTITLE, BOX, 0, picture=b"jpeg")
    with Writer(tmp_path / "a.db") as writer:
        writer.store(VideoRow("/a.mp4"), [ticker, unreadable])
    return Archive(tmp_path / "a.db")


def test_links_and_exports_have_the_moment(archive):
    (hit,) = archive.search("storm").hits
    assert (hit.caption.jump_time, hit.caption.link) == (4.001, "file:///a.mp4#t=4.001")
    (row,) = csv.DictReader(archive.export(None, "csv"))
    after_those_of_the_first_release = list(row.items())[list(row).index("source") + 1 :]
    assert after_those_of_the_first_release[:2] == [("id", "1"), ("moment", "4.0001")]


def test_unreadable_text_is_kept_apart(archive):
    assert [caption.id for caption in archive.at(1, 2.5)] == [caption.id for caption in archive.captions()] == [1]
    assert (archive.video(1).captions, archive.video(1).unreadable, archive.overview().captions) == (1, 1, 1)
    (kept,) = archive.captions(unreadable=True)
    assert (kept.start, kept.end, kept.moment, kept.box, archive.picture(kept.id)) == (2, 3, 2, BOX, b"jpeg")
    assert json.loads(capdex("export", "--unreadable", "--db", archive.path).stdout)["id"] == kept.id
    with pytest.raises(InputError, match="no text"):
        archive.export(1, "srt", unreadable=True)
