"""Choosing and ordering hits by catalogue fields and dates."""

import json
from datetime import date, datetime

import pytest

from indexer import Fields, Filters, InputError, Kind, Order
from indexer.store.fields import set_fields
from tests.search.archives import caption, store, texts

CATALOGUE = {
    "/tv/CNN_late.ts": {"channel": "CNN", "aired": "2024-03-12T23:59:30-04:00", "show title": "Obama's Budget Speech"},
    "/tv/bbc.ts": {"channel": "BBC One", "aired": "2024-03-13T01:00:00+00:00", "show title": "M*A*S*H"},
    "/tv/cnn_old.ts": {"channel": "cnn", "aired": "2023-12-31", "show title": "Meals at Sea, Hot and Cold: a Myth"},
    "/tv/télé.ts": {"channel": "Télé"},
    "/tv/unlisted.ts": {},
}


@pytest.fixture
def archive(db):
    archive = store(db, {path: [caption("strike begins", 1), caption("strike ends", 40)] for path in CATALOGUE})
    set_fields(db, {archive.video(path).id: fields for path, fields in CATALOGUE.items()})
    return archive


def names(captions):
    return [f"{caption.video[4:-3]} {caption.start:g}" for caption in captions]


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ({"where": {"channel": "CNN"}}, ["CNN_late 1", "CNN_late 40", "cnn_old 1", "cnn_old 40"]),
        ({"where": {"Channel": [" bbc one ", "TE\u0301LE\u0301"]}, "end": 5}, ["bbc 1", "télé 1"]),
        ({"where": {"channel": "cnn", "show_title": "*budget*"}, "end": 5}, ["CNN_late 1"]),
        ({"where": {"show title": "M*A*S*H"}, "end": 5}, ["bbc 1"]),
        ({"where": {"show title": "*"}, "end": 5}, ["CNN_late 1", "bbc 1", "cnn_old 1"]),
        ({"where": {"fields.channel": "télé, bbc*,"}, "end": 5}, ["bbc 1", "télé 1"]),
        ({"where": {"show-title": "Meals at Sea, Hot and Cold: a Myth"}, "end": 5}, ["cnn_old 1"]),
        ({"where": {"channel": ""}, "end": 5}, ["unlisted 1"]),
        ({"where": {"file": "cnn_*.ts"}, "end": 5}, ["CNN_late 1", "cnn_old 1"]),
        ({"where": {"channel": "BBC"}}, []),
        ({"until": "2023"}, ["cnn_old 1", "cnn_old 40"]),
        ({"until": date(2023, 12, 31)}, ["cnn_old 1", "cnn_old 40"]),
        ({"since": "2024-03", "until": "12 March 2024"}, ["CNN_late 1"]),
        ({"since": "2024-03-13"}, ["CNN_late 40", "bbc 1", "bbc 40"]),
        ({"since": "2024-w11", "until": "2024-W11", "start": 30}, ["CNN_late 40", "bbc 40"]),
        ({"since": datetime(2024, 3, 13, 1, 0, 20)}, ["bbc 40"]),
        ({"since": "2024-03-13T02:00Z"}, ["CNN_late 1", "CNN_late 40"]),
        ({"since": "2025"}, []),
    ],
)
def test_search_stats_and_export_choose_the_same(archive, filters, expected):
    filters = Filters(**filters)
    assert names(hit.caption for hit in archive.search("strike", filters, order=Order.TIME).hits) == expected
    assert names(archive.captions(None, filters)) == expected
    assert sum(stat.appearances for stat in archive.stats("strike", filters)) == len(expected)
    assert names(archive.captions("bbc.ts", filters)) == [name for name in expected if "bbc" in name]


def test_order_of_airing_heeds_zones_and_puts_the_undated_last(archive):
    hits = archive.search("strike", order="aired").hits
    in_order = ["cnn_old", "bbc", "CNN_late", "télé", "unlisted"]
    assert names(hit.caption for hit in hits) == [f"{name} {start}" for name in in_order for start in (1, 40)]
    for offset in range(0, 12, 3):
        assert archive.search("strike", order="aired", limit=3, offset=offset).hits == hits[offset : offset + 3]


def test_order_of_airing_interleaves_videos_and_folds_repeats(db):
    archive = store(db, {"/a.ts": [caption("vote", 5), caption("vote", 50)], "/b.ts": [caption("vote", 10)]})
    set_fields(db, {1: {"aired": "2024-03-12T18:00:00"}, 2: {"aired": "2024-03-12T18:00:10"}})
    for fold, starts in (True, [5, 10]), (False, [5, 10, 50]):
        assert [hit.caption.start for hit in archive.search("vote", order="aired", fold=fold).hits] == starts


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("begins channel:cnn", ["CNN_late 1", "cnn_old 1"]),
        ("begins -channel:cnn", ["bbc 1", "télé 1", "unlisted 1"]),
        ("ends (channel:tele OR File:unlisted)", ["télé 40", "unlisted 40"]),
        ('show_title:"obama budget"', ["CNN_late 1", "CNN_late 40"]),
        ('show_title:"budget obama"', []),
        ("show_title:spee* ends", ["CNN_late 40"]),
        ("show_title:spee ends", []),
        ("show_title:AND ends", ["cnn_old 40"]),
        ("file:cnn_late strike begins", ["CNN_late 1"]),
        ("strike:begins channel:one", ["bbc 1"]),
        ("channel: cnn", []),
        ('"channel:cnn"', []),
    ],
)
def test_words_in_fields_and_file_names(archive, query, expected):
    assert names(hit.caption for hit in archive.search(query, order=Order.TIME).hits) == expected


