"""A video's catalogue fields. Those from its name and those from a catalogue are kept apart, so either can change."""

import json
from collections.abc import Mapping
from pathlib import Path
from sqlite3 import Connection
from typing import NamedTuple

from indexer.catalogue.patterns import compiled
from indexer.errors import NotFoundError
from indexer.store import queries
from indexer.store.transactions import editing

FieldValues = Mapping[str, str]  # `aired` is one of them here, in ISO 8601


class Layers(NamedTuple):
    """A video's fields from each of their two sources, as JSON."""

    from_name: str | None
    from_catalogue: str | None


def set_fields(archive: Path, by_video: Mapping[int, FieldValues]) -> None:
    """Add to the fields that catalogues gave before. An empty value removes an earlier catalogue's value."""
    patches = [
        (json.dumps({name: value or None for name, value in fields.items()}), video_id)
        for video_id, fields in by_video.items()
    ]
    with editing(archive) as connection:
        query = "UPDATE videos SET from_catalogue = json_patch(coalesce(from_catalogue, '{}'), ?) WHERE id = ?"
        connection.executemany(query, patches)
        _combine(connection, list(by_video))


def patterns(connection: Connection) -> list[str]:
    """The name patterns in the order in which they are tried: the latest first."""
    return [pattern for (pattern,) in connection.execute("SELECT pattern FROM name_patterns ORDER BY id DESC")]


def add_pattern(connection: Connection, pattern: str) -> None:
    connection.execute("INSERT OR REPLACE INTO name_patterns (pattern) VALUES (?)", [pattern])
    read_names(connection, queries.paths(connection))


def forget_pattern(connection: Connection, pattern: str) -> None:
    """Drop a pattern. Videos that it fitted lose its fields, and are tried against the other patterns."""
    if pattern not in patterns(connection):
        raise NotFoundError(f"the archive has no pattern {pattern!r}; `capdex catalogue` lists those that it has")
    connection.execute("DELETE FROM name_patterns WHERE pattern = ?", [pattern])
    paths = {
        video_id: path for video_id, path in queries.paths(connection).items() if compiled(pattern).fields_of(path)
    }
    _set_from_name(connection, dict.fromkeys(paths, {}))  # noqa: RUF024 (never changed)
    read_names(connection, paths)


def read_names(connection: Connection, paths: Mapping[int, str]) -> None:
    """Set these videos' fields from their names. One that fits no pattern keeps the fields of its earlier name."""
    found: dict[int, FieldValues] = {}
    for pattern in map(compiled, patterns(connection)):
        found |= {n: fields for n, path in paths.items() if n not in found and (fields := pattern.fields_of(path))}
    _set_from_name(connection, found)


def layers_of(connection: Connection, video_id: int) -> Layers:
    return Layers(
        *connection.execute("SELECT from_name, from_catalogue FROM videos WHERE id = ?", [video_id]).fetchone()
    )


def take_over(connection: Connection, video_id: int, other: Layers) -> None:
    """Add the fields of another record of the video. Where both have a value, the video's own stays."""
    connection.execute(
        """UPDATE videos SET from_name = coalesce(from_name, ?),
        from_catalogue = json_patch(coalesce(?, '{}'), coalesce(from_catalogue, '{}')) WHERE id = ?""",
        [*other, video_id],
    )
    _combine(connection, [video_id])


def _set_from_name(connection: Connection, by_video: Mapping[int, FieldValues]) -> None:
    values = ((json.dumps(fields) if fields else None, video_id) for video_id, fields in by_video.items())
    connection.executemany("UPDATE videos SET from_name = ? WHERE id = ?", values)
    _combine(connection, list(by_video))


def _combine(connection: Connection, ids: list[int]) -> None:
    both = "json_patch(coalesce(from_name, '{}'), coalesce(from_catalogue, '{}'))"
    connection.execute(
        f"""UPDATE videos SET fields = json_remove({both}, '$.aired'), aired = json_extract({both}, '$.aired')
        WHERE id IN (SELECT value FROM json_each(?))""",
        [json.dumps(ids)],
    )
