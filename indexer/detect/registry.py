"""Detectors by name."""

import zipfile
import zlib
from pathlib import Path

from indexer.detect import Detector
from indexer.errors import InputError

TRAINED = Path(__file__).with_name("trained")
SUFFIXES = {"tehsin": ".npz", "ghoshal": ".json"}  # the detectors that can be trained, and their kind of file
MAX_MODEL_MEGABYTES = 50  # the shipped ones are under 1


def create_detector(name: str, model: Path | None = None) -> Detector:
    """A detector for strips of video frames; `model` is a file from `capdex train`, else the shipped one."""
    if name == "neural":
        if model is not None:
            raise InputError("the neural detector takes no model file: name tehsin or ghoshal as the detector")
        from indexer.detect.neural import NeuralDetector

        return NeuralDetector()
    if name not in SUFFIXES:
        raise InputError(f"unknown detector {name!r}: choose neural, {' or '.join(SUFFIXES)}")
    path = model or shipped_model(name, "improved")
    try:
        with path.open("rb") as file:
            data = file.read(MAX_MODEL_MEGABYTES * 2**20)
    except OSError as error:
        raise InputError(f"cannot read the model {path}: {error.strerror}") from error
    try:
        return _tehsin(data) if name == "tehsin" else _ghoshal(data)
    except (ValueError, KeyError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        reason = error.errors()[0]["msg"] if hasattr(error, "errors") else error.args[0]
        raise InputError(f"{path} is not a model from `capdex train {name}`: {reason}") from error


def shipped_model(name: str, variant: str) -> Path:
    path = TRAINED / f"{name}-{variant}{SUFFIXES.get(name, '')}"
    if not path.is_file():
        raise InputError(f"the {name} detector has no variant {variant!r}")
    return path


def _tehsin(data: bytes) -> Detector:
    from indexer.detect.tehsin.detector import TehsinDetector
    from indexer.detect.tehsin.model import Model

    return TehsinDetector(Model.from_bytes(data))


def _ghoshal(data: bytes) -> Detector:
    from indexer.detect.ghoshal.detector import GhoshalDetector
    from indexer.detect.ghoshal.model import Model

    return GhoshalDetector(Model.from_bytes(data))