@pytest.mark.parametrize(
    ("title", "query", "found"),
    [
        ("News at 09:45", "9:45", True),
        ("The U.S. vote", '"us vote"', True),
        ("3,000 jobs", "3000", True),
        ("Down to -2,5", '"to -2.5"', True),
        ("Große\nStraße", '"grosse strasse"', True),
        ("Новыи\u0306 год", "новый", True),
        ("今日の天気", "天気", True),
        ("Night mare", "nightmare", False),
        ("Nightmare", "mare", False),
    ],
)
def test_words_in_a_field_are_compared_as_in_captions(db, title, query, found):
    archive = store(db, {path: ["strike"] for path in ("/a.ts", "/b.ts", "/c.ts")})
    set_fields(db, {1: {"title": "Two\nlines"}, 2: {"title": title}})
    assert [hit.caption.video for hit in archive.search(f"title:{query}").hits] == ["/b.ts"] * found


def test_a_field_narrows_hits_of_several_captions(db):
    shown = ["the junior", "doctors resign", caption("tax", 9, 15, Kind.SLIDE), caption("cuts", 10, 15, Kind.SLIDE)]
    archive = store(db, {"/a.ts": shown, "/b.ts": shown})
    for query in "junior doctors file:b", "junior file:b doctors", "file:b cuts tax":
        assert [hit.caption.video for hit in archive.search(query).hits] == ["/b.ts"]


def test_words_that_only_a_field_or_name_has_are_suggested_there(archive):
    assert archive.suggest("budget speech") == 'show_title:"budget speech"'
    assert archive.suggest("unlisted") == 'file:"unlisted"'
    assert [video.path for video in archive.videos(containing="BUDGET")] == ["/tv/CNN_late.ts"]
    assert archive.count_videos(containing="one") == 1


def test_fields_lists_values_and_follows_changes(archive, db):
    fields = archive.fields()
    assert fields.values["channel"] == {"BBC One": 1, "CNN": 2, "Télé": 1}
    assert list(fields.values) == ["channel", "show title"]
    assert (fields.first_aired, fields.last_aired) == (date(2023, 12, 31), date(2024, 3, 13))
    assert not archive.search("ends", Filters(where={"channel": "ITV"})).hits
    set_fields(db, {archive.video("bbc.ts").id: {"channel": "ITV"}})
    assert texts(archive.search("ends", Filters(where={"channel": "ITV"}))) == ["strike ends"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--where", "chanel=CNN"], "no video has a field 'chanel'; the fields are channel, show title, file"),
        (["--where", "CNN"], "like channel=CNN"),
        (["--where", "aired=2024"], "--since"),
        (["--since", "03/04/2024"], "day-first or month-first"),
        (["--since", "2024-13"], "the calendar has no 2024-13"),
        (["--until", "soon"], "not a date"),
        (["--since", "2024-03-02", "--until", "2024-03-01"], "before they start"),
    ],
)
def test_mistakes_are_named(archive, run, options, message):
    with pytest.raises(InputError, match=message):
        run("search", "strike", *options)


def test_a_value_that_no_video_has_is_named_as_the_cause(archive, run):
    outcome = run("clip", "strike", "--where", "channel=CNM")
    assert (outcome.code, outcome.err) == (1, "No hit: no video has those fields and dates.\n")


def test_an_archive_without_dates_says_so(db):
    archive = store(db, {"/a.ts": ["strike"]})
    assert archive.fields() == Fields({}, None, None)
    for options in {"filters": Filters(since="2024")}, {"order": Order.AIRED}:
        with pytest.raises(InputError, match="no video has a date"):
            archive.search("strike", **options)


@pytest.mark.parametrize("command", [["search", "strike", "--json", "--order", "aired"], ["export"]])
def test_the_commands_take_the_filters(archive, run, command):
    options = "--where", "channel=CNN", "--where", "channel=télé", "--since", "2024-03-13", "--until", "2024"
    assert [json.loads(line)["start"] for line in run(*command, *options).out.splitlines()] == [40]


@pytest.mark.parametrize("command", [["play", "strike"], ["frame", "--hit", "1", "strike"]])
def test_a_numbered_hit_heeds_them(archive, run, command):
    with pytest.raises(InputError, match="the hit is in /tv/bbc"):
        run(*command, "--since", "2024", "--order", "aired")
