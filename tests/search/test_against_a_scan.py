"""Random queries on a changing archive give what a plain scan of its SQLite tables gives."""

import os
import random
import re
import shutil
import sqlite3
from collections import Counter, defaultdict
from contextlib import closing
from itertools import accumulate, pairwise

import pytest

from indexer import Archive, Filters, Kind, Order, Source
from indexer.search import index, searcher, view
from indexer.store.writer import Writer
from tests.search.archives import caption, store

WORDS = [
    "the",
    "the",
    "a",
    "us",
    "news",
    "new",
    "newsroom",
    "12",
    "13",
    "doctor",
    "doctors",
    "modern",
    "modem",
    "junior",
]


def some_text(rng):
    return rng.choice([" ", "\n", ", "]).join(rng.choices(WORDS, k=rng.randint(1, 5))).title()


def some_captions(rng):
    """Each stands alone: none is a subtitle, and no two texts in the scene show at once."""
    slots = rng.sample(range(80), rng.randrange(60))
    kinds = rng.choices([Kind.LOGO, Kind.TICKER, Kind.SCENE], k=len(slots))
    return [
        caption(
            some_text(rng),
            start := slot / 2 if kind == Kind.SCENE else rng.randrange(80) / 2,
            start + (1 if kind == Kind.SCENE else rng.randint(1, 8)) / 2,
            kind,
            confidence=rng.randint(5, 10) / 10,
            source=rng.choice([Source.SCREEN, Source.SIDECAR]),
        )
        for slot, kind in zip(slots, kinds, strict=True)
    ]


def some_query(rng, depth=0):
    """A query, and the same as a test of a caption's words."""
    form = rng.choice(["word", "phrase", "prefix"] + ["AND", "", "OR", "NOT"] * (depth < 3))
    if form in ("word", "phrase", "prefix"):
        words = " ".join(rng.choices(WORDS, k=rng.randint(2, 3) if form == "phrase" else 1))
        if form == "prefix":
            return (start := words[: rng.randint(1, 6)]) + "*", lambda text: f" {start}" in text
        return f'"{words}"', lambda text: f" {words} " in text
    (left, in_left), (right, in_right) = some_query(rng, depth + 1), some_query(rng, depth + 1)
    if form == "NOT":
        return f"NOT {left}", lambda text: not in_left(text)
    combine = any if form == "OR" else all
    return f"({left} {form} {right})", lambda text: combine([in_left(text), in_right(text)])


def scan(db):
    with closing(sqlite3.connect(db)) as connection:
        connection.row_factory = sqlite3.Row
        rows = connection.execute("SELECT captions.*, path FROM captions JOIN videos ON videos.id = video_id")
        return [{**row, "words": " {} ".format(" ".join(re.findall(r"\w+", row["text"].lower())))} for row in rows]


def check(archive, rows, rng):
    (query, matches), (other, accompanies) = some_query(rng), some_query(rng)
    other = rng.choice([other, None, None])
    filters = Filters(
        videos=rng.choice([(), (), ["/0"]]),
        kinds=rng.choice([(), [Kind.TICKER, Kind.SCENE]]),
        sources=rng.choice([(), (), [Source.SIDECAR]]),
        start=rng.choice([None, 10]),
        end=rng.choice([None, 30]),
        min_confidence=rng.choice([0, 0.7]),
    )
    allowed = [
        row
        for row in rows
        if (not filters.videos or row["path"].startswith(b"/0/"))
        and row["kind"] in (filters.kinds or set(Kind))
        and row["source"] in (filters.sources or set(Source))
        and row["end"] > (filters.start or 0)
        and row["start"] <= (filters.end or 99)
        and row["confidence"] >= filters.min_confidence
    ]
    company = [row for row in rows if accompanies(row["words"])]
    expected = [
        row
        for row in allowed
        if matches(row["words"])
        and (
            not other
            or any(
                c is not row and c["path"] == row["path"] and c["start"] < row["end"] and row["start"] < c["end"]
                for c in company
            )
        )
    ]
    ids = sorted(row["id"] for row in expected)

    def search(**options):
        return archive.search(query, filters, together_with=other, **{"limit": 0} | options)

    assert sorted(c.id for c in archive.captions(None, filters)) == sorted(row["id"] for row in allowed)
    in_time = [hit.caption for hit in search(exact=True, fold=False, order=Order.TIME).hits]
    assert sorted(c.id for c in in_time) == ids, (query, other, filters)
    assert all((a.video, a.start) <= (b.video, b.start) for a, b in pairwise(in_time))

    folded = search(exact=True)
    assert sorted(time.caption_id for hit in folded.hits for time in hit.appearances) == ids
    assert folded.total == len({(row["path"], row["words"], row["kind"] == "scene") for row in expected})
    assert search(exact=True, limit=4, offset=3).hits == folded.hits[3:7]

    loose = search(fold=False).hits
    assert sorted(hit.caption.id for hit in loose if not hit.near) == ids
    tiers = [(hit.near, hit.caption.kind == Kind.SCENE) for hit in loose]
    assert tiers == sorted(tiers)

    within = set(range(2 * (filters.start or 0), 2 * (filters.end or 99)))
    halves = {(r["path"], half) for r in expected for half in within & {*range(int(r["start"] * 2), int(r["end"] * 2))}}
    stats = archive.stats(query, filters, together_with=other)
    assert {os.fsencode(s.path): s.seconds * 2 for s in stats if s.seconds} == Counter(path for path, _ in halves)
    assert sum(stat.appearances + stat.near_appearances for stat in stats) == len(loose)
    return len(ids)


