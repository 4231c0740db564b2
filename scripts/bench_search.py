"""Time searching on a made-up archive with natural word frequencies.

    python -m scripts.bench_search [--captions 1000000] [--keep FOLDER] [--cpu]

`--keep` holds the archive and its index for the next run. `--cpu` reports CPU time, for a machine that is busy.
"""

import argparse
import os
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from indexer import Archive, Filters, Order
from indexer.model import Box, Caption, Kind
from indexer.store.records import VideoRecord
from indexer.store.writer import Writer

CAPTIONS_AN_HOUR = 1000
VOCABULARY = 200_000
QUERIES = 100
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
        letters = "".join(self.random.choice(list(ENGLISH_LETTERS), VOCABULARY * 20, p=shares / shares.sum()))
        ranks = np.arange(1, VOCABULARY + 1)
        lengths = (2 + self.random.poisson(np.log(ranks + 1) * 0.52)).clip(max=20)
        self.words = [letters[20 * rank : 20 * rank + length] for rank, length in enumerate(lengths)]
        self._bounds = np.cumsum(1 / ranks) / (1 / ranks).sum()

    def say(self, count: int) -> list[str]:
        return [self.words[rank] for rank in np.searchsorted(self._bounds, self.random.random(count))]

    def hour(self) -> list[Caption]:
        """Subtitles, with a logo and a few ticker items that keep coming back."""
        headlines = [" ".join(self.say(9)) for _ in range(10)]
        captions = []
        for number in range(CAPTIONS_AN_HOUR):
            if number % 50 == 0:
                text, kind = "NEWS 24", Kind.LOGO
            elif number % 10 == 0:
                text, kind = headlines[number // 10 % 10], Kind.TICKER
            else:
                text, kind = " ".join(self.say(int(self.random.integers(3, 14)))), Kind.SUBTITLE
            captions.append(Caption(number * 3.6, number * 3.6 + 4, text, kind, Box(100, 600, 900, 660), 0.95))
        return captions


def add_hours(db: Path, language: Language, names: Iterable[str]) -> None:
    with Writer(db) as writer:
        for name in names:
            writer.store(VideoRecord(path=name, duration=3600, width=1280, height=720), language.hour())


def kept(db: Path, fill: Callable[[Path], None]) -> Path:
    if not db.exists():
        fill(draft := db.with_name("draft.db"))
        shutil.move(draft, db)
    return db


def made_up_archive(folder: Path, hours: int) -> Path:
    paths = [f"/archive/{2000 + hour // 50}/news-{hour}.mp4" for hour in range(hours)]
    return kept(folder / f"{hours}.db", lambda db: add_hours(db, Language(), paths))


def cpu_time() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def start_table(title: str) -> None:
    print(f"\n| {title}, in ms | Median | 95th percentile | Worst | Target |\n| --- | ---: | ---: | ---: | --- |")


def report(clock: Callable[[], float], name: str, target: float | None, calls: Iterable[Callable[[], Any]]) -> None:
    times = []
    for call in calls:
        start = clock()
        call()
        times.append((clock() - start) * 1000)
    median, high = np.percentile(times, [50, 95])
    verdict = f"under {target:,g}{'' if high < target else ': MISSED'}" if target else ""
    print(f"| {name} | {median:,.1f} | {high:,.1f} | {max(times):,.1f} | {verdict} |", flush=True)


def run(folder: Path, hours: int, clock: Callable[[], float]) -> None:
    db, measure = made_up_archive(folder, hours), partial(report, clock)
    archive, language = Archive(db), Language()
    paths = [video.path for video in archive.videos()]
    start_table(f"{archive.overview().captions:,} captions in {hours:,} hours")
    measure("build the index, unless it was kept", None, [archive.refresh])

    random = np.random.default_rng(1)
    some = [(paths[hour], 3600 * random.random()) for hour in random.integers(hours, size=QUERIES)]
    texts = [max((caption.text.split() for caption in archive.at(*moment)), key=len) for moment in some]
    words = [str(random.choice(text)) for text in texts]  # as often as they are used, so many are very common
    kinds = {
        "word": words,
        "two words": [" ".join(random.choice(text, 2)) for text in texts],
        "phrase": [f'"{" ".join(text[: random.integers(2, 5)])}"' for text in texts],
        "prefix of 1 to 5 letters": [f"{word[: random.integers(1, 6)]}*" for word in words],
    }
    for exact, label, target in (True, "exact", 100), (False, "near", 250):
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
        command = [str(Path(sys.executable).with_name("capdex")), *arguments, "--db", str(db)]
        return partial(subprocess.run, command, capture_output=True, check=True)

    measure("capdex search, whole process", 500, (capdex("search", q) for qs in kinds.values() for q in qs[:5]))
    measure("capdex at, whole process", 500, (capdex("at", Path(path).name, str(at)) for path, at in some[:10]))
    measure("capdex export, one hour as SRT", None, (capdex("export", path, "--format", "srt") for path in paths[:3]))

    add_hours(db, language, ["/archive/new.mp4"])
    measure("update the index for one more video", None, [archive.refresh])
    with Writer(db) as writer:
        writer.remove(["/archive/new.mp4"])
    archive.refresh()


def main(description: str | None, run: Callable[[Path, int, Callable[[], float]], None]) -> None:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--captions", type=int, default=1_000_000)
    parser.add_argument("--keep", type=Path)
    parser.add_argument("--cpu", action="store_true")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = (options.keep or Path(scratch)).absolute()
        folder.mkdir(parents=True, exist_ok=True)
        os.environ["XDG_CACHE_HOME"] = str(folder / "cache")
        run(folder, max(options.captions // CAPTIONS_AN_HOUR, 1), cpu_time if options.cpu else time.perf_counter)


if __name__ == "__main__":
    main(__doc__, run)
