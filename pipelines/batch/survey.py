"""Compares the files on disk with the archive, to find what a run has to do."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Container
from dataclasses import dataclass, field, replace
from pathlib import Path

from indexer.errors import InputError
from indexer.model import FileState
from indexer.ocr.languages import choose_engine, language_codes
from indexer.settings import Settings
from indexer.store.records import VideoRecord
from pipelines.batch.discover import Found
from pipelines.batch.identity import Content, sidecars_stamp, stamp_of


@dataclass(frozen=True, slots=True)
class Order:
    """A file to read."""

    file: Found
    earlier: VideoRecord | None = None  # the archive's record of this same content
    sidecars_only: bool = False


@dataclass(slots=True)
class Survey:
    orders: list[Order] = field(default_factory=list)
    unchanged: list[VideoRecord] = field(default_factory=list)
    updates: dict[str, VideoRecord] = field(default_factory=dict)  # by the old path: files with a new name or date


def recipe_of(settings: Settings) -> str:
    """The settings, but for sampling, that decide what is read from a file."""
    recipe: dict[str, str] = {"detector": settings.detector, "ocr": choose_engine(settings.ocr, settings.lang)}
    if recipe["ocr"] == "tesseract":  # PP-OCR reads all its languages at once
        recipe["lang"] = "+".join(language_codes(settings.lang))
    if model := settings.detector_model:
        try:
            recipe["detector_model"] = hashlib.sha256(Path(model).read_bytes()).hexdigest()[:32]
        except OSError as error:
            raise InputError(f"cannot read the detector model {model}: {error.strerror}") from error
    return json.dumps(recipe)


def survey(
    files: dict[str, Found], known: dict[str, VideoRecord], recipe: str, sampling: str, forced: Container[str]
) -> Survey:
    """`forced` holds the paths to read even if nothing has changed."""
    result = Survey()
    earlier = _earlier_records(files, known)
    for path, file in files.items():
        record = earlier.get(path)
        if record and (record.path, record.modified_ns) != (path, file.stamp.modified_ns):
            result.updates[record.path] = record = replace(record, path=path, modified_ns=file.stamp.modified_ns)
        if record is None or _needs_reading(record, recipe, sampling, path in forced):
            result.orders.append(Order(file, record))
        elif record.sidecar_problem or record.sidecars != sidecars_stamp(file.sidecars):
            result.orders.append(Order(file, record, sidecars_only=True))
        else:
            result.unchanged.append(record)
    # The largest first, so that the run ends on small files and no core waits long for another.
    result.orders.sort(key=lambda order: (-order.file.stamp.size, order.file.path))
    return result


def _needs_reading(record: VideoRecord, recipe: str, sampling: str, force: bool) -> bool:
    if not record.digest:
        return True
    if sampling == "keyframes" and record.sampling != sampling:
        return False  # a quick pass never replaces a full one
    return force or record.state == FileState.FAILED or (record.recipe, record.sampling) != (recipe, sampling)


def _earlier_records(files: dict[str, Found], known: dict[str, VideoRecord]) -> dict[str, VideoRecord]:
    """For each file whose content the archive has, its record: at the same path, or at one that it has left."""
    earlier, strangers = {}, {}
    for path, file in files.items():
        content = Content(path, file.stamp)
        if path in known and content.matches(known[path]):
            earlier[path] = known[path]
        else:
            strangers[path] = content

    sizes = {files[path].stamp.size for path in strangers}
    vacated: dict[int, dict[str, list[VideoRecord]]] = defaultdict(lambda: defaultdict(list))
    for path, record in known.items():
        if record.size in sizes and path not in earlier and (path in files or _has_left(record)):
            vacated[record.size][record.fingerprint].append(record)
    for path, content in strangers.items():
        if by_fingerprint := vacated.get(files[path].stamp.size):
            candidates = by_fingerprint[content.fingerprint or "?"]
            if (match := next((n for n, record in enumerate(candidates) if content.matches(record)), None)) is not None:
                earlier[path] = candidates.pop(match)
    return earlier


def _has_left(record: VideoRecord) -> bool:
    stamp = stamp_of(record.path)
    return stamp is None or not Content(record.path, stamp).matches(record)
