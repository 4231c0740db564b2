"""One part of the index: a folder that covers some whole videos and never changes.

Whoosh holds the terms and their positions. All the captions of a part are one Whoosh document, so a term's positions
come back as one array, not one Python object a caption. What filters and ranking need is in columns beside it.
"""

import hashlib
import json
import mmap
import os
import threading
import time
import unicodedata
import weakref
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from whoosh.codec.whoosh3 import W3Codec
from whoosh.fields import FieldType, Schema
from whoosh.formats import Format
from whoosh.index import create_in, open_dir
from whoosh.reading import TermNotFound

from indexer.model import Kind, Source
from indexer.search.near import Vocabulary
from indexer.search.postings import NOWHERE, MemoryPostings, Numbers, joined
from indexer.search.words import is_unspaced
from indexer.store.queries import SearchedCaption

_LAYOUT = f"1 {unicodedata.unidata_version}"  # a change here, in `words` or in `Kind` needs a new number
_STORED_PREFIX = 3  # letters; prefixes up to this long start too many terms to gather at search time
_CLOCK_STEP_SECONDS = 2  # of the file systems with the coarsest times
_FIELD = "text"

KIND_CODES = {kind: code for code, kind in enumerate(Kind)}
SOURCE_CODES = {source: code for code, source in enumerate(Source)}


class _PositionArrays(FieldType):
    """A field whose value is ready-made: each term with the array of its positions."""

    def __init__(self) -> None:
        super().__init__(Format(), analyzer=None)

    def index(self, value: Mapping[str, Numbers], **_: Any) -> Iterator[tuple[bytes, int, float, bytes]]:
        return ((term.encode(), len(positions), 1.0, positions.tobytes()) for term, positions in value.items())


class Part:
    """Safe for several threads. It stays readable when its folder is deleted, and closes when nothing refers to it."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        contents = json.loads((folder / "contents.json").read_bytes())
        self.videos: dict[str, range] = {key: range(*span) for key, span in contents["videos"].items()}
        with (folder / "columns").open("rb") as file:
            data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        self.columns: dict[str, Numbers] = {
            name: np.frombuffer(data, *place) for name, place in contents["columns"].items()
        }
        self.owners = self.columns["owners"]
        self.size = len(self.columns["id"])
        self._reader = open_dir(str(folder)).reader()
        self._lock = threading.Lock()  # a Whoosh reader has one file position
        weakref.finalize(self, self._reader.close)

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self.columns["vocabulary"].tobytes().decode())

    def positions(self, term: str) -> Numbers:
        with self._lock:
            try:
                return np.frombuffer(self._reader.postings(_FIELD, term).value(), np.uint32)
            except TermNotFound:
                return NOWHERE

    def prefixed(self, prefix: str) -> Numbers:
        if len(prefix) <= _STORED_PREFIX:
            return self.positions(f"{prefix}*")
        with self._lock:
            terms = list(self._reader.expand_prefix(_FIELD, prefix))
        return joined(self.positions(term.decode()) for term in terms)


def seal(folder: Path) -> str:
    """The name of a sound part: a digest of its files' sizes and times, which any later write changes."""
    files = sorted((file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in folder.iterdir())
    return hashlib.sha256(repr((_LAYOUT, files)).encode()).hexdigest()[:32]


def write_part(folder: Path, videos: Mapping[str, Sequence[SearchedCaption]]) -> None:
    """Fill an empty folder from each video's key and its captions, which are in time order."""
    captions = [caption for some in videos.values() for caption in some]
    postings = MemoryPostings(caption.text for caption in captions)
    with create_in(str(folder), Schema(**{_FIELD: _PositionArrays()})).writer(
        codec=W3Codec(compression=0),
        compound=False,  # Whoosh reads a compound file whole
        limitmb=1024,
    ) as writer:
        writer.add_document(**{_FIELD: postings.by_term | _short_prefixes(postings.by_term)})

    columns: dict[str, Numbers] = {
        "id": np.array([caption.id for caption in captions], np.int64),
        "start": np.array([caption.start for caption in captions], np.float64),
        "end": np.array([caption.end for caption in captions], np.float64),
        "confidence": np.array([caption.confidence for caption in captions], np.float64),
        "owners": postings.owners,
        "since_first": np.fromiter(_distances_to_first(videos, postings.wordings()), np.int32),
        "length": postings.lengths.clip(max=255).astype(np.uint8),
        "kind": np.array([KIND_CODES[caption.kind] for caption in captions], np.uint8),
        "source": np.array([SOURCE_CODES[caption.source] for caption in captions], np.uint8),
        "vocabulary": np.frombuffer(postings.vocabulary.serialized.encode(), np.uint8),
    }
    places = {}
    with (folder / "columns").open("wb") as file:
        for name, values in columns.items():  # widest first, which keeps each aligned
            places[name] = (values.dtype.str, len(values), file.tell())
            file.write(values.data)
    ends = np.cumsum([len(some) for some in videos.values()]).tolist()
    spans = {key: (end - len(some), end) for (key, some), end in zip(videos.items(), ends, strict=True)}
    (folder / "contents.json").write_text(json.dumps({"videos": spans, "columns": places}), encoding="ascii")
    backdated = time.time() - _CLOCK_STEP_SECONDS  # so that even a write straight after this breaks the seal
    for path in folder.iterdir():
        with path.open("r+b") as written:
            os.fsync(written.fileno())
        os.utime(path, (backdated, backdated))


def _short_prefixes(by_term: Mapping[str, Numbers]) -> dict[str, Numbers]:
    gathered = defaultdict(list)
    for term, positions in by_term.items():
        if not is_unspaced(term):
            for length in range(1, min(len(term), _STORED_PREFIX) + 1):
                gathered[f"{term[:length]}*"].append(positions)
    return {prefix: np.sort(joined(arrays)) for prefix, arrays in gathered.items()}  # in order, they are read faster


def _distances_to_first(videos: Mapping[str, Sequence[SearchedCaption]], wordings: Iterator[bytes]) -> Iterator[int]:
    """How many captions back each one's words first showed in its video. Scene text never repeats an overlay."""
    for captions in videos.values():
        first: dict[tuple[bytes, bool], int] = {}
        for number, caption in enumerate(captions):
            yield number - first.setdefault((next(wordings), caption.kind == Kind.SCENE), number)
