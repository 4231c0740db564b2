"""A run's access to its archive. Slow libraries are loaded only after the workers have started."""

import gc
import importlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from indexer.model import Caption
from indexer.store.additions import Additions, additions_of
from indexer.store.connection import is_blank
from indexer.store.inventory import captions_of, checkpoints_of, folder_rows, unfinished_paths, video_rows
from indexer.store.rows import FolderRow, VideoRow
from indexer.store.transactions import reading
from pipelines.batch.keeping import as_earlier_reading, holds_nearly_all

if TYPE_CHECKING:
    from indexer.store.writer import Writer


class Ledger:
    """What the archive held when the run began, and the means to change it. The caller holds the archive's lock.

    `known` is updated for moves and removals, but not for the files that this run reads.
    """

    def __init__(self, archive: Path) -> None:
        self._archive = archive
        self.known: dict[str, VideoRow] = {}
        self.unfinished: set[str] = set()
        self.folders: dict[str, FolderRow] = {}
        self.replaced: list[str] = []  # paths whose earlier reading this run has set aside
        if not is_blank(archive):
            with reading(archive, upgrade=False) as connection:
                self.known, self.unfinished = video_rows(connection), unfinished_paths(connection)
                self.folders = folder_rows(connection)
        self._earlier_readings: dict[str | None, list[str]] = defaultdict(list)
        for record in self.known.values():
            self._earlier_readings[record.former_path].append(record.path)

    @cached_property
    def writer(self) -> "Writer":
        from indexer.store.writer import Writer

        return Writer(self._archive, lock=False)

    def make_sure_it_exists(self) -> None:
        if is_blank(self._archive):
            _ = self.writer

    def warm_up(self) -> None:
        """Load the writer and the search code now, while the workers are busy, instead of at the end of the run."""
        _ = self.writer
        importlib.import_module("indexer.search.searcher")
        gc.collect(0)  # the collection that these imports bring on would otherwise delay the end of a short run

    def captions(self, path: str) -> Iterator[Caption]:
        if path in self.known:
            with reading(self._archive, upgrade=False) as connection:
                yield from captions_of(connection, path)

    def has_captions(self, path: str) -> bool:
        return any(self.captions(path))

    def checkpoints(self, path: str) -> dict[str, bytes]:
        if path not in self.unfinished:
            return {}
        with reading(self._archive, upgrade=False) as connection:
            return checkpoints_of(connection, path)

    def move(self, records: dict[str, VideoRow]) -> None:
        """Give the files at these paths their new names and dates. A reading whose path is taken is set aside."""
        overwritten: dict[str, VideoRow] = {}
        for old, record in records.items():
            if record.path not in records:
                overwritten |= self._unless_held(record.path, self.captions(old))
        self._update(records | overwritten)

    def store_new(self, record: VideoRow, *parts: Iterable[Caption], grown: bool = False) -> None:
        """Store a file whose content is new at its path. Each of `parts` is iterated several times.

        The reading that was at the path is set aside, unless the file has only `grown`.
        """
        added = self._additions(record.path)
        if not grown:
            self._update(self._unless_held(record.path, chain(*parts)))
        self.writer.store(record, chain(*parts), added and added.for_other_content())
        for earlier in self._earlier_readings.get(record.path, ()):
            if earlier in self.known and holds_nearly_all(chain(*parts), self.captions(earlier)):
                if added := self._additions(earlier):
                    self.writer.add(record.path, added)
                self.forget(earlier)

    def _additions(self, path: str) -> Additions | None:
        if path not in self.known:
            return None
        with reading(self._archive, upgrade=False) as connection:
            return additions_of(connection, path)

    def forget(self, path: str) -> None:
        self.writer.remove([path])
        del self.known[path]

    def _unless_held(self, path: str, successor: Iterable[Caption]) -> dict[str, VideoRow]:
        """The update that sets aside the reading at a path. Empty if the new captions hold nearly all of its text."""
        if path not in self.known or holds_nearly_all(successor, self.captions(path)):
            return {}
        self.replaced.append(path)
        return {path: as_earlier_reading(self.known[path])}

    def _update(self, records: dict[str, VideoRow]) -> None:
        if records:
            self.writer.update(records)
            for path in records:
                del self.known[path]
            self.known |= {record.path: record for record in records.values()}
