"""Short names for the archive's videos and folders, which still tell them apart."""

import os
from collections import Counter, defaultdict
from collections.abc import Collection
from functools import cached_property, lru_cache
from heapq import nsmallest
from pathlib import Path

from indexer.store import queries
from indexer.store.transactions import reading
from indexer.writing import comparable


class Names:
    """The names in one state of an archive."""

    def __init__(self, paths: Collection[str]) -> None:
        self._videos = set(paths)
        self._video_names = _by_last_name(paths)
        self._endings: dict[str, str] = {}  # computed on demand, since the archive may soon change again

    def of(self, path: str) -> str:
        """The shortest ending of a video's or folder's path that no other has."""
        if path not in self._endings:
            by_name = self._video_names if path in self._videos else self._folder_names
            self._endings |= _shortest_endings(by_name.get(_ending(path, 1), ()))
        return self._endings.get(path, path)

    def places(self, typed: str, limit: int) -> list[tuple[str, bool]]:
        """The paths whose last part contains `typed`, each with whether it is a folder. Exact names come first."""
        wanted = comparable(os.path.normpath(typed.strip().strip('"')))  # Windows copies a path with quotes
        found = (
            (not form.endswith(os.sep + wanted.lstrip(os.sep)), not is_folder, path)
            for path, is_folder, form in self._places
            if wanted in form and os.sep not in form.rpartition(wanted)[2]
        )
        return [(path, not is_video) for _, is_video, path in nsmallest(limit, found)]

    @cached_property
    def _folders(self) -> set[str]:
        folders = set()
        for path in self._videos:
            while (path := path.rpartition(os.sep)[0]) and path not in folders:
                folders.add(path)
        return folders

    @cached_property
    def _folder_names(self) -> dict[str, list[str]]:
        return _by_last_name(self._folders)

    @cached_property
    def _places(self) -> list[tuple[str, bool, str]]:
        groups = (self._folders, True), (self._videos, False)
        return [(path, is_folder, comparable(path)) for paths, is_folder in groups for path in paths]


def names_in(archive: Path) -> Names:
    with reading(archive) as connection:
        revision = queries.revision(connection)
    return _names_at(archive, revision)


@lru_cache(maxsize=1)
def _names_at(archive: Path, _revision: str) -> Names:
    with reading(archive) as connection:
        return Names(queries.paths(connection).values())


def _by_last_name(paths: Collection[str]) -> dict[str, list[str]]:
    groups = defaultdict(list)
    for path in paths:
        groups[path.rpartition(os.sep)[2]].append(path)
    return groups


def _ending(path: str, depth: int) -> str:
    """The last `depth` names of a path, or all of it."""
    head, *names = path.rsplit(os.sep, depth)
    return path[len(head) + 1 :] if len(names) == depth else path


def _shortest_endings(paths: Collection[str]) -> dict[str, str]:
    endings: dict[str, str] = {}
    depth = 1
    while paths:
        tried = {path: _ending(path, depth) for path in paths}
        counts = Counter(tried.values())
        endings |= tried
        paths = [path for path, ending in tried.items() if counts[ending] > 1]
        depth += 1
    return endings
