"""Reads back what the writer stored. It avoids SQLAlchemy, so that a run can start its workers at once."""

import json
import os
import sqlite3
from collections.abc import Iterator
from dataclasses import fields
from typing import Any

from indexer.model import Box, Caption, FileState, Kind, Source, TimeRange
from indexer.store.rows import FolderRow, VideoRow

_FIELDS = [field.name for field in fields(VideoRow)]


def video_rows(connection: sqlite3.Connection) -> dict[str, VideoRow]:
    """Every file, by its path."""
    rows = connection.execute(f"SELECT {', '.join(_FIELDS)} FROM videos ORDER BY path")
    return {record.path: record for record in map(_record, rows)}


def folder_rows(connection: sqlite3.Connection) -> dict[str, FolderRow]:
    """The remembered folders, by their paths."""
    rows = connection.execute("SELECT path, settings, excludes FROM folders ORDER BY path")
    return {os.fsdecode(path): FolderRow(json.loads(kept), tuple(json.loads(globs))) for path, kept, globs in rows}


def captions_of(connection: sqlite3.Connection, path: str) -> Iterator[Caption]:
    """A file's captions, as they were read, before any correction: with their pictures, and the unreadable ones too."""
    rows = connection.execute(
        """SELECT start, "end", text, kind, confidence, source, jpeg, moment, "left", top, "right", bottom, id
           FROM captions LEFT JOIN pictures ON caption_id = id
           WHERE video_id = (SELECT id FROM videos WHERE path = ?1) AND id NOT IN (SELECT caption_id FROM corrections)
           UNION ALL
           SELECT start, "end", text, kind, confidence, source, jpeg, moment, "left", top, "right", bottom, caption_id
           FROM corrections WHERE video_id = (SELECT id FROM videos WHERE path = ?1) AND matched
           ORDER BY start, id""",
        [os.fsencode(path)],
    )
    for start, end, text, kind, confidence, source, jpeg, moment, *edges, _ in rows:
        box = None if None in edges else Box(*edges)
        yield Caption(start, end, text, Kind(kind), box, confidence, Source(source), jpeg, moment)


def unfinished_paths(connection: sqlite3.Connection) -> set[str]:
    """The files that have checkpoints."""
    return {os.fsdecode(path) for (path,) in connection.execute("SELECT DISTINCT path FROM checkpoints")}


def checkpoints_of(connection: sqlite3.Connection, path: str) -> dict[str, bytes]:
    """The finished segments of a file, by their keys."""
    return dict(
        connection.execute("SELECT key, result FROM checkpoints WHERE path = ? ORDER BY id", [os.fsencode(path)])
    )


def _record(row: tuple[Any, ...]) -> VideoRow:
    values: dict[str, Any] = dict(zip(_FIELDS, (os.fsdecode(v) if type(v) is bytes else v for v in row), strict=True))
    values["state"], values["retry"] = FileState(values["state"]), bool(values["retry"])
    values["unread"] = tuple(TimeRange(*span) for span in json.loads(values["unread"]))
    return VideoRow(**values)
