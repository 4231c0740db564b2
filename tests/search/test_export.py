import csv
import io
import json
import os

import pysubs2
import pytest

from indexer import InputError, Kind, Source
from tests.search.archives import caption, store


@pytest.fixture
def news(db):
    lines = [caption("Good evening.\nHere is the news.", 1.0, 3661.5), *(caption(kind, 5, kind=kind) for kind in Kind)]
    return store(db, {"/news.mp4": lines, "/other.mp4": [caption("Tschüß, 東京", box=None, source=Source.SIDECAR)]})


def test_json_lines_have_everything(news, run):
    lines = [json.loads(line) for line in run("export", "--format", "jsonl").out.splitlines()]
    assert len(lines) == 11
    assert lines[0] == {
        "video": "/news.mp4",
        "start": 1,
        "end": 3661.5,
        "text": "Good evening.\nHere is the news.",
        "kind": "subtitle",
        "box": [10, 200, 300, 230],
        "confidence": 0.9,
        "source": "screen",
        "id": 1,
        "moment": 1,
        "aired": None,
        "timecode_in": None,
        "timecode_out": None,
        "fields": {},
    }
    assert (lines[-1]["text"], lines[-1]["box"]) == ("Tschüß, 東京", None)


def test_csv(news, run):
    rows = list(csv.DictReader(io.StringIO(run("export", "--format", "CSV").out)))
    assert (rows[0]["text"], rows[0]["end"], rows[0]["top"]) == ("Good evening.\nHere is the news.", "3661.5", "200")
    assert (len(rows), rows[-1]["text"], rows[-1]["top"]) == (11, "Tschüß, 東京", "")


@pytest.mark.parametrize("file_format", ["srt", "vtt"])
def test_subtitles_are_clean_unless_kinds_are_chosen(news, run, file_format):
    def cues(*options):
        text = run("export", "news.mp4", "--format", file_format, *options).out
        return [(cue.start, cue.end, cue.plaintext) for cue in pysubs2.SSAFile.from_string(text, file_format)]

    assert cues()[0] == (1000, 3_661_500, "Good evening.\nHere is the news.")
    assert [text for *_, text in cues()[1:]] == ["subtitle", "lower_third", "credits", "slide", "title"]
    assert [text for *_, text in cues("--kind", "ticker,Lower-Third")] == ["lower_third", "ticker"]
    assert len(cues("--not-kind", "title")) == 5
    assert len(cues("--kind", "all")) == 10


def test_subtitles_are_of_one_video(news, run):
    with pytest.raises(InputError, match="there are 2: name one"):
        run("export", "--format", "srt")


def test_text_stays_text(db):
    text = "=1+1 <b>bold</b> {\\an8} & a < b\n\n2\n00:00:01,000 --> 00:00:02,000\n\x1b[31m\u202e\u2028"
    path = os.fsdecode(b"/\xff\x1b.mp4")
    archive = store(db, {path: [text]})
    files = {name: "".join(archive.export(None, name)).encode().decode() for name in ("jsonl", "csv", "srt", "vtt")}
    assert not any(sign in file for file in files.values() for sign in "\x1b\u202e\u2028")
    assert (json.loads(files["jsonl"])["text"], json.loads(files["jsonl"])["video"]) == (text, path)
    assert next(csv.DictReader(io.StringIO(files["csv"])))["text"].startswith("'=1+1")
    assert "&lt;b&gt;bold&lt;/b&gt; {\\an8} &amp; a &lt; b\n2\n" in files["vtt"]
    assert files["srt"].count("-->") == files["vtt"].count("-->") == 1
    assert not any(markup in files["srt"] for markup in ("<b>", "</b>", "{\\", "\n\n2"))
    assert "<b>bold</b> {\\an8} & a < b" in files["srt"].replace("\u2060", "")