@pytest.mark.parametrize("seed", range(4))
def test_search_agrees_with_a_scan_while_the_archive_changes(db, seed, monkeypatch):
    rng = random.Random(seed)
    # Half the seeds take the ways of a large archive.
    monkeypatch.setattr(index, "COMMIT_CAPTIONS", 70)
    monkeypatch.setattr(searcher, "_BATCH", 7 + 5000 * (seed % 2))
    monkeypatch.setattr(view, "_SLICE", 3 + 5000 * (seed % 2))
    monkeypatch.setattr(view, "_FEW", 5000 * (seed % 2))
    archive = store(db, {f"/{n % 2}/{n}.mp4": some_captions(rng) for n in range(5)})
    backup = shutil.copy(db, db.with_name("backup.db"))
    hits = 0
    for change in ["add", "remove", "restore", "add", "add", "restore", "add", "remove"]:
        number = rng.randrange(1, 8)
        if change == "add":
            store(db, {f"/{number % 2}/{number}.mp4": some_captions(rng)})
        elif change == "remove":
            with Writer(db) as writer:
                writer.remove([rng.choice(archive.videos()[1:]).path])
        else:
            shutil.copy(backup, db)
        rows = scan(db)
        hits += sum(check(rng.choice([archive, Archive(db)]), rows, rng) for _ in range(8))
    assert hits > 200

    fresh = Archive(shutil.copy(db, db.with_name("copy.db")))
    for query in "the OR doctor OR new*", "modern junior", "NOT us":
        assert archive.search(query, limit=0) == fresh.search(query, limit=0)  # whatever the index's history


def test_phrases_in_subtitles_agree_with_a_scan(db):
    rng = random.Random(0)
    starts = list(accumulate(rng.choice([1, 2, 9]) for _ in range(300)))
    cues = [caption(some_text(rng), start) for start in starts]
    archive = store(db, {"/a.mp4": [*cues, *(caption("Sport", start + 0.5, kind=Kind.TICKER) for start in starts)]})
    spoken = []  # each word with its cue's start
    for before, cue in pairwise([cues[0], *cues]):
        spoken += [("", 0)] * (cue.start - before.end > 3)
        spoken += [(word, cue.start) for word in re.findall(r"\w+", cue.text.lower())]
    crossings = 0
    for _ in range(60):
        phrase = rng.choices(WORDS, k=rng.randint(2, 3))
        runs = (spoken[n : n + len(phrase)] for n in range(len(spoken)))
        expected = defaultdict(set)
        for run in (run for run in runs if [word for word, _ in run] == phrase):
            expected[run[0][1]] |= {start for _, start in run}
        hits = archive.search('"{}"'.format(" ".join(phrase)), exact=True, fold=False, limit=0).hits
        assert {hit.caption.start: {shown.start for shown, _ in hit.excerpts} for hit in hits} == expected
        crossings += sum(bool(hit.others) for hit in hits)
    assert crossings > 20


def test_words_on_slides_agree_with_a_scan(db):
    rng = random.Random(0)
    slides = [caption(some_text(rng), start, start + rng.randint(1, 6), Kind.SLIDE) for start in range(200)]
    words = {slide: set(re.findall(r"\w+", slide.text.lower())) for slide in slides}
    archive = store(db, {"/a.mp4": slides})
    for _ in range(40):
        query = set(rng.sample(WORDS[1:], rng.randint(2, 3)))
        expected = set()
        for slide in slides:
            shown = set().union(*(words[other] for other in slides if other.start < slide.start < other.end))
            if query <= words[slide] or (query <= shown | words[slide] and not query <= shown):
                expected.add(slide.start)
        hits = archive.search(" ".join(sorted(query)), exact=True, fold=False, limit=0).hits
        assert {hit.caption.start for hit in hits} == expected
        for hit in hits:
            assert {one.text[a:b].lower() for one, spans in hit.excerpts for a, b in spans} == query
            assert all(one.start <= hit.caption.start < one.end for one, _ in hit.excerpts)


def test_every_single_slip_in_a_long_word_is_found(db):
    word = "parliament"
    slips = {word[:n] + middle + word[n + 1 :] for n in range(len(word)) for middle in ("", "x", word[n] * 2)}
    slips |= {f"{word[:n]} {word[n:]}" for n in range(1, len(word))}
    archive = store(db, {"/a.mp4": [*sorted(slips), word, "pxrlixment"]})
    hits = archive.search(word, limit=0).hits
    assert hits[0].caption.text == word
    assert {hit.caption.text for hit in hits if hit.near} == slips
    assert all(word in (hit.caption.text for hit in archive.search(slip, limit=0).hits) for slip in slips)
