"""Measures `capdex index` on a folder of videos: accuracy where there are truth files, time beside decoding, memory.

    python -m scripts.bench_index FOLDER [--only accuracy,speed,clips,stages] [--runs 3] [-- FLAGS for capdex index]

scripts/scoring.py describes the truth files.
"""

import statistics
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any
from unittest.mock import patch

import cv2

from indexer.detect.neural import NeuralDetector
from indexer.errors import MediaError
from indexer.ocr.ppocr import PPOCRReader
from indexer.settings import Settings
from indexer.track.tracker import Tracker
from indexer.track.watch import Watch
from indexer.video.decoding.decoder import Decoder
from indexer.video.probe import probe
from pipelines.batch import tasks
from pipelines.batch.discover import discover
from scripts import decode_only
from scripts.measuring import head, index, parser_for, row, scratch_folder, screen_captions, share
from scripts.scoring import Tally, score, truth_of

STAGES: dict[str, list[tuple[type, str]]] = {
    "Decoding": [(Decoder, "_decode")],
    "Detector": [(NeuralDetector, "detect")],
    "Reader": [(PPOCRReader, "read")],
    "Gate": [(Tracker, "_probe"), (Watch, "arrivals")],
    "Tracking": [(Tracker, "_follow"), (Tracker, "_start")],
}


def videos_in(folder: Path) -> list[Path]:
    def is_video(path: Path) -> bool:
        try:
            return not probe(path, Settings()).still
        except MediaError:
            return False

    return sorted(filter(is_video, folder.resolve().iterdir()))


def tallies(videos: Sequence[Path], db: Path) -> dict[str, Tally]:
    captions = screen_captions(db)
    return {
        video.name: score(truth, [each for each in captions if each["video"] == str(video)])
        for video in videos
        if (truth := truth_of(video))
    }


def decoding_seconds(videos: Sequence[Path]) -> float:
    began = time.perf_counter()
    subprocess.run([sys.executable, decode_only.__file__, *videos], check=True)
    return time.perf_counter() - began


def accuracy(folder: Path, db: Path, flags: list[str], _runs: int) -> None:
    run = index(folder, db, *flags, watch=True)
    if scores := tallies(videos_in(folder), db):
        head("Video", "Recall", "Precision", "Word F1", "Frame-exact", "Right kind", "Extra words")
        for name, tally in (scores | {"All": sum(scores.values(), Tally())}).items():
            words = share(tally.found, tally.shown), share(tally.found, tally.reported), f"{tally.f1:.3f}"
            captions = share(tally.exact, tally.cuts), share(tally.right_kind, tally.matched)
            row(name, *words, *captions, tally.reported - tally.found)
    print(f"\nPeak memory: {run.worker_megabytes:.0f} MB a worker, {run.parent_megabytes:.0f} MB in the parent.")


def side_by_side(path: Path, db: Path, flags: list[str], runs: int) -> list[str]:
    """Decoding and indexing in turns: the median of each, and of their ratios."""
    videos = videos_in(path) if path.is_dir() else [path]
    pairs = [(decoding_seconds(videos), index(path, db, *flags).seconds) for _ in range(runs)]
    ratio = statistics.median(indexing / decoding for decoding, indexing in pairs)
    return [*(f"{statistics.median(seconds):.1f} s" for seconds in zip(*pairs, strict=True)), f"{ratio:.2f}"]


def speed(folder: Path, db: Path, flags: list[str], runs: int) -> None:
    head("Folder", "Decoding", "Indexing", "Ratio")
    row(folder.name, *side_by_side(folder, db, flags, runs))


def clips(folder: Path, db: Path, flags: list[str], runs: int) -> None:
    head("Video, on one core", "Decoding", "Indexing", "Ratio")
    for video in videos_in(folder):
        row(video.name, *side_by_side(video, db, [*flags, "--jobs", "1"], runs))


def stages(folder: Path, db: Path, _flags: list[str], _runs: int) -> None:
    """In this process, with the default settings. A stage's time leaves out that of the stages it calls."""
    spent: dict[str, float] = Counter()  # type: ignore[assignment]
    active = ["Other"]
    since = time.perf_counter()

    def switch(change: Callable[[], object]) -> None:
        nonlocal since
        spent[active[-1]] += (now := time.perf_counter()) - since
        since = now
        change()

    def timed(stage: str, method: Callable[..., Any]) -> Callable[..., Any]:
        def call(*arguments: Any, **options: Any) -> Any:
            switch(lambda: active.append(stage))
            try:
                return method(*arguments, **options)
            finally:
                switch(active.pop)

        return call

    cv2.setNumThreads(1)
    with ExitStack() as patches:
        for stage, methods in STAGES.items():
            for owner, name in methods:
                patches.enter_context(patch.object(owner, name, timed(stage, getattr(owner, name))))
        for file in discover(list(map(str, videos_in(folder))), {}, db).files.values():
            if plan := tasks.plan(file, Settings(), lambda _: None):
                for segment in plan.segments:
                    tasks.read_segment(file, plan.info, segment, Settings(), lambda _: None)
    head("Share of time", *STAGES, "Other")
    row(folder.name, *(f"{spent[stage] / sum(spent.values()):.0%}" for stage in (*STAGES, "Other")))


def main() -> None:
    parts = {part.__name__: part for part in (accuracy, speed, clips, stages)}
    parser = parser_for(__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", default="accuracy,speed", help="some of: " + ",".join(parts))
    parser.add_argument("--runs", type=int, default=3)
    split = sys.argv.index("--") if "--" in sys.argv else len(sys.argv)
    arguments = parser.parse_args(sys.argv[1:split])
    with scratch_folder() as scratch:
        for name in arguments.only.split(","):
            parts[name](arguments.folder, scratch / "bench.db", sys.argv[split + 1 :], arguments.runs)


if __name__ == "__main__":
    main()
