"""Finds the videos that a catalogue's cell names.

The cell may be a path from another machine, be in another letter case, or lack the extension.
"""

import os
import re
from collections import defaultdict
from collections.abc import Mapping
from functools import cache, cached_property
from typing import NamedTuple
from urllib.parse import unquote

from indexer.writing import comparable

_ABSOLUTE = re.compile(r"/|~/|[a-z]+:/")


class Named(NamedTuple):
    ids: list[int]  # several ids mean one recording in several formats
    depth: int  # how many parts of the path agree
    rivals: int = 0  # how many videos it could be, if that is more than one


_NOTHING = Named([], 0)


class Files:
    def __init__(self, paths: Mapping[int, str], folder: str) -> None:
        """`folder` is where the catalogue lies. If several videos have a name, the one in that folder is meant."""
        self._paths, self._folder = paths, folder
        self._parts = {video_id: tuple(_slashed(path).split("/")) for video_id, path in paths.items()}
        self._by_end = cache(self._grouped_by_end)

    def has_name(self, cell: str) -> bool:
        name = (_slashed(cell).rpartition("/")[2],)
        return name in self._by_end(1, True) or name in self._by_end(1, False)

    def named_by(self, cell: str) -> Named:
        """A relative path must match in full. An absolute one need only match enough of its end to name one video."""
        typed = _slashed(cell)
        parts = tuple(part for part in typed.split("/") if part not in ("", ".", ".."))
        whole = parts[-1:] in self._by_end(1, True)
        ids, depth = self._by_end(1, whole).get(parts[-1:], []), 1
        while (
            len(ids) > 1 and depth < len(parts) and (fewer := self._by_end(depth + 1, whole).get(parts[-depth - 1 :]))
        ):
            ids, depth = fewer, depth + 1
        if not ids:
            return _NOTHING
        if len(ids) == 1:
            own = self._parts[ids[0]]
            while depth < min(len(parts), len(own)) and own[-depth - 1] == parts[-depth - 1]:
                depth += 1
        if depth < len(parts) and not _ABSOLUTE.match(typed):
            return _NOTHING
        return Named(ids, depth) if len(ids) == 1 else self._chosen(cell, ids, depth, whole)

    def _chosen(self, cell: str, ids: list[int], depth: int, whole: bool) -> Named:
        if not whole and len(self._by_end(len(own := self._parts[ids[0]]), False)[_end(own, len(own), False)]) == len(
            ids
        ):
            return Named(ids, depth)
        beside = self._ids.get(os.path.normpath(os.path.join(self._folder, cell.replace("\\", os.sep))))  # noqa: PTH118
        return Named([], depth, len(ids)) if beside is None else Named([beside], depth)

    @cached_property
    def _ids(self) -> dict[str, int]:
        return {path: video_id for video_id, path in self._paths.items()}

    def _grouped_by_end(self, depth: int, whole: bool) -> dict[tuple[str, ...], list[int]]:
        groups = defaultdict(list)
        for video_id, parts in self._parts.items():
            groups[_end(parts, depth, whole)].append(video_id)
        return groups


def _end(parts: tuple[str, ...], depth: int, whole: bool) -> tuple[str, ...]:
    """The last parts of a path; without the extension, unless `whole`."""
    return parts[-depth:] if whole else (*parts[-depth:-1], parts[-1].rpartition(".")[0] or parts[-1])


def _slashed(path: str) -> str:
    return comparable(unquote(path) if path.startswith("file:") else path).replace("\\", "/").replace("\xa0", " ")
