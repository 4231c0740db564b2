import json
import os
import shlex
import subprocess
import sys

import pytest

from indexer import InputError, Kind
from indexer.errors import DependencyError
from tests.search.archives import capdex, caption, store


@pytest.fixture
def news(db, tmp_path):
    headlines = [caption("Junior doctors\nstrike", start, start + 4, Kind.TICKER) for start in (1, 61.5, 3600)]
    (video := tmp_path / "my news.mp4").touch()
    store(db, {video: [*headlines, caption("Juni0r doctors", 2, kind=Kind.SCENE)]}, duration=7200)
    return video


def objects(outcome):
    return [json.loads(line) for line in outcome.out.splitlines()]


def test_search_gives_every_time(news, run):
    assert run("search", "junior", "doctors").out.splitlines() == [
        "  1. my news.mp4  0:01.00-0:05.00  (ticker)",
        "     Junior doctors / strike",
        "     again at 1:01.50-1:05.50, 1:00:00.00-1:00:04.00",
        f"     {news.as_uri()}#t=1",
        "  2. my news.mp4  0:02.00-0:03.00  (scene, near)",
        "     Juni0r doctors",
        f"     {news.as_uri()}#t=2",
    ]


def test_json_has_a_line_for_each_appearance_unless_folded(news, run):
    lines = objects(run("search", "junior", "--json"))
    assert [(line["start"], line["near"]) for line in lines] == [(1, False), (61.5, False), (3600, False), (2, True)]
    assert {"video", "start", "end", "text", "kind", "box", "confidence", "link"} <= set(lines[0])
    [line] = objects(run("search", "junior", "--json", "--fold", "--exact"))
    assert (line["times"], line["spans"]) == ([[1, 5], [61.5, 65.5], [3600, 3604]], [[0, 6]])


@pytest.mark.parametrize(
    ("options", "starts"),
    [
        ("--order time", [1, 2, 61.5, 3600]),
        ("--limit 2 --offset 1", [61.5, 3600]),
        ("--from 1:00 --to 59m", [61.5]),
        ("--not-kind scene --with juni0r --exact", [1]),
        ("--kind scene --kind logo --source screen --folder .", [2]),
        ("--min-confidence 0.95", []),
    ],
)
def test_search_options(news, run, options, starts):
    outcome = run("search", "doctors", "--json", *options.split())
    assert ([line["start"] for line in objects(outcome)], outcome.code) == (starts, 0 if starts else 1)


def test_a_hit_shows_all_its_captions_and_a_way_to_it_that_works(db, run, tmp_path):
    (tmp_path / "it's.mxf").touch()
    store(db, {tmp_path / "it's.mxf": [caption("In New", 10, 12), caption("York", 12)], "/gone.mp4": ["New York"]})
    lines = [line.strip() for line in run("search", "new york", "--order", "time").out.splitlines()]
    assert lines[:-1] == [
        "1. /gone.mp4  0:00.00-0:01.00  (subtitle, file missing)",
        "New York",
        "2. it's.mxf  0:10.00-0:13.00  (subtitle)",
        "In New",
        "York",
    ]
    assert shlex.split(lines[-1]) == ["capdex", "play", str(tmp_path / "it's.mxf"), "--at", "10"]
    gone, here = objects(run("search", "new york", "--order", "time", "--json"))
    assert (gone["missing"], here["missing"], here["others"][0]["spans"]) == (True, False, [[0, 4]])


def test_no_hit_says_what_has_some(news, run):
    assert run("search", "junior", "xylophone") == (1, "", "No hit. Try: junior\n")
    assert "without options has 2 hits" in run("stats", "junior", "--kind", "logo").err


def test_a_short_page_says_that_there_is_more(news, run):
    assert "1 to 1 of 2 hits" in run("search", "doctors", "--limit", "1").err


def test_at(news, run):
    assert run("at", "my news.mp4", "1:02,5").out == "1:01.50-1:05.50  ticker  Junior doctors / strike\n"
    assert [line["kind"] for line in objects(run("at", news, "2", "--json"))] == ["ticker", "scene"]
    assert run("at", news, "3h") == (1, "", "No text at 3:00:00.00 (the video lasts 2:00:00.00).\n")


def test_stats(news, run):
    assert run("stats", "junior", "--csv").out.splitlines() == [
        "video,appearances,seconds,near_appearances,near_seconds,hours_indexed,share,query",
        f"{news},3,12.0,1,0.0,2.0,0.00166667,junior",
    ]
    assert run("stats", "junior").out.splitlines()[1].split() == ["3", "12.0", "1", "0.0", "2.000", "my", "news.mp4"]
    assert objects(run("stats", "junior", "--by", "folder", "--json"))[0]["folder"] == str(news.parent)
    assert run("stats", "absent").code == 1


@pytest.mark.parametrize(
    ("player", "jump"), [("mpv", ["--start=61.500"]), ("vlc", ["--start-time=61.500"]), ("ffplay", ["-ss", "61.500"])]
)
def test_play(news, run, tmp_path, monkeypatch, player, jump):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr("pipelines.cli.player._has_browser", lambda: False)
    with pytest.raises(DependencyError, match="apt install mpv"):
        run("play", "strike")
    (tmp_path / player).write_text('#!/bin/sh\nprintf "%s\\n" "$@" > arguments\n')
    (tmp_path / player).chmod(0o755)
    assert run("play", "strike", "--no-fold", "-n", "2").code == 0
    arguments = (tmp_path / "arguments").read_text().splitlines()
    assert arguments[-1] == str(news)
    assert set(jump) <= set(arguments)
    news.unlink()
    with pytest.raises(InputError, match="not there now"):
        run("play", "strike")


def test_names_and_text_cannot_drive_the_terminal(db, run):
    store(db, {os.fsdecode(b"/a\xff\x1b[2J\n.mp4"): ["evil \x1b]0;title\x07 \u202egnp.exe \x9b"]})
    for command in ["search", "evil"], ["search", "evil", "--json"], ["stats", "evil"]:
        printed = run(*command).out
        assert "[2J" in printed
        assert printed.replace("\n", "").isprintable()


def test_a_query_may_start_with_a_negative_number(db):
    store(db, {"/a.mp4": ["5 degrees", "-5 degrees"]})
    assert json.loads(capdex("search", "-5 degrees", "--json").stdout)["text"] == "-5 degrees"


def test_a_malformed_query_is_one_line_and_exit_2(news):
    done = capdex("search", '"junior')
    assert (done.returncode, done.stdout, done.stderr) == (2, "", 'capdex: the query has a " that is not closed\n')


@pytest.mark.parametrize("arguments", [["search", "junior"], ["at", "my news.mp4", "2"]])
def test_no_heavy_library_is_loaded(news, arguments):
    script = (
        "import atexit, sys; atexit.register(lambda: print(*sys.modules)); from pipelines.cli.app import main; main()"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script, *arguments], text=True).splitlines()[-1].split()
    assert "indexer.archive" in loaded
    heavy = {"av", "cv2", "onnxruntime", "PIL", "scipy", "skimage", "sklearn", "indexer.settings", "sqlalchemy", "rich"}
    assert not heavy & set(loaded)
