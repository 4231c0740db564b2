"""A video's catalogue fields. Those from its name and those from a catalogue are kept apart, so either can change."""

import json
from collections.abc import Mapping
from pathlib import Path
from sqlite3 import Connection

from indexer.store.connection import editing

Fields = Mapping[str, str]  # `aired` is one of them here, in ISO 8601


def set_fields(archive: Path, by_video: Mapping[int, Fields]) -> None:
    """Add to what catalogues gave before. An empty value takes a catalogue's value away."""
    with editing(archive) as connection:
        add_from_catalogue(connection, by_video)


def add_from_catalogue(connection: Connection, by_video: Mapping[int, Fields]) -> None:
    patches = (
        (json.dumps({name: value or None for name, value in fields.items()}), video_id)
        for video_id, fields in by_video.items()
    )
    connection.executemany(
        "UPDATE videos SET from_catalogue = json_patch(coalesce(from_catalogue, '{}'), ?) WHERE id = ?", patches
    )
    _combine(connection, list(by_video))


def _combine(connection: Connection, ids: list[int]) -> None:
    both = "json_patch(coalesce(from_name, '{}'), coalesce(from_catalogue, '{}'))"
    connection.execute(
        f"""UPDATE videos SET fields = json_remove({both}, '$.aired'), aired = json_extract({both}, '$.aired')
        WHERE id IN (SELECT value FROM json_each(?))""",
        [json.dumps(ids)],
    )
