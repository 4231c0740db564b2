"""Timecode in the commands, and the files for edit suites, spreadsheets and IIIF viewers."""

import csv
import io
import json
from datetime import datetime
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
import opentimelineio as otio
import pytest
from PIL import Image

from indexer import Archive, Filters, InputError, Kind
from indexer.store.fields import set_fields
from indexer.times.timecode import Timebase
from indexer.video.convert.labels import label_lines
from indexer.video.drawing.write import write_video
from tests.search.archives import caption, store

NTSC = Fraction(30000, 1001)


def tape(db, path, start, rate=NTSC):
    """Its one hit is from frame 30 up to frame 90."""
    hit = caption("Storm warning\n001 for the coast", float(30 / rate), float(90 / rate))
    return store(db, {path: [hit]}, timebase=str(Timebase(Fraction(rate), start)))


@pytest.fixture
def tapes(db):
    tape(db, "/a/drop.mov", "01:00:58;00")
    tape(db, "/a/none.mp4", None)
    return tape(db, "/b/plain.mxf", "10:00:58:00")


def frames(text, adapter, **options):
    clips = otio.adapters.read_from_string(text, adapter, **options).find_clips()
    return [(clip.name, clip.source_range.start_time.value, clip.source_range.duration.value) for clip in clips]


def test_timecode_stands_beside_media_time(tapes, run):
    lines = [json.loads(line) for line in run("export").out.splitlines()]
    assert [(line["timecode_in"], line["timecode_out"]) for line in lines] == [
        ("01:00:59;00", "01:01:01;02"),
        (None, None),
        ("10:00:59:00", "10:01:01:00"),
    ]
    assert "0:01.01-0:03.01 [01:00:59;00-01:01:01;02]" in run("search", "storm").out


def test_a_typed_timecode_means_each_videos_own(tapes, run):
    assert [run("at", "drop.mov", t).code for t in ("01:00:58;29", "01:00:59;00", "01:01:01:01")] == [1, 0, 0]
    assert run("at", "drop.mov", "01:01:01;02").code == 1
    with pytest.raises(InputError, match="whose timecode runs from 01:00:58;00"):
        run("at", "drop.mov", "00:00:01:00")
    for limits, names in [
        (("--from", "01:01:01;01"), ["drop", "plain"]),
        (("--from", "01:01:01;02"), ["plain"]),
        (("--to", "01:00:58;29"), ["none"]),
        (("--from", "2", "--to", "01:01:00;15"), ["drop", "none"]),
    ]:
        for command in ("export",), ("search", "storm", "--json", "--order", "time"):
            assert [Path(json.loads(line)["video"]).stem for line in run(*command, *limits).out.splitlines()] == names
    [stat] = tapes.stats("storm", Filters(start="10:01:00:00", end="11:00:00:00"))
    assert stat.seconds == 1.001
    with pytest.raises(InputError, match="before it starts"):
        run("search", "storm", "--from", "02:00:00:00", "--to", "01:00:00:00")


def test_edl_and_otio_read_back_to_the_same_frames(tapes, run):
    right = [("drop.mov", 107892 + 58 * 30 + 30, 60), ("none.mp4", 30, 60), ("plain.mxf", 36058 * 30 + 30, 60)]
    edl = run("search", "storm", "--format", "edl", "--order", "time").out
    assert frames(edl, "cmx_3600", rate=float(NTSC)) == right
    assert "001  AX       V     C        01:00:59;00 01:01:01;02 01:00:00;00 01:00:02;00" in edl
    assert "FCM: NON-DROP FRAME" in edl
    text = run("search", "storm", "--format", "otio", "--order", "time").out
    assert frames(text, "otio_json") == right
    clip = otio.adapters.read_from_string(text, "otio_json").find_clips()[0]
    assert clip.available_range().contains(clip.source_range)
    assert clip.media_reference.target_url == "file:///a/drop.mov"
    assert clip.markers[0].name == "Storm warning / 001 for the coast"


def test_a_hit_across_midnight_and_mixed_rates(db, run):
    tape(db, "/night.mxf", "23:59:58:00", 25)
    right = [("night.mxf", 86398 * 25 + 30, 60)]
    assert frames(run("search", "storm", "--format", "edl").out, "cmx_3600", rate=25) == right
    tape(db, "/other.mov", None)
    with pytest.raises(InputError, match=r"have 25, 29\.97; use --format otio"):
        run("search", "storm", "--format", "edl")
    assert frames(run("search", "storm", "--format", "otio", "--order", "time").out, "otio_json")[:1] == right


