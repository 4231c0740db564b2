"""The folders that an archive remembers, each with its settings and the paths that it leaves out."""

import os
from collections.abc import Collection, Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from functools import cache
from typing import Any

from indexer.settings import Settings
from indexer.store.rows import FolderRow
from indexer.writing import comparable
from pipelines.batch.methods import KEPT, combined

# Each run that names a folder sets these anew, or back to their defaults. Those in KEPT stay until they are changed.
_OF_A_RUN = ("sampling", "segment_seconds", "max_megapixels", "max_lines_per_frame")
WORKER_LIMITS = ("max_stall_seconds", "max_worker_megabytes")
_NO_FOLDER = FolderRow({}, ())

Glob = tuple[str, ...]


class Folders:
    def __init__(
        self, remembered: Mapping[str, FolderRow], named: Collection[str], given: Settings, exclude: Sequence[str]
    ) -> None:
        """`named` are the run's canonical paths; with none, it is a run over all the remembered folders."""
        self._all, self._named = dict(remembered), named
        self._links: dict[str, str] = {}
        self._given_globs = _globs(exclude)
        self._globs_in = cache(self._inherited_globs)
        values = {name: getattr(given, name) for name in _OF_A_RUN + WORKER_LIMITS}
        of_run = {name: value for name, value in values.items() if value != getattr(Settings, name)}
        for root in filter(os.path.isdir, named):
            earlier = remembered.get(root, _NO_FOLDER)
            excludes = tuple(filter(None, exclude)) if exclude else earlier.excludes
            self._all[root] = FolderRow(self.settings_for(root), excludes)
        for path, folder in self._all.items():
            if not named or any(parent in named for parent in self._upwards(path)):
                settings = _kept(folder.settings) if named else folder.settings
                self._all[path] = folder._replace(settings=combined(settings, given) | of_run)
        self.changed = {path: folder for path, folder in self._all.items() if folder != remembered.get(path)}

    def settings_for(self, path: str) -> dict[str, Any]:
        """The settings of the nearest remembered folder that contains the path."""
        settings = next((self._all[parent].settings for parent in self._upwards(path) if parent in self._all), {})
        return _kept(settings) if self._named else settings

    def follow_link(self, link: str, target: str) -> None:
        """Give a link's target the settings of the folder that has the link."""
        if not any(parent in self._all for parent in self._upwards(target)):
            self._links[target] = link

    def leave_out(self, path: str, *, named: bool = False) -> bool:
        """Whether a path is excluded. One that the user `named` is tested only against this command's own globs."""
        globs = self._given_globs if named else self._globs_in(os.path.dirname(path))  # noqa: PTH120 (for each file)
        return bool(globs) and any(_ends_with(comparable(path).split(os.sep), glob) for glob in globs)  # noqa: PTH206

    def _inherited_globs(self, folder: str) -> list[Glob]:
        own = [text for parent in self._upwards(folder) for text in self._all.get(parent, _NO_FOLDER).excludes]
        return list({*_globs(own), *self._given_globs})

    def _upwards(self, path: str) -> Iterator[str]:
        seen = set()
        while path not in seen:
            seen.add(path)
            yield path
            path = self._links.get(path) or os.path.dirname(path)  # noqa: PTH120 (runs for each file)


def _kept(settings: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in settings.items() if name in KEPT}


def _globs(patterns: Sequence[str]) -> list[Glob]:
    globs = []
    for pattern in map(os.path.expanduser, filter(None, patterns)):
        parts = comparable(pattern).replace(os.sep, "/").split("/")
        globs.append(tuple(part for n, part in enumerate(parts) if part != "." and (part or n == 0)))
    return list(filter(None, globs))


def _ends_with(parts: Sequence[str], glob: Glob) -> bool:
    """`*` stays within one part of a path, and `**` stands for any number of parts."""
    if not glob:
        return True
    if glob[-1] == "**":
        return any(_ends_with(parts[:length], glob[:-1]) for length in range(len(parts) + 1))
    return (
        bool(parts)
        and (parts[-1] == glob[-1] or fnmatchcase(parts[-1], glob[-1]))
        and _ends_with(parts[:-1], glob[:-1])
    )
