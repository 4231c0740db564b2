"""Ranking, folding, and the rest of `Archive`."""

import os
import re
from dataclasses import astuple
from pathlib import Path

import pytest

from indexer import Archive, Box, FileState, Filters, Grouping, InputError, Kind
from indexer.model import TimeRange
from indexer.times.seconds import format_time, parse_time
from tests.search.archives import caption, store, texts


def test_ranking(db):
    best_first = [
        caption("Junior doctors", 50),
        caption("Junior doctors vote on a strike", 40),
        caption("Doctors, junior and senior", 30),
        caption("Junior doctors", 20, kind=Kind.SCENE),
        caption("Juni0r doctors", 10),
        caption("Juni0r doctors", 0, kind=Kind.SCENE),
    ]
    hits = store(db, {"/a.mp4": best_first}).search("junior doctors").hits
    assert [hit.caption.start for hit in hits] == [50, 40, 30, 20, 10, 0]


def test_the_rarer_word_counts_more(db):
    archive = store(db, {"/a.mp4": ["rain one", "rain two", "snow one", "rain and snow"]})
    assert texts(archive.search("rain OR snow")) == ["rain and snow", "snow one", "rain one", "rain two"]


def test_a_logo_does_not_bury_other_hits(db):
    logos = [caption("BBC News" if n % 2 else "BBC NEWS", n, kind=Kind.LOGO) for n in range(30)]
    archive = store(db, {"/a.mp4": [*logos, caption("The news of the day is this", 40)], "/b.mp4": logos[:1]})
    results = archive.search("news", limit=3)
    assert (results.total, results.total_appearances) == (3, 32)
    assert [len(hit.appearances) for hit in results.hits] == [30, 1, 1]
    assert [time.start for time in results.hits[0].appearances] == list(range(30))
    assert texts(archive.search("news", limit=3, fold=False)) == texts(results)


def test_together_with_needs_another_caption_at_the_same_time(db):
    archive = store(
        db,
        {
            "/a.mp4": [
                *(caption("Jo Smith", start, start + 5) for start in (0, 10, 20)),
                caption("Budget row", 4, 10),
                caption("Budqet row", 20, 21),
                caption("Smith on the budget", 30),
            ],
            "/b.mp4": [caption("Budget", 0, 60)],
        },
    )
    hits = archive.search("smith", together_with="budget").hits
    assert [(hit.caption.start, hit.near) for hit in hits] == [(0, False), (20, True)]


def test_stats(db):
    archive = store(
        db,
        {
            "/x/a.mp4": [caption("Brexit", 0, 10), caption("Brexit vote", 5, 12), caption("Brex1t", 11, 15)],
            "/x/b.mp4": ["nothing"],
            "/y/c.mp4": [caption("Brexit", 0, 30)],
        },
    )

    def rows(**options):
        return [astuple(stat)[:7] for stat in archive.stats("brexit", **options)]

    assert rows() == [("/y/c.mp4", 3, 1, 30, 0, 0, 60), ("/x/a.mp4", 1, 2, 12, 1, 3, 60)]
    assert rows(by=Grouping.FOLDER)[1] == ("/x", None, 2, 12, 1, 3, 120)
    assert [stat.seconds for stat in archive.stats("brexit", Filters(start=4, end=11.5))] == [7.5, 7.5]
    store(db, {"/x/deep/d.mp4": [caption("Brex1t", 0, 40)]})
    assert [stat.video_id for stat in archive.stats("brexit")] == [4, 3, 1]
    assert rows(by="folder")[:2] == [("/x", None, 2, 12, 2, 43, 180), ("/x/deep", None, 0, 0, 1, 40, 60)]
    assert (archive.indexed_seconds(), archive.indexed_seconds(Filters(videos="/x"))) == (240, 180)
    store(db, {"/z/broken.mp4": []}, state=FileState.FAILED)
    store(db, {"/z/cut.mp4": []}, state=FileState.PARTIAL, unread=(TimeRange(1, 2), TimeRange(20, 60)))
    assert archive.indexed_seconds(Filters(videos="/z")) == 19


@pytest.mark.parametrize("videos", [{}, {"/a.mp4": []}])
def test_an_archive_without_captions(db, videos):
    archive = store(db, videos)
    assert archive.search("NOT anything", Filters(kinds="logo", start=1), together_with="more").total == 0
    assert archive.stats("anything") == []


def test_captions_without_words(db):
    assert texts(store(db, {"/a.mp4": ["♪ ♪"]}).search("NOT music")) == ["♪ ♪"]


def test_at_includes_the_start_but_not_the_end(db):
    start = 1001 / 30000
    archive = store(
        db,
        {"/a.mp4": [caption("old", 0, start), caption("new", start, 2), caption("top", 1, 3, box=Box(0, 0, 9, 9))]},
    )
    shown = {time: [c.text for c in archive.at("a.mp4", time)] for time in (0, 0.03, round(start, 6), 1.5, 2, 3)}
    assert list(shown.values()) == [["old"], ["old"], ["new"], ["top", "new"], ["top"], []]
    assert archive.at("a.mp4", parse_time(format_time(start)))[0].link == "file:///a.mp4#t=0.034"


