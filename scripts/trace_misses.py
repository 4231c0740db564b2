"""Names the stage that loses each line of a folder's labelled videos, and says how often each confidence is right.

    python -m scripts.trace_misses FOLDER [--keep DIR]

A video's labels are in NAME.truth.json (see scripts/scoring.py) or NAME.labels.json. The latter has `captions` with
`text`, `start` and `end`, an `until` at which the labels stop, and `optional` text that is neither needed nor wrong.
With --keep, what the segments gave is stored in DIR, and a later run repeats only the assembly, in seconds.
"""

import argparse
import json
import pickle
from bisect import bisect_right
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from unittest.mock import patch

import cv2
from rapidfuzz import fuzz

from indexer.captions.assemble import assemble
from indexer.model import Box, Caption, Kind, Piece, SegmentResult
from indexer.settings import Settings
from indexer.track.sightings import Sighting
from indexer.track.strips import StripDetector
from indexer.track.tolerances import MARGIN_ACROSS, MARGIN_ALONG, overlap
from indexer.transcribe.transcriber import Transcriber
from indexer.video.decoding.decode import frame_at
from indexer.video.decoding.segments import plan_segments
from indexer.video.frame import Frame
from indexer.video.probe import probe
from pipelines.engines import load_detector, load_reader
from pipelines.extract import extract_segment
from scripts.measuring import head, row, share
from scripts.scoring import Record, words_of

SETTINGS = Settings()
BANDS = (0.5, 0.8, 0.9, 0.97)
SLACK_SECONDS = 1.5  # labels of real footage are only so exact
SIMILAR = 60  # of 100


@dataclass
class Trace:
    """What each stage gave for one video."""

    examined: list[tuple[float, Box]] = field(default_factory=list)
    detected: list[tuple[float, Box]] = field(default_factory=list)
    tracked: list[Piece] = field(default_factory=list)
    results: list[SegmentResult] = field(default_factory=list)


def traced(video: Path) -> Trace:
    trace, detect, add = Trace(), StripDetector._detect, Transcriber.add

    def noting_detect(strips: StripDetector, frame: Frame, area: Box, *rest: Any) -> list[Box]:
        boxes = detect(strips, frame, area, *rest)
        trace.examined.append((frame.time, area))
        trace.detected += [(frame.time, box) for box in boxes]
        return boxes

    def noting_add(transcriber: Transcriber, finished: Any) -> None:
        trace.tracked += [finished.piece] if isinstance(finished, Sighting) else []
        add(transcriber, finished)

    info = probe(video, SETTINGS)
    with patch.object(StripDetector, "_detect", noting_detect), patch.object(Transcriber, "add", noting_add):
        segments = plan_segments(video, info, SETTINGS.segment_seconds)
        trace.results = [extract_segment(video, info, segment, SETTINGS) for segment in segments]
    return trace


def located(video: Path, text: str, time: float) -> Box | None:
    """Where the networks find this text when they are given the whole frame."""
    frame = frame_at(video, time)
    boxes = load_detector(SETTINGS).detect(frame.color())
    cuts = [
        box.grown(MARGIN_ALONG * box.height, MARGIN_ACROSS * box.height).intersection(frame.bounds) for box in boxes
    ]
    readings = load_reader(SETTINGS).read([frame.gray[cut.slices].copy() for cut in cuts])
    likeness = [fuzz.ratio(text.casefold(), reading.text.casefold()) for reading in readings]
    return boxes[likeness.index(max(likeness))] if max(likeness, default=0) >= SIMILAR else None


def losing_stage(video: Path, trace: Trace, text: str, start: float, end: float) -> str:
    pieces = [each for result in trace.results for each in result.pieces if each.start < end and start < each.end]
    if not words_of(text) - sum((words_of(piece.text) for piece in pieces), Counter()):
        return "assembly"
    if any(
        fuzz.partial_ratio(text.casefold(), piece.text.casefold()) >= SIMILAR for piece in pieces if len(piece.text) > 2
    ):
        return "reader"
    box = located(video, text, (start + end) / 2)
    if box is None:
        return "networks"
    if any(piece.start < end and start < piece.end and overlap(piece.box, box) for piece in trace.tracked):
        return "reader"
    if any(start <= time < end and overlap(found, box) for time, found in trace.detected):
        return "tracker"
    return "detector" if any(start <= time < end and overlap(area, box) for time, area in trace.examined) else "gate"


def words_near(labels: list[Record], start: float, end: float) -> set[str]:
    near = (each for each in labels if each["start"] - SLACK_SECONDS < end and start < each["end"] + SLACK_SECONDS)
    return {word for each in near for word in words_of(each["text"])}


def report(video: Path, labels: Record, trace: Trace, stages: Counter[str], bands: Counter[tuple[int, bool]]) -> None:
    until = labels.get("until", float("inf"))
    captions: list[Caption] = [each for each in assemble(trace.results) if each.text and each.start < until]
    given = [{"text": each.text, "start": each.start, "end": each.end} for each in captions]
    for label in labels["captions"]:
        start, end = label["start"], min(label["end"], until)
        for line in label["text"].splitlines():
            if lost := set(words_of(line)) - words_near(given, start, end):
                stages[stage := losing_stage(video, trace, line, start, end)] += 1
                print(f"{stage:9} {video.name} {start:.2f}-{end:.2f} {line!r}: {' '.join(sorted(lost))}")
    for caption in captions:
        words, times = set(words_of(caption.text)), (caption.start, caption.end)
        needed, optional = (words_near(labels.get(name, []), *times) for name in ("captions", "optional"))
        # Signs and running digits are not all labelled, so they can be neither right nor wrong.
        if caption.kind not in (Kind.SCENE, Kind.CLOCK) and (words & needed or not words & optional):
            right = {word for word in words if not (word.isdigit() and optional)} <= needed | optional
            bands[bisect_right(BANDS, caption.confidence), right] += 1


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--keep", type=Path)
    arguments = parser.parse_args()
    cv2.setNumThreads(1)
    stages, bands = Counter[str](), Counter[tuple[int, bool]]()
    for path in sorted([*arguments.folder.glob("*.truth.json"), *arguments.folder.glob("*.labels.json")]):
        labels = json.loads(path.read_bytes())
        name = path.name.rsplit(".", 2)[0]
        video = next(each for each in path.parent.iterdir() if each.stem == name and each.suffix != ".json")
        kept = arguments.keep and arguments.keep / f"{name}.pickle"
        trace = pickle.loads(kept.read_bytes()) if kept and kept.exists() else traced(video)
        if kept:
            kept.parent.mkdir(parents=True, exist_ok=True)
            kept.write_bytes(pickle.dumps(trace))
        report(video, labels, trace, stages, bands)
    head("Stage", "Lines that lose a word there")
    for stage, count in stages.most_common():
        row(stage, count)
    head("Confidence", "Captions", "Every word right")
    for band, (low, high) in enumerate(zip((0, *BANDS), (*BANDS, 1), strict=True)):
        count = bands[band, True] + bands[band, False]
        row(f"{low} to {high}", count, share(bands[band, True], count))


if __name__ == "__main__":
    main()