def test_commands_read_the_timecode_of_a_file_that_the_archive_has_none_for(db, run, tmp_path):
    pictures = (np.full((120, 160, 3), 100 + 8 * n, np.uint8) for n in range(15))
    path = write_video(tmp_path / "old.mov", pictures, timecode="10:00:00:00")
    store(db, {path: [caption("storm", 0.2, 0.4)], "/gone.mov": ["storm"]}, duration=0.6, width=160, height=120)
    outcome = run("search", "storm", "--format", "otio")
    assert frames(outcome.out, "otio_json") == [("old.mov", 900_005, 5)]
    assert "left out: a hit in /gone.mov" in outcome.err
    with Image.open(run("frame", path, "10:00:00:07").out.strip()) as frame:
        assert frame.info["Description"] == "old.mov at 0:00.28 (0.280 s)"
    with pytest.raises(InputError, match="10:00:00:00 to 10:00:00:14"):
        run("play", path, "--at", "10:00:01:00")
    run("clip", "storm", "--video", path, "--label")
    with av.open("supercut.mp4") as supercut:
        picture = next(supercut.decode(video=0)).to_ndarray(format="gray")
    assert picture[5:35, 5:50].min() < 50 < 200 < picture[5:35, 5:50].max()
    assert np.ptp(picture[60:]) < 5


def test_fields_and_air_time_are_exported(tapes, db, run):
    set_fields(db, {1: {"channel": "=CNN", "aired": "2024-03-12T18:00:00+01:00", "link": "x", "a,b": "1"}})
    first = json.loads(run("export").out.splitlines()[0])
    assert (first["aired"], first["fields"]["channel"]) == ("2024-03-12T18:00:01.001+01:00", "=CNN")
    assert datetime.fromisoformat(first["aired"]).utcoffset().seconds == 3600
    rows = list(csv.DictReader(io.StringIO(run("search", "storm", "--format", "csv", "--order", "time").out)))
    assert list(rows[0])[-8:] == "aired timecode_in timecode_out near link a,b channel fields.link".split()  # noqa: SIM905
    assert [(row["channel"], row["timecode_in"]) for row in rows[:2]] == [("'=CNN", "01:00:59;00"), ("", "")]
    assert next(csv.DictReader(io.StringIO(run("export", "--format", "csv").out)))["link"] == "x"
    assert label_lines(tapes.video(1), 1.001) == ["drop.mov", "01:00:59;00   =CNN   2024-03-12 18:00 +0100"]


def test_a_file_for_a_spreadsheet_has_every_hit(db, run):
    store(db, {"/long.mp4": ["storm"] * 25})
    assert len(run("search", "storm", "--format", "csv").out.splitlines()) == 26


def test_iiif(db, run):
    store(db, {"/a b.mp4": [caption("<b>Hello</b>", 1, 2.5), caption("Unseen", 3, box=None)]})
    page = json.loads(run("export", "a b.mp4", "--format", "iiif", "--canvas", "https://example.org/c/1").out)
    assert (page["type"], page["@context"]) == ("AnnotationPage", "http://iiif.io/api/presentation/3/context.json")
    assert [(item["body"]["value"], item["target"]) for item in page["items"]] == [
        ("<b>Hello</b>", "https://example.org/c/1#xywh=10,200,290,30&t=1.0,2.5"),
        ("Unseen", "https://example.org/c/1#t=3.0,4.0"),
    ]
    assert '"file:///a%20b.mp4#t=3.0,4.0"' in "".join(Archive(db).export(None, "iiif"))


def test_a_subtitle_file_for_each_video_of_a_folder(db, run, tmp_path):
    names = ["a.mp4", "A.mkv", "season 1/b.2024.ts", "c.mp4", "c.mp4.mkv"]
    store(db, {f"/films/{name}": [name] for name in names} | {"/films/logo.mp4": [caption("TV", kind=Kind.LOGO)]})
    outcome = run("export", "/films", "--format", "srt", "-o", "subs")
    files = {str(file.relative_to("subs")): file.read_text().split("\n")[2] for file in Path("subs").rglob("*.srt")}
    written = ["a.mp4.srt", "A.mkv.srt", "season 1/b.2024.srt", "c.srt", "c.mp4.mkv.srt"]
    assert files == dict(zip(written, names, strict=True))
    assert "No file for 1 video" in outcome.err
    Path("subs/c.srt").write_text("edited by hand")
    with pytest.raises(InputError, match="exists already"):
        run("export", "/films", "--format", "srt", "-o", "subs")
    assert Path("subs/c.srt").read_text() == "edited by hand"
    assert run("export", "c.mp4", "--format", "srt", "-o", "subs/c.srt", "--force").out == "subs/c.srt\n"
    assert Path("subs/c.srt").read_text().startswith("1\n")
