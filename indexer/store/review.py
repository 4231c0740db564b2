"""What the review list needs from the archive: the captions that could not be read, and the place of a page."""

import json
from collections.abc import Collection
from sqlite3 import Connection

from indexer.model import Kind

Place = tuple[float, int]  # a caption's confidence and id, by which the list is sorted

_UNREADABLE = """FROM captions WHERE text = '' AND kind IN (SELECT value FROM json_each(:kinds))
    AND video_id IN (
        SELECT id FROM videos WHERE unreadable AND (:videos IS NULL OR id IN (SELECT value FROM json_each(:videos)))
    )"""


def place_of(connection: Connection, caption_id: int | None) -> Place:
    """A caption's place in the list before any correction changed its confidence. None means the very start."""
    query = """SELECT coalesce((SELECT confidence FROM corrections WHERE caption_id = ?1),
        (SELECT confidence FROM captions WHERE id = ?1), -1)"""
    return connection.execute(query, [caption_id]).fetchone()[0], caption_id or 0


def unreadable_ids(
    connection: Connection, video_ids: Collection[int] | None, kinds: Collection[Kind], after: Place, limit: int
) -> tuple[list[int], int]:
    """The ids of the first captions without text after a place, and how many there are on all pages."""
    values = {
        "videos": None if video_ids is None else json.dumps(list(video_ids)),
        "kinds": json.dumps(list(kinds)),
        "confidence": after[0],
        "after": after[1],
        "limit": limit,
    }
    page = f"SELECT id {_UNREADABLE} AND (confidence, id) > (:confidence, :after) ORDER BY confidence, id LIMIT :limit"
    (total,) = connection.execute(f"SELECT count(*) {_UNREADABLE}", values).fetchone()
    return [caption_id for (caption_id,) in connection.execute(page, values)], total


def kept_picture(connection: Connection, caption_id: int) -> bytes | None:
    """The picture that a correction keeps, also of a caption that is hidden or gone."""
    row = connection.execute("SELECT jpeg FROM corrections WHERE caption_id = ?", [caption_id]).fetchone()
    return row[0] if row else None