def test_videos_are_named_as_people_type_them(db, tmp_path):
    names = ["2023/news.mp4", "2024/news.mp4", "2024/Cafe\u0301.MOV", "2024-old/x.mp4", os.fsdecode(b"bad\xff.ts")]
    archive = store(db, {tmp_path / name: ["text"] for name in names})
    (tmp_path / "link").symlink_to(tmp_path / "2023")
    typed = ["./2023/../2023/news.mp4", tmp_path / "2024/news.mp4", "café.mov", "x", names[4], "link/news.mp4"]
    assert [archive.video(name).id for name in typed] == [1, 2, 3, 4, 5, 1]
    for folder in "2024", "2024/", tmp_path / "2024":
        assert {hit.caption.video_id for hit in archive.search("text", Filters(videos=[folder])).hits} == {2, 3}
    assert archive.search("text", Filters(videos=".")).total == 5
    with pytest.raises(InputError, match=r"any of 2 videos.*2023/news.mp4, .*2024/news.mp4"):
        archive.video("news.mp4")
    with pytest.raises(InputError, match="any of 2 videos"):
        archive.captions(None, Filters(videos="news.mp4"))
    (tmp_path / "x.mp4").write_text("not the indexed x.mp4")
    with pytest.raises(InputError, match="another file"):
        archive.video("x.mp4")
    for unknown in "ews.mp4", "/news.mp4", "2024", "", 99, 2**70:
        with pytest.raises(InputError, match=r"no video|not the name"):
            archive.video(unknown)


def test_states_and_pictures(db, tmp_path):
    for name in "abc":
        (tmp_path / name).touch()
    store(db, {tmp_path / "a": [caption("hi", picture=b"jpeg")], tmp_path / "b": [], tmp_path / "gone": ["kept"]})
    store(db, {tmp_path / "c": ["x"]}, state=FileState.PARTIAL, reason="cut off", unread=(TimeRange(5, 9),))
    archive = store(db, {tmp_path / "b": []}, sidecar_problem="b.srt is not UTF-8")
    assert [(video.state, video.reason) for video in archive.videos()] == [
        ("indexed", None),
        ("partial", "b.srt is not UTF-8"),
        ("partial", "cut off"),
        ("missing", "the file is not there now"),
    ]
    assert archive.videos(states=[FileState.PARTIAL], offset=1)[0].unread == ((5, 9),)
    assert archive.videos(limit=1, offset=3) == archive.videos(containing="GONE")
    assert (archive.count_videos(), archive.count_videos(states=[FileState.MISSING])) == (4, 1)
    assert (archive.overview().captions, archive.overview().states[FileState.PARTIAL]) == (3, 2)
    first, kept = (archive.search(word).hits[0].caption for word in ("hi", "kept"))
    assert (archive.picture(first.id), archive.picture(kept.id), archive.caption(kept.id)) == (b"jpeg", None, kept)


@pytest.mark.parametrize(
    ("fields", "message"),
    [({"kinds": ["tickr"]}, "unknown kind"), ({"min_confidence": 80}, "0 to 1"), ({"start": 9, "end": 1}, "before")],
)
def test_bad_filters(fields, message):
    with pytest.raises(InputError, match=message):
        Filters(**fields)


def test_the_manuals_example_runs(db, capsys):
    manual = (Path(__file__).parents[2] / "docs/python.md").read_text(encoding="utf-8")
    store(db, {"/videos/news.mp4": [caption("Junior doctors resign", 80, 85, Kind.LOWER_THIRD)]})
    exec(next(code for code in re.findall("```python\n(.*?)```", manual, re.DOTALL) if "Archive(" in code))
    assert "Junior doctors resign" in capsys.readouterr().out
    assert "00:01:20,000 --> 00:01:25,000" in Path("news.srt").read_text(encoding="utf-8")


def test_a_missing_archive_is_not_made(db):
    with pytest.raises(InputError, match="no archive"):
        Archive(db)
    assert not db.exists()


@pytest.mark.parametrize(
    ("typed", "seconds"),
    [
        *[(typed, 83.5) for typed in ("83.5", "83,5", "1:23.5", "00:01:23,500", " 1m 23.5s ", "1m23.5", "83.5S")],
        *[(typed, 3723) for typed in ("1h2m3s", "1:02:03", "62:03")],
        ("1.5h", 5400),
        (".5", 0.5),
    ],
)
def test_times(typed, seconds):
    assert parse_time(typed) == parse_time(format_time(seconds)) == seconds


@pytest.mark.parametrize("typed", ["", "s", "-1", "1:75", "1:60:00", "1:2:3:4", "nan", "1e9", "1h30", "1 2"])
def test_what_is_no_time(typed):
    with pytest.raises(InputError):
        parse_time(typed)
