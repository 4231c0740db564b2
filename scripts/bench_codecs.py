"""Writes one video that has a truth file again in other codecs, sizes and rates, and measures each on one core.

    python -m scripts.bench_codecs VIDEO [--keep FOLDER] [--runs 3]

Its first 30 seconds are used. A page full of text, which turns every three seconds, is drawn too.
"""

import json
import os
import random
from collections.abc import Callable, Iterator
from contextlib import closing
from fractions import Fraction
from itertools import takewhile
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from indexer.pictures.pixels import Image
from indexer.video.decoding.decode import frames_from
from indexer.video.drawing.draw import Text, draw_texts
from indexer.video.drawing.write import write_video
from scripts.bench_archive import WORDS
from scripts.bench_index import side_by_side, tallies
from scripts.measuring import head, made_folder, parser_for, row, scratch_folder, share
from scripts.scoring import Record, truth_of

SECONDS = 30
H264 = {"options": {"preset": "veryfast", "crf": "23"}}
NOISE = np.random.default_rng(0)

Edit = Callable[[Image], list[Image]]


def grainy(picture: Image) -> list[Image]:
    grain = 8 * NOISE.standard_normal((*picture.shape[:2], 1), np.float32)
    return [np.clip(picture + grain, 0, 255).astype(np.uint8)]


VARIANTS: dict[str, tuple[Edit | None, dict[str, Any]]] = {
    "hevc.mp4": (
        None,
        {"codec": "libx265", "options": {"preset": "veryfast", "crf": "26", "x265-params": "log-level=0"}},
    ),
    "vp9.webm": (None, {"codec": "libvpx-vp9", "options": {"cpu-used": "5", "b": "1200k", "qmax": "63"}}),
    "av1.mkv": (None, {"codec": "libsvtav1", "options": {"preset": "10", "crf": "35", "qmax": "63"}}),
    "mpeg2.ts": (None, {"codec": "mpeg2video", "gop": 12, "options": {"b": "6M", "bf": "2", "qmax": "31"}}),
    "4k.mp4": (lambda picture: [cv2.resize(picture, (3840, 2160))], H264),
    "double-rate.mp4": (lambda picture: [picture, picture], H264),
    "grain.mp4": (grainy, H264),
}


def write_variant(source: Path, truth: Record, path: Path) -> None:
    edit, encoding = VARIANTS[path.name]
    edit = edit or (lambda picture: [picture])
    rate = Fraction(truth["fps"]).limit_denominator(1001) * len(edit(np.zeros((2, 2, 3), np.uint8)))
    with closing(frames_from(source, 0)) as all_frames:
        frames = takewhile(lambda frame: frame.time < SECONDS, all_frames)
        write_video(path, (picture for frame in frames for picture in edit(frame.color())), fps=rate, **encoding)
    shown = [each | {"end": min(each["end"], SECONDS)} for each in truth["captions"] if each["start"] < SECONDS]
    path.with_suffix(".truth.json").write_text(json.dumps(truth | {"captions": shown}))


def write_pages(path: Path) -> None:
    words, shown = random.Random(0), []

    def frames() -> Iterator[Image]:
        for start in range(0, SECONDS, 3):
            lines = [" ".join(words.choices(WORDS.split(), k=16)) for _ in range(30)]
            shown.append({"text": "\n".join(lines), "start": start, "end": start + 3, "edges": "cut"})
            texts = [
                Text(line, at=(60, 20 + 35 * n), size=26, color=(0, 0, 0), outline=0) for n, line in enumerate(lines)
            ]
            yield from [draw_texts(np.full((1080, 1920, 3), 250, np.uint8), texts, 0)] * 75

    write_video(path, frames(), options=H264["options"])
    path.with_suffix(".truth.json").write_text(json.dumps({"fps": 25, "captions": shown}))


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("video", type=Path)
    parser.add_argument("--keep", type=Path, help="a folder in which to keep the videos")
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()
    if (truth := truth_of(arguments.video)) is None:
        parser.error(f"{arguments.video} has no truth file beside it")
    os.environ["SVT_LOG"] = "1"  # the AV1 encoder logs only errors
    with scratch_folder() as scratch:
        folder, db = made_folder(arguments.keep or scratch), scratch / "bench.db"
        head("Video, on one core", "Decoding", "Indexing", "Ratio", "Word F1", "Frame-exact")
        for path in (folder / name for name in (*VARIANTS, "pages.mp4")):
            if truth_of(path) is None and path.name in VARIANTS:
                write_variant(arguments.video, truth, path)
            elif truth_of(path) is None:
                write_pages(path)
            times = side_by_side(path, db, ["--jobs", "1"], arguments.runs)
            tally = tallies([path], db)[path.name]
            row(path.stem, *times, f"{tally.f1:.3f}", share(tally.exact, tally.cuts))


if __name__ == "__main__":
    main()
