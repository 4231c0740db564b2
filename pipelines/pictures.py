"""Detectors on picture files: finding, drawing and scoring."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import cv2

from indexer.detect import Detector
from indexer.detect.registry import create_detector, shipped_model
from indexer.detect.stages import Staged, outlined
from indexer.errors import InputError
from indexer.evaluate.dataset import Sample
from indexer.evaluate.deteval import Score, deteval
from indexer.model import Box
from indexer.pictures.files import load_picture
from indexer.pictures.pixels import Image

MAX_NAME_BYTES = 180  # leaves room for a stage's name within the 255 that file systems allow


def picture_detector(name: str, model: Path | None = None, variant: str | None = None) -> Detector:
    if variant and model:
        raise InputError("choose one of a shipped variant and a model file")
    detector = create_detector(name, shipped_model(name, variant) if variant else model)
    if name != "neural":
        return detector
    from indexer.detect.confirmed import ConfirmedDetector
    from indexer.ocr.ppocr import PPOCRReader

    return ConfirmedDetector(detector, PPOCRReader())


def score_pictures(detector: Detector, samples: Iterable[Sample]) -> Iterator[Score]:
    for sample in samples:
        yield deteval(sample.words, detector.detect(load_picture(sample.picture)), sample.ignored)


class Drawings:
    """A folder of each picture with its boxes, NAME.boxes.png, and of the steps to them, NAME.NN-STEP.png."""

    def __init__(self, folder: Path) -> None:
        if folder.is_file():
            raise InputError(f"cannot draw into {folder}: it is a file, not a folder")
        folder.mkdir(parents=True, exist_ok=True)
        self._folder = folder
        self._names: set[str] = set()

    def save(self, source: Path, picture: Image, boxes: list[Box], detector: Detector) -> None:
        name = stem = source.stem.encode(errors="replace")[:MAX_NAME_BYTES].decode(errors="ignore")
        number = 1
        while name.casefold() in self._names:  # pictures of one name, from two folders
            number += 1
            name = f"{stem}-{number}"
        self._names.add(name.casefold())
        self._write(f"{name}.boxes.png", outlined(picture, boxes))
        if isinstance(detector, Staged):
            for step, (title, drawn) in enumerate(detector.stages(picture), 1):
                self._write(f"{name}.{step:02}-{title}.png", drawn)

    def _write(self, name: str, picture: Image) -> None:
        (self._folder / name).write_bytes(cv2.imencode(".png", picture)[1].tobytes())
