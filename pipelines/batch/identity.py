"""Tells whether a file is the one that was read."""

import hashlib
import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from indexer.store.rows import VideoRow

_SAMPLES = 8
_SAMPLE_BYTES = 1 << 16
_CHUNK_BYTES = 1 << 20


class Stamp(NamedTuple):
    size: int
    modified_ns: int


def stamp_of(path: str) -> Stamp | None:
    """None when the file is not there."""
    try:
        status = os.stat(path)  # noqa: PTH116 (a Path for each of many files costs more than the call)
    except OSError:
        return None
    return Stamp(status.st_size, status.st_mtime_ns)


def fingerprint_of(path: str, size: int | None = None) -> str:
    """A hash of a few parts of a file, which is quick at any size.

    With `size`, it is the hash that the file had when it was that long.
    """
    with Path(path).open("rb", buffering=0) as file:
        size = file.seek(0, os.SEEK_END) if size is None else size
        parts = hashlib.sha256(str(size).encode())
        for offset in sorted({max(size - _SAMPLE_BYTES, 0) * n // (_SAMPLES - 1) for n in range(_SAMPLES)}):
            file.seek(offset)
            parts.update(file.read(min(_SAMPLE_BYTES, size)))
    return parts.hexdigest()[:32]


def digest_of(path: str, on_progress: Callable[[float], None] = lambda _: None) -> str:
    digest = hashlib.sha256()
    with Path(path).open("rb", buffering=0) as file:
        while chunk := file.read(_CHUNK_BYTES):
            digest.update(chunk)
            on_progress(file.tell())
    return digest.hexdigest()


def sidecars_stamp(sidecars: Iterable[str]) -> str:
    """Changes when a sidecar is added, changed or removed, but not when all move together.

    Archives keep this digest, and it covers the printed form of `Stamp`. Renaming that would read every sidecar again.
    """
    stamps = sorted(str(stamp_of(sidecar)) for sidecar in sidecars)
    return hashlib.sha256("".join(stamps).encode()).hexdigest()[:32] if stamps else ""


class Content:
    """A file's content, read only as far as a comparison needs."""

    def __init__(self, path: str, stamp: Stamp) -> None:
        self._path, self._stamp = path, stamp
        self._hashes: dict[Callable[[str], str], str | None] = {}

    @property
    def fingerprint(self) -> str | None:
        return self._hash(fingerprint_of)

    def matches(self, record: VideoRow) -> bool:
        """Whether this is the file that a record describes.

        An edit can keep the size and miss the fingerprint's samples, so a file with another date is hashed whole.
        """
        if record.size != self._stamp.size:
            return False
        same_date = record.modified_ns == self._stamp.modified_ns
        if same_date and record.path == self._path:
            return True
        return record.fingerprint == self.fingerprint and (same_date or record.digest == self._hash(digest_of))

    def _hash(self, function: Callable[[str], str]) -> str | None:
        if function not in self._hashes:
            try:
                self._hashes[function] = function(self._path)
            except OSError:
                self._hashes[function] = None  # a worker will say what is wrong with the file
        return self._hashes[function]
