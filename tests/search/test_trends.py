"""Time on screen by field, kind and period."""

import json
import random
from collections import defaultdict
from datetime import datetime, timedelta

import pytest

from indexer import FileState, Filters, InputError, Kind
from indexer.model import TimeRange
from indexer.store.fields import set_fields
from tests.search.archives import caption, store

HOUR = 3600
FORMATS = {"day": "%Y-%m-%d", "week": "%G-W%V", "month": "%Y-%m", "year": "%Y"}


@pytest.fixture
def archive(db):
    late = [caption("Flood", 100, 136), caption("Flood warning", HOUR - 36, HOUR + 72, Kind.TICKER), caption("Vote", 5)]
    archive = store(db, {"/late.ts": late, "/quiet.ts": ["Vote"], "/undated.ts": ["Flood"]}, duration=2 * HOUR)
    store(db, {"/broken.ts": []}, state=FileState.FAILED)
    dates = {1: ("CNN", "2024-03-10T23:00:00-04:00"), 2: ("BBC", "2024-03-13T22:00:00"), 4: ("BBC", "2024-03-20")}
    set_fields(db, {n: {"channel": channel, "aired": aired} for n, (channel, aired) in dates.items()})
    return archive


def test_a_recording_that_crosses_midnight_counts_toward_both_days(archive, run):
    assert run("stats", "flood", "--by", "Channel, day", "--csv").out.splitlines() == [
        "channel,day,appearances,seconds,near_appearances,near_seconds,hours_indexed,share,query",
        "BBC,2024-03-13,0,0.0,0,0.0,2.0,0.0,flood",
        "CNN,2024-03-10,2,72.0,0,0.0,1.0,0.02,flood",
        "CNN,2024-03-11,0,72.0,0,0.0,1.0,0.02,flood",
        ",,1,1.0,0,0.0,2.0,0.00013889,flood",
    ]
    for stat in archive.stats("flood", by="week")[:2]:
        [alone] = archive.stats("flood", Filters(since=stat.group["week"], until=stat.group["week"]), by="channel")[-1:]
        assert (alone.seconds, alone.indexed_seconds) == (72, HOUR)


def test_queries_side_by_side(archive, run):
    table = run("stats", "flood", "--vs", "vote", "--by", "month", "--since", "2024").out
    assert [line.split() for line in table.splitlines()[1:]] == [
        ["2", "144.0", "0", "0.0", "4.000", "1.000%", "flood", "2024-03"],
        ["2", "2.0", "0", "0.0", "4.000", "0.014%", "vote", "2024-03"],
        ["2", "144.0", "0", "0.0", "4.000", "1.000%", "flood", "(all", "that", "was", "searched)"],
        ["2", "2.0", "0", "0.0", "4.000", "0.014%", "vote", "(all", "that", "was", "searched)"],
    ]
    by_video = [(stat.path, stat.seconds) for stat in archive.stats("warning", versus="vote")]
    assert by_video == [("/late.ts", 108), ("/late.ts", 1), ("/quiet.ts", 0), ("/quiet.ts", 1)]


def test_a_trend_without_a_hit_has_its_zeros(archive, run):
    outcome = run("stats", "zebra", "--by", "year", "--json")
    rows = [json.loads(line) for line in outcome.out.splitlines()]
    assert [(row["year"], row["seconds"], row["hours_indexed"]) for row in rows] == [("2024", 0, 4), (None, 0, 2)]
    assert (outcome.code, outcome.err) == (1, "No hit.\n")
    assert archive.stats("flood", Filters(since="2030"), by="folder,kind,day") == []


def test_a_picture_has_hits_but_no_share(db):
    [stat] = store(db, {"/a.png": [caption("Flood", 0, 0)]}, duration=0).stats("flood", by="file")
    assert (stat.group, stat.appearances, stat.share) == ({"file": "a.png"}, 1, None)


