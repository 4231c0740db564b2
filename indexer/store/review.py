"""The captions that a person should look at: those read with the least confidence, and those not read at all."""

import json
from collections.abc import Collection
from sqlite3 import Connection
from typing import NamedTuple

from indexer.model import Kind
from indexer.records.stored import StoredCaption
from indexer.store import queries

_WAITING = """FROM captions WHERE (text = '') = :unreadable AND (:unreadable OR confidence < 1)
    AND (:kinds = '[]' OR kind IN (SELECT value FROM json_each(:kinds)))
    AND (:videos IS NULL OR +video_id IN (SELECT value FROM json_each(:videos)))"""
# The caption that a page ended with may have been corrected since, so its place is that of its reading.
_AS_READ = """SELECT coalesce(
    (SELECT confidence FROM corrections WHERE caption_id = ?1), (SELECT confidence FROM captions WHERE id = ?1), -1)"""


class Waiting(NamedTuple):
    captions: list[StoredCaption]
    total: int  # on all pages
    more: bool  # there is a page after this one


def waiting(
    connection: Connection,
    video_ids: Collection[int] | None,
    kinds: Collection[Kind],
    *,
    unreadable: bool,
    after: int | None,
    limit: int,
) -> Waiting:
    """The least sure first. Corrected text leaves the list, so a page starts `after` a caption and not at an offset."""
    values = {
        "videos": None if video_ids is None else json.dumps(list(video_ids)),
        "kinds": json.dumps(list(kinds)),
        "unreadable": unreadable,
        "confidence": connection.execute(_AS_READ, [after]).fetchone()[0],
        "after": after or 0,
        "limit": limit + 1,
    }
    page = f"SELECT id {_WAITING} AND (confidence, id) > (:confidence, :after) ORDER BY confidence, id LIMIT :limit"
    ids = [caption_id for (caption_id,) in connection.execute(page, values)]
    (total,) = connection.execute(f"SELECT count(*) {_WAITING}", values).fetchone()
    captions = queries.captions_by_id(connection, ids[:limit])
    return Waiting([captions[caption_id] for caption_id in ids[:limit]], total, len(ids) > limit)


def kept_picture(connection: Connection, caption_id: int) -> bytes | None:
    """The picture that a correction keeps, also of a caption that is hidden or gone."""
    row = connection.execute("SELECT jpeg FROM corrections WHERE caption_id = ?", [caption_id]).fetchone()
    return row[0] if row else None
