"""Times whole `capdex index` processes on long videos, many files and a cold start, beside their targets.

    python -m scripts.bench_archive [--keep FOLDER] [--only cores,memory,unchanged,cold,clips]

It draws one subtitled minute and repeats its packets to make long videos. `--keep` reuses them between runs.
"""

import random
import statistics
from dataclasses import replace
from pathlib import Path

import av
import cv2
import numpy as np

from indexer.store.inventory import captions_of, video_rows
from indexer.store.transactions import reading
from indexer.store.writer import Writer
from indexer.video.drawing.draw import Text, draw_texts
from indexer.video.drawing.write import write_video
from scripts.measuring import head, index, made_folder, parser_for, row, scratch_folder

WORDS = """the council said that work on a new bridge over our river would begin before winter although several people
who live near it have asked for more time to study plans which show how traffic might change"""
FPS = 25


def draw(path: Path, seconds: int, width: int = 640, height: int = 360) -> Path:
    """Two lines of subtitles every three seconds, over a moving, grainy picture."""
    if not path.exists():
        words, noise = random.Random(0), np.random.default_rng(0)
        lines = [" ".join(words.choices(WORDS.split(), k=6)).capitalize() for _ in range(seconds)]
        texts = [
            Text("\n".join(lines[start : start + 2]), start + 0.2, start + 2.8, size=height // 16)
            for start in range(0, seconds - 1, 3)
        ]
        scene = cv2.resize(noise.integers(20, 220, (18, 64, 3), np.uint8), (width * 2, height))
        scene = cv2.add(scene, noise.integers(0, 20, (height, width * 2, 3), np.uint8))
        frames = (
            draw_texts(np.roll(scene, 2 * n, axis=1)[:, :width].copy(), texts, n / FPS) for n in range(seconds * FPS)
        )
        write_video(path.with_stem("draft"), frames, fps=FPS, options={"preset": "veryfast", "crf": "24"}).rename(path)
    return path


def minutes(folder: Path, count: int) -> Path:
    minute, path = draw(folder / "minute.mp4", 60), folder / f"{count}-minutes.mp4"
    if not path.exists():
        with av.open(path.with_stem("draft"), "w") as output:
            for number in range(count):
                with av.open(minute) as source:
                    stream = output.streams[0] if number else output.add_stream_from_template(source.streams.video[0])
                    for packet in source.demux():
                        if packet.pts is not None and packet.dts is not None and packet.time_base:
                            shift = round(60 * number / packet.time_base)
                            packet.pts, packet.dts, packet.stream = packet.pts + shift, packet.dts + shift, stream
                            output.mux(packet)
        path.with_stem("draft").rename(path)
    return path


def copies(folder: Path, count: int) -> list[Path]:
    """Short clips that differ in their last bytes, a hundred to a folder."""
    clip = draw(folder / "two-seconds.mp4", 2, 320, 180).read_bytes()
    paths = [folder / f"{count}-clips" / str(number // 100) / f"{number}.mp4" for number in range(count)]
    for number, path in enumerate(paths):
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(clip + b"\0\0\0\x0cfree" + number.to_bytes(4))
    return paths


def cores(folder: Path, db: Path) -> None:
    one, two = (index(minutes(folder, 10), db, "--jobs", jobs).seconds for jobs in "12")
    row("10 minutes, two cores against one", f"{one / two:.2f}x ({one:.1f} s, {two:.1f} s)", "1.7x or more")


def memory(folder: Path, db: Path) -> None:
    for count in (6, 60):
        run = index(minutes(folder, count), db, watch=True)
        figure = f"worker {run.worker_megabytes:.0f} MB, parent {run.parent_megabytes:.0f} MB"
        row(f"Peak memory, {count} minutes", figure, "flat")
    with reading(db) as connection:
        captions = sum(len(list(captions_of(connection, path))) for path in video_rows(connection))
    row("Archive, an hour of subtitles", f"{db.stat().st_size / 1e6:.1f} MB, {captions} captions", "under 10 MB")


def unchanged(folder: Path, db: Path) -> None:
    """One clip is read. Its record is stored for the others, whose content is never looked at."""
    first, *others = copies(folder, 10_000)
    index(first, db)
    with reading(db) as connection:
        record, captions = video_rows(connection)[str(first)], list(captions_of(connection, str(first)))
    with Writer(db) as writer:
        for path in others:
            writer.store(replace(record, path=str(path), modified_ns=path.stat().st_mtime_ns), captions)
    row("10,000 unchanged files", f"{index(first.parents[1], db, fresh=False).seconds:.2f} s", "under 5 s")


def cold(folder: Path, db: Path) -> None:
    clip = draw(folder / "five-seconds.mp4", 5, 1280, 720)
    seconds = statistics.median(index(clip, db).seconds for _ in range(3))
    row("A 5 s clip at 720p, new archive", f"{seconds:.2f} s", "under 1.5 s")


def clips(folder: Path, db: Path) -> None:
    run = index(copies(folder, 1000)[0].parents[1], db, watch=True)
    figure = f"{run.seconds:.1f} s, {run.workers} worker processes in all, {run.worker_megabytes:.0f} MB"
    row("1,000 clips of 2 s", figure, "")


def main() -> None:
    parts = {part.__name__: part for part in (cold, cores, unchanged, clips, memory)}
    parser = parser_for(__doc__)
    parser.add_argument("--keep", type=Path, help="a folder in which to keep the drawn videos")
    parser.add_argument("--only", default=",".join(parts), help="some of: %(default)s")
    arguments = parser.parse_args()
    with scratch_folder() as scratch:
        folder = made_folder(arguments.keep or scratch)
        head("Whole `capdex index` process", "Measured", "Target")
        for name in arguments.only.split(","):
            parts[name](folder, scratch / f"{name}.db")


if __name__ == "__main__":
    main()
