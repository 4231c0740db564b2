"""Time searching on a made-up archive with natural word frequencies.

    python -m scripts.bench_search [--captions 1000000] [--a-video 1000] [--catalogue] [--keep FOLDER] [--cpu]

`--a-video 10` makes an archive of short clips. `--catalogue` gives the videos channels and dates, and times filters,
trends and corrections in place of plain queries; its targets are for `--a-video 100`. `--keep` holds the archive and
its index for the next run, which then only times the queries. `--cpu` reports CPU time, for a machine that is busy.
"""

import os
import resource
import shutil
import sqlite3
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from datetime import datetime, timedelta
from functools import partial
from itertools import islice, pairwise
from pathlib import Path
from typing import Any

import numpy as np

from indexer import Archive, Filters, Order
from indexer.model import Kind
from indexer.store.fields import set_fields
from indexer.store.rows import VideoRow
from indexer.store.writer import Writer
from scripts.measuring import (
    CAPDEX,
    Clock,
    cpu_time,
    made_folder,
    parser_for,
    scratch_folder,
    start_timings,
    time_calls,
)

CAPTIONS_AN_HOUR = 1000
VOCABULARY = 200_000
QUERIES = 100
CHANNELS = ("North", "South", "East", "West", "Central")
ENGLISH_LETTERS = dict(  # shares of running text, in tenths of a percent
    zip(
        "etaoinshrdlcumwfgypbvkjxqz",
        (127, 91, 82, 75, 70, 67, 63, 61, 60, 43, 40, 28, 28, 24, 24, 22, 20, 20, 19, 15, 10, 8, 2, 2, 1, 1),
        strict=True,
    )
)


