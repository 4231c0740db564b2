"""Joins archives that were made apart."""

import os
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from indexer.errors import InputError
from indexer.model import FileState
from indexer.store.additions import additions_of
from indexer.store.connection import refuse_if_damaged
from indexer.store.inventory import captions_of, video_rows
from indexer.store.rows import VideoRow
from indexer.store.transactions import reading
from indexer.store.writer import Writer
from pipelines.batch.discover import PathName, canonical, path_list
from pipelines.batch.identity import Content, stamp_of
from pipelines.batch.keeping import as_earlier_reading
from pipelines.batch.refresh import refresh_search


@dataclass(slots=True)
class Merged:
    """The paths of the videos in the other archives, by what became of them."""

    added: list[str] = field(default_factory=list)
    improved: list[str] = field(default_factory=list)  # the other archive had the better reading
    present: list[str] = field(default_factory=list)  # this one had it, read at least as well
    conflicts: list[str] = field(default_factory=list)  # two different videos at one path; only one can have it


def merge(
    archives: PathName | Iterable[PathName],
    db: PathName = "capdex.db",
    *,
    folders: Mapping[str, PathName] | None = None,
) -> Merged:
    """Copy the videos of other archives into `db`. `folders` maps their folders to where those are on this machine."""
    target, sources = Path(db), [Path(name) for name in path_list(archives)]
    for source in sources:  # check all sources before changing anything
        with reading(source, upgrade=False):
            if target.exists() and source.samefile(target):
                raise InputError(f"cannot merge {source} into itself; name the other archives, and this one with --db")
        refuse_if_damaged(source)
    merged = Merged()
    with Writer(target) as writer:
        for source in sources:
            _merge_one(source, target, writer, folders or {}, merged)
    refresh_search(target)
    return merged


def _merge_one(source: Path, target: Path, writer: Writer, folders: Mapping[str, PathName], merged: Merged) -> None:
    with reading(target) as connection:
        ours = video_rows(connection)
    with reading(source, upgrade=False) as connection:
        incoming = {path: _moved_here(record, folders) for path, record in video_rows(connection).items()}
        new_paths = {record.path for record in incoming.values()}
        elsewhere: dict[str, list[VideoRow]] = defaultdict(list)
        for record in ours.values():
            if record.digest and record.path not in new_paths:
                elsewhere[record.digest].append(record)

        for path, theirs in incoming.items():
            mine = ours.get(theirs.path) or _same_video(theirs, elsewhere[theirs.digest])
            if mine is None:
                outcome, take = merged.added, True
            elif mine.digest and theirs.digest and mine.digest != theirs.digest:
                outcome, take = merged.conflicts, _is_here(theirs) and not _is_here(mine)
                if take:
                    writer.update({mine.path: as_earlier_reading(mine)})
            else:
                take = _quality(theirs) > _quality(mine)
                outcome = merged.improved if take else merged.present
            if mine and mine.path != theirs.path:  # one video, known under two paths: keep the one that is here
                if stamp_of(theirs.path):
                    writer.update({mine.path: _in_place_of(theirs, mine)})
                else:
                    theirs = _in_place_of(mine, theirs)
            added = additions_of(connection, path)
            if take:
                writer.store(theirs, captions_of(connection, path), added)
                ours[theirs.path] = theirs
            elif added and outcome is merged.present:
                writer.add(theirs.path, added)
            outcome.append(theirs.path)


def _in_place_of(other: VideoRow, record: VideoRow) -> VideoRow:
    return replace(record, path=other.path, former_path=other.former_path, modified_ns=other.modified_ns)


def _same_video(theirs: VideoRow, candidates: list[VideoRow]) -> VideoRow | None:
    """Our record of the same content at another path. None if both files are here, since they are then two copies."""
    for number, mine in enumerate(candidates):
        if not (stamp_of(mine.path) and stamp_of(theirs.path)):
            return candidates.pop(number)
    return None


def _is_here(record: VideoRow) -> bool:
    return (stamp := stamp_of(record.path)) is not None and Content(record.path, stamp).matches(record)


def _quality(record: VideoRow) -> tuple[bool | float, ...]:
    return (
        bool(record.digest),
        record.sampling != "keyframes",
        record.state not in (FileState.PARTIAL, FileState.FAILED),
        record.method,
        -record.unreadable,
        record.indexed_at,
    )


def _moved_here(record: VideoRow, folders: Mapping[str, PathName]) -> VideoRow:
    former_path = record.former_path and _rebased(record.former_path, folders)
    return replace(record, path=_rebased(record.path, folders), former_path=former_path)


def _rebased(path: str, folders: Mapping[str, PathName]) -> str:
    for old in sorted(folders, key=len, reverse=True):
        for separator in "/\\":  # the other machine may run Windows
            if path.startswith(prefix := old.rstrip(separator) + separator):
                return str(Path(canonical(folders[old]), path.removeprefix(prefix).replace(separator, os.sep)))
    return path
