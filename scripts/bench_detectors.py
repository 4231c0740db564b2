"""Measures the three detectors side by side, on one core, and prints the tables of docs/detectors.md.

    python -m scripts.bench_detectors [--pictures FOLDER] [--videos VIDEO...]

FOLDER has word boxes in ICDAR's format; only its held-out part is used. Each VIDEO has a truth file, as in scoring.py.
"""

import json
import statistics
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

import cv2
from threadpoolctl import threadpool_limits  # type: ignore[import-untyped]

from indexer.detect import Detector
from indexer.detect.ghoshal.model import Model
from indexer.detect.registry import TRAINED
from indexer.evaluate.dataset import Part, load_samples
from indexer.evaluate.deteval import pool
from indexer.pictures.files import load_picture
from indexer.pictures.pixels import Image
from pipelines.cli.output import print_table
from pipelines.pictures import picture_detector, score_pictures
from pipelines.training.ghoshal import accuracy, labelled_components
from pipelines.training.run import percents
from pipelines.training.validation import stack
from scripts.measuring import index, parser_for, scratch_folder, screen_captions
from scripts.scoring import score

DETECTORS = "neural", "tehsin", "ghoshal"
TIMED_SIZE = 640, 360


def picture_rows(folder: Path) -> Iterator[list[str]]:
    samples = load_samples(folder, Part.HELD_OUT)
    timed = [cv2.resize(load_picture(sample.picture), TIMED_SIZE) for sample in samples]
    yield [f"{len(samples)} pictures", "recall", "precision", "harmonic mean", "median ms", "most ms"]
    for label in "neural", *sorted((path.stem for path in TRAINED.glob("*-*.*")), reverse=True):
        name, _, variant = label.partition("-")
        detector = picture_detector(name, variant=variant or None)
        total = pool(score_pictures(detector, samples))
        times = [milliseconds(detector, picture) for picture in timed]
        yield [label, *percents(total), f"{statistics.median(times):.0f}", f"{max(times):.0f}"]


def component_rows(folder: Path) -> Iterator[list[str]]:
    samples = load_samples(folder, Part.HELD_OUT)
    yield ["ghoshal", "text components", "other components"]
    for path in sorted(TRAINED.glob("ghoshal-*"), reverse=True):
        model = Model.from_bytes(path.read_bytes())
        features, labels = stack(labelled_components(samples, model.segmenting)[1])
        yield [path.stem, *(f"{share:.2%}" for share in accuracy(model.components.score(features), labels))]


def milliseconds(detector: Detector, picture: Image) -> float:
    began = time.process_time()
    detector.detect(picture)
    return 1000 * (time.process_time() - began)


def video_rows(videos: Sequence[Path]) -> Iterator[list[str]]:
    yield ["video", "detector", "word F1", "times real time, by CPU", "by the clock"]
    for video in videos:
        truth = json.loads(video.with_suffix(".truth.json").read_bytes())
        for name in DETECTORS:
            with scratch_folder() as scratch:
                run = index(video, scratch / "bench.db", "--detector", name, "--jobs", "1")
                captions = screen_captions(scratch / "bench.db")
            speeds = [f"{truth['seconds'] / spent:.1f}" for spent in (run.cpu_seconds, run.seconds)]
            yield [video.stem, name, f"{score(truth, captions).f1:.3f}", *speeds]


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--pictures", type=Path, metavar="FOLDER")
    parser.add_argument("--videos", type=Path, nargs="+", metavar="VIDEO")
    arguments = parser.parse_args()
    if not (arguments.pictures or arguments.videos):
        parser.error("give --pictures, --videos or both")
    if arguments.pictures:
        cv2.setNumThreads(1)
        with threadpool_limits(1):
            print_table(picture_rows(arguments.pictures))
            print_table(component_rows(arguments.pictures))
    if arguments.videos:
        print_table(video_rows(arguments.videos))


if __name__ == "__main__":
    main()
