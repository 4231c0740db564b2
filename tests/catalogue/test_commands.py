import json

import pytest
from typer.testing import CliRunner

import pipelines
from indexer import Archive
from indexer.model import Box, Caption, Kind
from indexer.store.fields import set_fields
from indexer.store.rows import VideoRow
from indexer.store.writer import Writer
from pipelines.batch.ledger import Ledger
from pipelines.cli.app import build_app

CAPTIONS = [
    Caption(n, n + 1, text, Kind.TITLE, Box(0, 0, 90, 20), 0.5) for n, text in enumerate(["Harbor opens", "a logo"])
]


def stored(db, **record):
    with Writer(db) as writer:
        writer.store(VideoRow("/v/CNN_20240312.ts", digest="one", **record), CAPTIONS)
    return Archive(db)


def capdex(*arguments):
    return CliRunner().invoke(build_app(arguments[0]), list(map(str, arguments)), catch_exceptions=False)


def test_catalogue_says_what_it_did(tmp_path):
    db, sheet = tmp_path / "a.db", tmp_path / "c.csv"
    assert capdex("catalogue", "--from-names", "{channel}_{aired}", "--db", db).exit_code == 0
    stored(db)
    sheet.write_text("file;title\ncnn_20240312.ts;Evening\u202e\ngone.ts;Lost\n", encoding="utf-8")
    assert "line 3: gone.ts matches no file" in capdex("catalogue", sheet, "--db", db).stderr
    listed = [line.split(None, 2)[::2] for line in capdex("catalogue", "--db", db).stdout.splitlines()[1:]]
    assert listed == [["aired", "2024-03-12 to 2024-03-12"], ["channel", "CNN"], ["title", "Evening\\u202e"]]


def test_correct_changes_lists_and_undoes(tmp_path):
    archive = stored(db := tmp_path / "a.db")
    assert "Harbor opens -> Harbour" in capdex("correct", 1, "--text", "Harbour", "--db", db).stdout
    assert json.loads(capdex("correct", "--json", "--db", db).stdout)["text"] == archive.caption(1).text == "Harbour"
    for wrong in ([1], ["--hide"], [1, "--hide", "--undo"]):
        assert capdex("correct", *wrong, "--db", db).exit_code == 2
    capdex("correct", 1, "--undo", "--db", db)
    assert archive.caption(1).text == "Harbor opens"


@pytest.mark.parametrize("their_reading_time", [-1, 1])
def test_a_merge_keeps_the_fields_and_corrections_of_both(tmp_path, their_reading_time):
    ours, theirs = stored(tmp_path / "a.db"), stored(tmp_path / "b.db", indexed_at=their_reading_time)
    set_fields(ours.path, {1: {"title": "Ours"}})
    set_fields(theirs.path, {1: {"title": "Theirs", "rights": "Free"}})
    theirs.add_name_pattern("{channel}_{aired}")
    ours.correct(1, text="Harbour one")
    ours.correct(2, hide=True)
    theirs.correct(1, text="Harbour later")
    for _ in range(2):
        pipelines.merge(theirs.path, ours.path)
        assert ours.video(1).fields == {"title": "Ours", "rights": "Free", "channel": "CNN"}
        assert [caption.text for caption in ours.captions()] == ["Harbour later"]
        assert [(each.text, each.read_text) for each in ours.corrections() if not each.matched] == [
            ("Harbour one", "Harbor opens")
        ]


def test_fields_and_corrections_outlast_a_copy_that_broke_off(tmp_path):
    archive = stored(tmp_path / "a.db")
    set_fields(archive.path, {1: {"title": "Evening"}})
    archive.correct(1, text="Harbour opens")
    Ledger(archive.path).store_new(VideoRow("/v/CNN_20240312.ts", digest="half"), [])
    assert [video.fields for video in archive.videos()] == [{"title": "Evening"}] * 2
    Ledger(archive.path).store_new(VideoRow("/v/CNN_20240312.ts", digest="new encoding"), CAPTIONS)
    assert [video.fields for video in archive.videos()] == [{"title": "Evening"}]
    assert [caption.text for caption in archive.captions()] == ["Harbour opens", "a logo"]


def test_a_shorter_cut_at_the_same_path_gets_the_corrections_of_its_captions(tmp_path):
    archive = stored(tmp_path / "a.db")
    archive.correct(1, text="Harbour opens")
    archive.correct(2, hide=True)
    Ledger(archive.path).store_new(VideoRow("/v/CNN_20240312.ts", digest="cut"), CAPTIONS[:1])
    assert [caption.text for caption in archive.captions()] == ["Harbour opens"] * 2
    assert [(each.video_id, each.matched) for each in archive.corrections()] == [(2, True), (1, True), (1, True)]