def test_without_dates_a_year_is_the_catalogues(db):
    archive = store(db, {"/a.mp4": ["Flood"]})
    with pytest.raises(InputError, match="no video has a date"):
        archive.stats("flood", by="year")
    set_fields(db, {1: {"year": "1953"}})
    assert [stat.group for stat in archive.stats("flood", by="year")] == [{"year": "1953"}]


def test_a_file_that_could_not_be_read_is_a_gap(archive):
    for by in "day", "folder,day":
        days = [stat.group["day"] for stat in archive.stats("flood", by=by)]
        assert days == ["2024-03-10", "2024-03-11", "2024-03-13", None]


def test_fields_named_like_other_columns(archive, db, run):
    set_fields(db, {1: {"year": "1999", "share": "=1+1"}})
    header, row = run("stats", "warning", "--by", "year,fields.year,share", "--csv").out.splitlines()[:2]
    assert header.startswith("year,fields.year,fields.share,appearances,")
    assert row.startswith("2024,1999,'=1+1,1,")
    for by, message in ("chanel", "the fields are channel, share, year"), (",", "something to group by"):
        with pytest.raises(InputError, match=message):
            archive.stats("flood", by=by)


@pytest.mark.parametrize("seed", range(3))
def test_trends_agree_with_counting_hour_by_hour(db, seed):
    rng, kinds, videos = random.Random(seed), [Kind.LOGO, Kind.TICKER], []
    for number in rng.sample(range(12), 12):
        hours = rng.randint(4, 60)
        aired = datetime(2024, 12, 26) + timedelta(hours=rng.randrange(200)) if number else None
        fields = {"channel": rng.choice(["A", "B", ""]), "aired": aired.isoformat() if aired else ""}
        starts = rng.choices(range(hours), k=rng.randrange(6))
        shown = [(start, min(start + rng.randint(1, 30), hours), rng.choice(kinds)) for start in starts]
        unread = range(2, rng.choice([2, hours - 1]))
        captions = [caption("flood", start * HOUR, end * HOUR, kind) for start, end, kind in shown]
        gaps = (TimeRange(unread.start * HOUR, unread.stop * HOUR),) if unread else ()
        path = f"/{number % 2}/{number}.ts"
        archive = store(db, {path: captions}, duration=hours * HOUR, unread=gaps)
        set_fields(db, {archive.video(path).id: fields})
        videos.append((path, fields["channel"] or None, aired, hours, unread, shown))

    for _ in range(25):
        by = rng.sample(["channel", "kind", "video", "folder", *FORMATS], rng.randint(2, 3))
        since = rng.choice([None, datetime(2024, 12, 29, 7)])
        until = rng.choice([None, datetime(2025, 1, 2)])
        expected = defaultdict(lambda: [0, 0, 0])
        for path, channel, aired, hours, unread, shown in videos:
            for hour in range(hours):
                now = aired and aired + timedelta(hours=hour)
                if (since or until) and not (now and (since or now) <= now and now.date() <= (until or now).date()):
                    continue
                for kind in kinds if "kind" in by else [None]:
                    names = {name: now and now.strftime(form) for name, form in FORMATS.items()}
                    names |= {"channel": channel, "kind": kind, "video": path, "folder": path[:2]}
                    on = [start for start, end, its_kind in shown if start <= hour < end and kind in (None, its_kind)]
                    figures = len(on) if now == since and now else on.count(hour), bool(on), hour not in unread
                    for n, figure in enumerate(figures):
                        expected[tuple(names[name] for name in by)][n] += figure
        stats = archive.stats("flood", Filters(kinds=kinds, since=since, until=until and until.date()), by=by)
        found = {tuple(s.group.values()): [s.appearances, s.seconds / HOUR, s.indexed_seconds / HOUR] for s in stats}
        assert len(found) == len(stats)
        assert list(found) == sorted(found, key=lambda group: [(value is None, value) for value in group])
        assert {group: row for group, row in found.items() if any(row)} == {
            group: row for group, row in expected.items() if any(row)
        }, (by, since, until)
