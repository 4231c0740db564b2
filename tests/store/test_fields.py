from datetime import datetime
from fractions import Fraction

from indexer import Archive
from indexer.model import Caption, Kind
from indexer.store.fields import set_fields
from indexer.store.rows import VideoRow
from indexer.store.writer import Writer
from indexer.times.timecode import Timebase

TIMEBASE = Timebase(Fraction(30000, 1001), "10:00:00;00")


def test_captions_have_the_facts_of_their_video_also_when_read_again(tmp_path):
    db, record = tmp_path / "a.db", VideoRow("/a.mxf", timebase=str(TIMEBASE))
    with Writer(db) as writer:
        video_id = writer.store(record, [])
        set_fields(db, {video_id: {"channel": "Één", "title": "x", "aired": "2024-03-12T23:59:00+01:00"}})
        set_fields(db, {video_id: {"title": ""}})
        writer.store(record, [Caption(61.5, 63, "late news", Kind.TITLE, None, 1)])
    archive = Archive(db)
    caption, video = archive.search("late").hits[0].caption, archive.video(video_id)
    assert [caption] == list(archive.captions())
    assert caption.fields == video.fields == {"channel": "Één"}
    assert video.aired.isoformat() == "2024-03-12T23:59:00+01:00"
    assert caption.aired == datetime.fromisoformat("2024-03-13T00:00:01.5+01:00")
    assert caption.timebase == video.timebase == TIMEBASE
