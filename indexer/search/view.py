"""The Whoosh index, seen as arrays. Captions, and the positions of their words, are numbered across all documents."""

import mmap
import threading
import weakref
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import accumulate, repeat
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from whoosh.reading import TermNotFound

from indexer.model import Kind
from indexer.search.document import COLUMNS, KIND_CODES, SCHEMA, SHORT_PREFIX, SIZES
from indexer.search.fields import FieldWords
from indexer.search.near import Vocabulary
from indexer.store.queries import Listing
from indexer.trends.holdings import Holdings

Numbers = NDArray[Any]
Mask = NDArray[np.bool_]

_CARD_KINDS = (Kind.SLIDE, Kind.TITLE, Kind.LOWER_THIRD, Kind.CREDITS)
_SLICE = 65_536  # this many values fit in the processor's cache
_FEW = 1_000_000  # with more positions than this, a table of each position's caption is worth making


class View:
    """One state of the index. Threads may share it, and it stays readable when its files are deleted.

    It closes when nothing refers to it.
    """

    def __init__(self, revision: str, holdings: Holdings, folder: Path, reader: Any) -> None:
        weakref.finalize(self, reader.close)
        self.revision, self.holdings = revision, holdings
        self.fields = FieldWords(self.holdings)
        self._leaves = [(leaf, offset) for leaf, offset in reader.leaf_readers() if leaf.segment()]
        self.segments = [leaf.segment() for leaf, _ in self._leaves]
        self._lock = threading.Lock()  # a Whoosh reader has one file position
        self._owners: Numbers | None = None

        def mapped(segment: Any, suffix: str, dtype: Any, count: int) -> Numbers:
            """Map a column's file into memory. It starts with the values of its documents, end to end."""
            with (folder / segment.make_filename(suffix)).open("rb") as file:
                return np.frombuffer(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ), dtype, count)

        self._words = [mapped(segment, ".words", np.uint8, -1) for segment in self.segments]
        sizes = {segment: mapped(segment, ".sizes.col", SIZES, segment.doc_count_all()) for segment in self.segments}
        self._pieces = {
            name: [mapped(segment, f".{name}.col", dtype, some["captions"].sum()) for segment, some in sizes.items()]
            for name, dtype in COLUMNS.items()
        }
        documents = joined(list(sizes.values()), SIZES)
        self._captions, spans = documents["captions"].copy(), documents["positions"]
        self.size = int(self._captions.sum())
        self._ends = np.cumsum(self["width"], dtype=np.uint32)
        self._first_positions = (np.cumsum(spans) - spans).astype(np.uint32)

        # For each document, the place of its video; -1 if the document is deleted, out of date or a second copy.
        named = np.fromiter(map(holdings.places_by_key.get, documents["key"].tolist(), repeat(-1)), int)
        deleted = np.zeros(len(documents), bool)
        deleted[[offset + number for leaf, offset in self._leaves for number in leaf.deleted_docs_set]] = True
        held, firsts = np.unique(np.where(deleted, -1, named), return_index=True)
        self.places = np.full(len(documents), -1)
        self.places[firsts] = held
        self.stale: list[int] = np.flatnonzero((self.places < 0) & ~deleted).tolist()
        searchable = np.fromiter(holdings.places_by_key.values(), int)
        self.lacking = [holdings.videos[place] for place in searchable[~np.isin(searchable, held, kind="table")]]

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary([words.tobytes() for words in self._words])

    @cached_property
    def live(self) -> Mask:
        return self.for_captions(self.places >= 0)

    @cached_property
    def in_scene(self) -> Mask:
        return self["kind"] == KIND_CODES[Kind.SCENE]

    @cached_property
    def on_cards(self) -> Mask:
        return np.array([kind in _CARD_KINDS for kind in Kind])[self["kind"]]

    @cached_property
    def document_of(self) -> Numbers:
        return self.for_captions(np.arange(len(self.places), dtype=np.int32))

    def held_videos(self) -> dict[Any, list[Listing]]:
        """For each segment, the videos whose documents in it are up to date."""
        places = (self.places[offset : offset + leaf.doc_count_all()].tolist() for leaf, offset in self._leaves)
        videos = ([self.holdings.videos[place] for place in some if place >= 0] for some in places)
        return dict(zip(self.segments, videos, strict=True))

    def for_captions(self, for_documents: Numbers) -> Numbers:
        return np.repeat(for_documents, self._captions)

    def places_of(self, numbers: Numbers) -> Numbers:
        return self.places[self.document_of[numbers]]

    def __getitem__(self, column: str) -> Numbers:
        self._pieces[column] = [whole := joined(self._pieces[column], COLUMNS[column])]  # lets go of the files
        return whole

    def first_positions(self, numbers: Numbers) -> Numbers:
        return self._first_positions[self.document_of[numbers]] + self["position"][numbers]

    def owners(self, positions: Numbers) -> Numbers:
        """The number of the caption at each position."""
        if self._owners is not None:
            return self._owners.take(positions)
        in_order = np.searchsorted(self._ends, positions, side="right")
        return in_order + self["shift"][in_order]

    def mark(self, mask: Mask, positions: Numbers) -> None:
        """Set `mask` for the captions at these positions."""
        if len(positions) > _FEW and self._owners is None:
            self._owners = np.repeat(np.arange(self.size, dtype=np.int32) + self["shift"], self["width"])
        for start in range(0, len(positions), _SLICE):
            mask[self.owners(positions[start : start + _SLICE]).astype(np.intp)] = True

    def frequency(self, term: str) -> int:
        """How often the index has the term. It may be too high, since deleted documents count too."""
        with self._lock:
            return sum(leaf.frequency("text", term) for leaf, _ in self._leaves if ("text", term) in leaf)

    def positions(self, term: str, *, prefix: bool = False) -> Numbers:
        """The ascending positions of a term. With `prefix`, those of all the terms that start with it."""
        if prefix and len(term) > SHORT_PREFIX:
            return np.sort(self._positions("text", lambda leaf: list(leaf.expand_prefix("text", term))))
        return self._positions("prefixes" if prefix else "text", lambda _: [term.encode()])

    def _positions(self, field: str, terms: Callable[[Any], Iterable[bytes]]) -> Numbers:
        found = []
        with self._lock:
            for leaf, offset in self._leaves:
                numbers, values = list[int](), list[bytes]()
                for term in terms(leaf):
                    with suppress(TermNotFound):
                        matcher = leaf._terms.matcher(field, term, SCHEMA[field].format)
                        while matcher.is_active():  # a block at a time: stepping by document takes far longer
                            matcher._read_data()
                            numbers += accumulate(matcher._data[0])
                            values += matcher._data[2]
                            matcher._next_block()
                if numbers:
                    documents, counts = np.array(numbers) + offset, np.fromiter(map(len, values), int) // 4
                    positions = np.repeat(self._first_positions[documents], counts)
                    positions += np.frombuffer(b"".join(values), np.uint32)
                    live = self.places[documents] >= 0
                    found.append(positions if live.all() else positions[np.repeat(live, counts)])
        return joined(found, np.uint32)


def is_in(values: Numbers, others: Numbers) -> Mask:
    """Which of `values` are among `others`. Both must be ascending."""
    if len(values) < 4 * _SLICE:
        return others.take(np.searchsorted(others, values), mode="clip") == values
    found = []
    for some in np.split(values, range(_SLICE, len(values), _SLICE)):
        table = np.zeros(some[-1] - some[0] + 1, bool)
        low, high = np.searchsorted(others, some[0]), np.searchsorted(others, some[-1], side="right")
        table[(others[low:high] - some[0]).astype(np.intp)] = True
        found.append(table.take(some - some[0]))
    return np.concatenate(found)


def joined(arrays: Sequence[Numbers], dtype: Any) -> Numbers:
    return arrays[0] if len(arrays) == 1 else np.concatenate([np.empty(0, dtype), *arrays])
