"""A run's hold on its archive. What is slow to load waits until the workers are busy."""

import importlib
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from indexer.store.connection import is_blank, reading
from indexer.store.inventory import checkpoints_of, unfinished_paths, video_records
from indexer.store.records import VideoRecord

if TYPE_CHECKING:
    from indexer.store.writer import Writer


class Ledger:
    """The caller holds the archive's lock. `known` and `unfinished` are as they were when the run began."""

    def __init__(self, archive: Path) -> None:
        self._archive = archive
        self.known: dict[str, VideoRecord] = {}
        self.unfinished: set[str] = set()
        if not is_blank(archive):
            with reading(archive, upgrade=False) as connection:
                self.known, self.unfinished = video_records(connection), unfinished_paths(connection)

    @cached_property
    def writer(self) -> "Writer":
        from indexer.store.writer import Writer

        return Writer(self._archive, lock=False)

    def make_sure_it_exists(self) -> None:
        if is_blank(self._archive):
            _ = self.writer

    def warm_up(self) -> None:
        """Load now what the end of the run would wait for."""
        _ = self.writer
        importlib.import_module("indexer.search.searcher")

    def update(self, records: dict[str, VideoRecord]) -> None:
        """Give the files at these paths their new names and dates."""
        if records:
            self.writer.update(records)
            self.known = {path: record for path, record in self.known.items() if path not in records}
            self.known |= {record.path: record for record in records.values()}

    def checkpoints(self, path: str) -> dict[str, bytes]:
        if path not in self.unfinished:
            return {}
        with reading(self._archive) as connection:
            return checkpoints_of(connection, path)