class Language:
    """Zipf's law: the commonest word is 8% of all text, and common words are short."""

    def __init__(self) -> None:
        self.random = np.random.default_rng(0)
        shares = np.array(list(ENGLISH_LETTERS.values()))
        alphabet = np.array(list(ENGLISH_LETTERS), "S1")
        letters = self.random.choice(alphabet, VOCABULARY * 20, p=shares / shares.sum()).tobytes().decode()
        ranks = np.arange(1, VOCABULARY + 1)
        lengths = (2 + self.random.poisson(np.log(ranks + 1) * 0.52)).clip(max=20)
        self.words = [letters[20 * rank : 20 * rank + length] for rank, length in enumerate(lengths)]
        self._bounds = np.cumsum(1 / ranks) / (1 / ranks).sum()

    def say(self, count: int) -> list[str]:
        return [self.words[rank] for rank in np.searchsorted(self._bounds, self.random.random(count)).tolist()]

    def programme(self, count: int) -> Iterator[tuple[float, float, str, str]]:
        """Start, end, text and kind: subtitles, graphics of two captions, a logo, and ticker items that come back."""
        lengths = self.random.integers(3, 14, count).tolist()
        words = iter(self.say(90 + sum(lengths)))
        headlines = [" ".join(islice(words, 9)) for _ in range(10)]
        for number, length in enumerate(lengths):
            if number % 50 == 0:
                text, kind = "NEWS 24", Kind.LOGO
            elif number % 10 == 0:
                text, kind = headlines[number // 10 % 10], Kind.TICKER
            else:
                text, kind = " ".join(islice(words, length)), Kind.LOWER_THIRD if number % 20 < 3 else Kind.SUBTITLE
            yield number * 3.6, number * 3.6 + (8 if kind == Kind.LOWER_THIRD else 4), text, kind.value


def add_videos(db: Path, language: Language, paths: Sequence[str], captions: int) -> None:
    """The writer stores one video, and the others are copies of its row: far quicker than a transaction for each."""
    with Writer(db) as writer:
        model = writer.store(VideoRow(path="/model", duration=captions * 3.6, width=1280, height=720), [])
    with closing(sqlite3.connect(db)) as connection, connection:
        connection.row_factory = sqlite3.Row
        row = dict(connection.execute("DELETE FROM videos WHERE id = ? RETURNING *", [model]).fetchall()[0])
        for path in paths:
            row |= {"id": None, "path": path.encode(), "captions": captions, "state": "indexed"}
            video = connection.execute(f"INSERT INTO videos VALUES ({', '.join(f':{name}' for name in row)})", row)
            connection.executemany(
                f"""INSERT INTO captions (video_id, start, "end", text, kind, source, confidence, "left", top, "right",
                bottom) VALUES ({video.lastrowid}, ?, ?, ?, ?, 'screen', 0.95, 100, 600, 900, 660)""",
                language.programme(captions),
            )


def kept(db: Path, fill: Callable[[Path], None]) -> Path:
    if not db.exists():
        fill(draft := db.with_name("draft.db"))
        shutil.move(draft, db)
    return db


def made_up_archive(folder: Path, videos: int, captions: int = CAPTIONS_AN_HOUR) -> Path:
    paths = [f"/archive/{2000 + number // 50}/news-{number}.mp4" for number in range(videos)]
    return kept(folder / f"{videos}x{captions}.db", lambda db: add_videos(db, Language(), paths, captions))


def give_fields(archive: Archive, language: Language) -> None:
    """Each channel's recordings are spread over 2024, at all times of day, and each has a title of its own."""
    videos, fields = archive.videos(), {}
    for number, video in enumerate(videos):
        aired = datetime(2024, 1, 1) + timedelta(minutes=366 * 24 * 60 * number // len(videos))
        channel, title = CHANNELS[number % len(CHANNELS)], " ".join(language.say(5))
        fields[video.id] = {"channel": channel, "title": title, "aired": aired.isoformat()}
    set_fields(archive.path, fields)


def time_the_catalogue(archive: Archive, kinds: dict[str, list[str]], measure: Callable[..., None]) -> None:
    if not archive.fields().values:
        give_fields(archive, Language())
        archive.refresh()
    queries, words = [query for some in kinds.values() for query in some[: QUERIES // 2]], kinds["word"]
    filters, year = Filters(where={"channel": CHANNELS[:2]}, since="2024-03", until="2024-10"), Filters(since="2024")
    for order in Order.RELEVANCE, Order.AIRED:
        searches = (partial(archive.search, query, filters, order=order) for query in queries)
        measure(f"any query, by channel and dates, order {order}", 100, searches)
    measure("word, with one in the title", 100, (partial(archive.search, f"{a} title:{b}") for a, b in pairwise(words)))
    trend = partial(archive.stats, filters=year, by="channel,day")
    measure("a year by channel and day", 300, (partial(trend, query) for query in queries))
    measure("the same for two queries", None, (partial(trend, a, versus=b) for a, b in pairwise(words[:30])))
    measure("the fields and their values", None, [archive.fields] * 5)

    def correct_and_find(caption_id: int) -> None:
        archive.correct(caption_id, text=f"corrected{caption_id}")
        if not archive.search(f"corrected{caption_id}").total:
            sys.exit("a correction was not found")

    ids = [next(archive.captions(video.id)).id for video in archive.videos(limit=40)]
    measure("correct a caption, and find it", 1000, (partial(correct_and_find, caption_id) for caption_id in ids))
    for caption_id in ids:
        archive.undo(caption_id)
    archive.refresh()


def run(folder: Path, hours: int, clock: Clock, a_video: int = CAPTIONS_AN_HOUR, catalogue: bool = False) -> None:
    db, measure = made_up_archive(folder, hours * CAPTIONS_AN_HOUR // a_video, a_video), partial(time_calls, clock)
    archive, language = Archive(db), Language()
    paths = [video.path for video in archive.videos()]
    start_timings(f"{len(paths) * a_video:,} captions in {len(paths):,} videos")
    measure("build the index, unless it was kept", None, [archive.refresh])
    print(f"| peak memory so far, in MB | | | {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024:,} | |")
    large = max(hours, len(paths)) > 1000

    random = np.random.default_rng(1)
    some = [(paths[number], 3.6 * a_video * random.random()) for number in random.integers(len(paths), size=QUERIES)]
    texts = [max((caption.text.split() for caption in archive.at(*moment)), key=len) for moment in some]
    words = [str(random.choice(text)) for text in texts]  # as often as they are used, so many are very common
    kinds = {
        "word": words,
        "two words": [" ".join(random.choice(text, 2)) for text in texts],
        "phrase": [f'"{" ".join(text[: random.integers(2, 5)])}"' for text in texts],
        "prefix of 1 to 5 letters": [f"{word[: random.integers(1, 6)]}*" for word in words],
    }
    if catalogue:
        time_the_catalogue(archive, kinds, measure)
        return
    for exact, label, target in (True, "exact", 250 if large else 100), (False, "near", 250):
        for name, queries in kinds.items():
            measure(f"{name}, {label}", target, (partial(archive.search, query, exact=exact) for query in queries))
    measure("at", 5, (partial(archive.at, *moment) for moment in some))

    few, filters = words[:30], Filters(videos=["/archive/2000"], kinds=[Kind.SUBTITLE], start=600, min_confidence=0.5)
    measure("NOT word", None, (partial(archive.search, f"NOT {word}") for word in few))
    measure("word, four filters", None, (partial(archive.search, word, filters) for word in few))
    measure("word, in time order", None, (partial(archive.search, word, order=Order.TIME) for word in few))
    measure("word, page 100", None, (partial(archive.search, word, offset=1980) for word in few))
    measure("word, with another", None, (partial(archive.search, word, together_with=words[-1]) for word in few))
    measure("stats", None, (partial(archive.stats, word) for word in few))

    def capdex(*arguments: str) -> Callable[[], Any]:
        command = [CAPDEX, *arguments, "--db", str(db)]
        return partial(subprocess.run, command, capture_output=True, check=True)

    limit = None if large else 500
    measure("capdex search, whole process", limit, (capdex("search", q) for qs in kinds.values() for q in qs[:5]))
    measure("capdex at, whole process", limit, (capdex("at", path, str(at)) for path, at in some[:10]))
    measure("capdex export, one video as SRT", None, (capdex("export", path, "--format", "srt") for path in paths[:3]))

    add_videos(db, language, ["/archive/new.mp4"], a_video)
    measure("update the index for one more video", None, [archive.refresh])
    with Writer(db) as writer:
        writer.remove(["/archive/new.mp4"])
    archive.refresh()


def main(description: str | None, run: Callable[..., None], **own_options: int) -> None:
    parser = parser_for(description)
    parser.add_argument("--captions", type=int, default=1_000_000)
    parser.add_argument("--keep", type=Path)
    parser.add_argument("--cpu", action="store_true")
    for name, default in own_options.items():
        kind: dict[str, Any] = {"action": "store_true"} if default is False else {"type": int, "default": default}
        parser.add_argument(f"--{name.replace('_', '-')}", **kind)
    options = parser.parse_args()
    with scratch_folder() as scratch:
        folder = made_folder(options.keep or scratch)
        os.environ["XDG_CACHE_HOME"] = str(folder / "cache")
        hours, clock = max(options.captions // CAPTIONS_AN_HOUR, 1), cpu_time if options.cpu else time.perf_counter
        run(folder, hours, clock, **{name: getattr(options, name) for name in own_options})


if __name__ == "__main__":
    main(__doc__, run, a_video=CAPTIONS_AN_HOUR, catalogue=False)
