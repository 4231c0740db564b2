"""Looks for damage in an archive. SQLite checks the shape of its file, but not the values in it."""

import json
import sqlite3
from collections.abc import Callable
from datetime import datetime
from typing import Any

from indexer.model import FileState, Kind, Source
from indexer.times.timecode import Timebase


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float) and abs(value) < 1e12


def _is(expected: type) -> Callable[[Any], bool]:
    return lambda value: isinstance(value, expected)


def _is_path(value: Any) -> bool:
    return isinstance(value, bytes) and b"\0" not in value and (value.startswith((b"/", b"\\")) or value[1:2] == b":")


def _is_object(value: Any) -> bool:
    return isinstance(json.loads(value), dict)


def _are_ranges(value: Any) -> bool:
    return all(_is_number(start) and _is_number(end) for start, end in json.loads(value))


def _optional(test: Callable[[Any], object]) -> Callable[[Any], object]:
    return lambda value: value is None or test(value)


_CAPTION_TESTS: dict[str, Callable[[Any], object]] = {
    **dict.fromkeys(["video_id", "start", "end", "confidence"], _is_number),
    **dict.fromkeys(["left", "top", "right", "bottom", "moment"], _optional(_is_number)),
    "text": _is(str),
    "kind": Kind,
    "source": Source,
}
_TESTS: dict[str, dict[str, Callable[[Any], object]]] = {
    "archive": {"revision": _is(str)},
    "videos": {
        **dict.fromkeys(["id", "captions", "duration", "width", "height", "unreadable", "indexed_at"], _is_number),
        **dict.fromkeys(["token", "sampling", "version", "fingerprint", "digest", "sidecars"], _is(str)),
        **dict.fromkeys(["size", "modified_ns", "method"], _is(int)),
        **dict.fromkeys(["reason", "sidecar_problem"], _optional(_is(bytes))),
        "path": _is_path,
        "former_path": _optional(_is_path),
        "state": FileState,
        "unread": _are_ranges,
        "recipe": _is_object,
        "settings": _optional(_is_object),
        "retry": _optional(_is_number),
        "timebase": lambda value: not value or Timebase.parse(value),
        **dict.fromkeys(["from_name", "from_catalogue"], _optional(_is_object)),
        "fields": _is_object,
        "aired": _optional(datetime.fromisoformat),
    },
    "captions": {"id": _is_number, **_CAPTION_TESTS},
    "corrections": {
        **_CAPTION_TESTS,
        **dict.fromkeys(["caption_id", "hidden", "made_at", "matched"], _is_number),
        "new_text": _optional(_is(str)),
        "new_kind": _optional(Kind),
        "digest": _is(str),
        "jpeg": _optional(_is(bytes)),
    },
    "name_patterns": {"id": _is_number, "pattern": _is(str)},
    "folders": {"path": _is_path, "settings": _is_object, "excludes": lambda value: type(json.loads(value)) is list},
    "pictures": {"caption_id": _is_number, "jpeg": _is(bytes)},
    "checkpoints": {"id": _is_number, "path": _is_path, "key": _is(str), "result": _is(bytes)},
}


def damage_in(connection: sqlite3.Connection) -> str | None:
    """A description of the damage, or None. This reads the whole file."""
    if connection.execute("PRAGMA integrity_check(1)").fetchone()[0] != "ok":
        return "its tables do not fit together"
    if connection.execute("PRAGMA foreign_key_check").fetchone():
        return "it has captions of no video"
    for table, tests in _TESTS.items():
        try:
            rows = connection.execute(f"SELECT {', '.join(f'[{column}]' for column in tests)} FROM {table}")
            sound = all(test(value) for row in rows for test, value in zip(tests.values(), row, strict=True))
        except (sqlite3.OperationalError, ValueError, TypeError, ZeroDivisionError):
            sound = False
        if not sound:
            return f"its table {table} cannot be read"
    return None
