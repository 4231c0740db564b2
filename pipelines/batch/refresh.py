"""Gets the search index ready after a change, so that the first search is quick."""

from contextlib import suppress
from pathlib import Path

from indexer.errors import CapdexError


def refresh_search(archive: Path) -> None:
    from indexer.archive import Archive

    # The change is already stored, so a cache error must not fail it. The next search will report the error.
    with suppress(CapdexError, OSError), Archive(archive) as searchable:
        searchable.refresh()
