"""The detector and the reader that the settings name, loaded once a process."""

from functools import cache
from pathlib import Path

from indexer.detect import Detector
from indexer.detect.registry import create_detector
from indexer.ocr import Reader
from indexer.ocr.languages import choose_engine, codes_beyond, scripts_beyond, scripts_named
from indexer.settings import DEFAULT_DETECTOR, Settings


def load_detector(settings: Settings) -> Detector:
    name, model = settings.detector or DEFAULT_DETECTOR, settings.detector_model
    return _detector(name, model, model.stat().st_mtime_ns if model and model.exists() else 0)


def load_reader(settings: Settings) -> Reader:
    if choose_engine(settings.ocr, settings.lang) == "tesseract":
        return _tesseract(settings.lang or "eng")
    return _built_in(settings.lang)


@cache
def _detector(name: str, model: Path | None, _modified: int) -> Detector:
    return create_detector(name, model)


@cache
def _tesseract(lang: str) -> Reader:
    from indexer.ocr.tesseract import TesseractReader

    return TesseractReader(lang)


@cache
def _built_in(lang: str | None) -> Reader:
    from indexer.ocr.handover import HandoverReader
    from indexer.ocr.ppocr import PPOCRReader

    reader = PPOCRReader(scripts_named(lang) | scripts_beyond(lang))
    if beyond := codes_beyond(lang):
        return HandoverReader(reader, _tesseract("+".join(beyond)), scripts_beyond(lang))
    return reader
