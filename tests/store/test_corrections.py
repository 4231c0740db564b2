from dataclasses import replace

import pytest

from indexer import Archive, InputError, NotFoundError
from indexer.model import Box, Caption, Kind, Source
from indexer.store.rows import VideoRow
from indexer.store.writer import Writer

VIDEO = VideoRow("/news/a.mp4", duration=60, digest="one")
MISREAD = Caption(1, 5, "Harbor 0pens today", Kind.TITLE, Box(10, 100, 300, 130), 0.5, picture=b"jpeg")
LOGO = Caption(0, 60, "NEWS", Kind.SCENE, Box(10, 10, 60, 30), 0.9, picture=b"logo")
UNREAD = Caption(8, 9, "", Kind.TITLE, Box(10, 100, 300, 130), 0)


def store(db, captions, video=VIDEO):
    with Writer(db) as writer:
        writer.store(video, captions)


@pytest.fixture
def archive(tmp_path):
    store(tmp_path / "a.db", [MISREAD, LOGO, UNREAD])  # ids 1, 2 and 3
    return Archive(tmp_path / "a.db")


def texts(archive):
    return [caption.text for caption in archive.captions()]


def test_search_follows_a_correction_and_its_undoing_beside_a_run(archive):
    before = archive.caption(1)
    assert not archive.search("harbour opens", exact=True).total
    with Writer(archive.path):
        archive.correct(1, text=" Harbour  opens\r\ntoday ")
        archive.correct(1, kind=Kind.LOWER_THIRD)
        (hit,) = archive.search("harbour opens", exact=True).hits
        assert hit.caption == replace(before, text="Harbour opens\ntoday", kind=Kind.LOWER_THIRD, confidence=1)
        assert archive.undo(1).read_text == MISREAD.text
    assert not archive.search("harbour opens", exact=True).total
    assert (archive.caption(1), archive.picture(1), archive.corrections()) == (before, b"jpeg", [])


def test_a_hidden_caption_comes_back_whole(archive):
    before = archive.caption(2)
    archive.correct(2, hide=True)
    archive.correct(1, hide=True)
    assert (texts(archive), archive.search("news").total, archive.video(1).captions) == ([], 0, 0)
    archive.undo(2)
    assert (archive.caption(2), archive.picture(2), archive.video(1).captions) == (before, b"logo", 1)


def test_unreadable_writing_can_be_typed_in(archive):
    archive.correct(3, text="თბილისი")
    store(archive.path, [MISREAD, LOGO, UNREAD], replace(VIDEO, unreadable=1))
    (hit,) = archive.search("თბილისი").hits
    assert (archive.video(1).captions, archive.video(1).unreadable) == (3, 0)
    archive.undo(hit.caption.id)
    assert (archive.video(1).captions, archive.video(1).unreadable) == (2, 1)


@pytest.mark.parametrize(
    ("again", "digest", "matched"),
    [
        (MISREAD, "one", True),
        (replace(MISREAD, text="Harbor Opens todav", start=1.2, box=Box(12, 98, 296, 131)), "one", True),
        (replace(MISREAD, box=Box(20, 200, 600, 260)), "larger copy", True),
        (replace(MISREAD, text="Harbor 0pens Monday"), "edited", False),
        (replace(MISREAD, text="Harbor 0pens today\nat nine", box=Box(10, 100, 300, 165)), "one", False),
        (replace(MISREAD, text="Markets fall"), "one", False),
        (replace(MISREAD, box=Box(10, 200, 300, 230)), "one", False),
        (replace(MISREAD, start=20, end=25), "one", False),
        (replace(MISREAD, source=Source.TRACK, box=None), "one", False),
    ],
)
def test_a_new_reading_gets_the_correction_only_for_the_same_caption(archive, again, digest, matched):
    archive.correct(1, text="Harbour opens today")
    store(archive.path, [again], replace(VIDEO, digest=digest))
    assert texts(archive) == ["Harbour opens today" if matched else again.text]
    assert [correction.matched for correction in archive.corrections()] == [matched]
    store(archive.path, [MISREAD])
    assert texts(archive) == ["Harbour opens today"]


def test_a_correction_without_a_caption_can_be_undone(archive):
    archive.correct(1, hide=True)
    store(archive.path, [LOGO])
    archive.undo(archive.corrections()[0].id)
    assert (texts(archive), archive.corrections()) == (["NEWS"], [])


def test_new_sidecars_leave_other_corrections_alone(archive):
    archive.correct(2, hide=True)
    with Writer(archive.path) as writer:
        writer.store_sidecars(VIDEO, [Caption(2, 3, "spoken", Kind.SUBTITLE, None, 1, Source.SIDECAR)])
    assert texts(archive) == [MISREAD.text, "spoken"]
    assert [(correction.id, correction.matched) for correction in archive.corrections()] == [(2, True)]


@pytest.mark.parametrize(
    ("change", "message"),
    [({}, "say what"), ({"text": " \n"}, "hide it"), ({"text": "a\x1b"}, "U\\+001B"), ({"kind": "x"}, "unknown kind")],
)
def test_a_bad_correction_changes_nothing(archive, change, message):
    archive.correct(1, text="kept")
    with pytest.raises(InputError, match=message):
        archive.correct(1, **change)
    assert archive.caption(1).text == "kept"


@pytest.mark.parametrize("caption_id", [9, -1, 10**30])
def test_an_unknown_id_is_refused(archive, caption_id):
    with pytest.raises(NotFoundError):
        archive.correct(caption_id, hide=True)
    with pytest.raises(NotFoundError):
        archive.undo(caption_id)
