"""Makes, undoes and lists corrections, and carries them over to a new reading. Plain `sqlite3`, to start quickly."""

import time
import unicodedata
from collections.abc import Collection, Iterable
from sqlite3 import Connection
from typing import Any, NamedTuple

from indexer.errors import InputError, NotFoundError
from indexer.model import FileState, Kind, Source
from indexer.records.stored import Correction
from indexer.store import queries
from indexer.store.connection import new_token
from indexer.store.rematching import AsRead, fit

MAX_CHARACTERS = 10_000
_READING = ", ".join(f'"{column}"' for column in AsRead._fields)


class Edit(NamedTuple):
    new_text: str | None
    new_kind: str | None
    hidden: bool
    made_at: float


class Kept(NamedTuple):
    """A row of `corrections`."""

    caption_id: int
    video_id: int
    matched: bool
    digest: str
    jpeg: bytes | None
    change: Edit
    reading: AsRead


_COLUMNS = f"caption_id, video_id, matched, digest, jpeg, {', '.join(Edit._fields)}, {_READING}"


def correct(connection: Connection, caption_id: int, text: str | None, kind: Kind | None, *, hide: bool) -> Correction:
    """Correct a caption, on top of any earlier correction. New text or a new kind also unhides it."""
    if text is None and kind is None and not hide:
        raise InputError("say what to correct: the text, the kind, or that it is to be hidden")
    if kind is not None and kind not in set(Kind):
        raise InputError(f"unknown kind {kind!r}; choose from {', '.join(Kind)}")
    text = None if text is None else _tidied(text)
    earlier = _one(connection, caption_id)
    if earlier and earlier.matched:
        _take_back(connection, earlier)
        text, kind = text or earlier.change.new_text, kind or _kind(earlier.change.new_kind)
    if queries.is_id(caption_id) and _apply(connection, caption_id, Edit(text, kind, hide, time.time())):
        made = _one(connection, caption_id)
        assert made
        _recount(connection, made.video_id)
        return _correction(connection, made)
    raise NotFoundError(f"the archive has no caption with the id {caption_id}; ids change when a video is read again")


def undo(connection: Connection, caption_id: int) -> Correction:
    if not (kept := _one(connection, caption_id)):
        raise NotFoundError(f"the archive has no correction of a caption with the id {caption_id}")
    _take_back(connection, kept)
    _recount(connection, kept.video_id)
    return _correction(connection, kept)


def listed(connection: Connection, video_id: int | None) -> list[Correction]:
    found = [_correction(connection, kept) for kept in _where(connection, "?1 IS NULL OR video_id = ?1", video_id)]
    return sorted(found, key=lambda correction: (correction.video, correction.start, correction.id))


def of_video(connection: Connection, video_id: int) -> list[Kept]:
    return _where(connection, "video_id = ?", video_id)


def match_again(connection: Connection, video_id: int, sources: Collection[Source]) -> None:
    """Apply a video's corrections again after its captions from these sources were replaced, and update its counts."""
    waiting = [kept for kept in of_video(connection, video_id) if kept.reading.source in sources]
    connection.executemany("DELETE FROM corrections WHERE caption_id = ?", [[kept.caption_id] for kept in waiting])
    _match(connection, video_id, waiting)


def take_over(connection: Connection, video_id: int, others: Iterable[Kept], *, keep_unmatched: bool) -> None:
    """Add the corrections of another reading of the video. If two are for one caption, the later one wins."""
    own = of_video(connection, video_id)
    known = {kept.change for kept in own}
    if new := [kept._replace(caption_id=_unused_id(connection)) for kept in others if kept.change not in known]:
        for kept in own:
            _take_back(connection, kept)
        _match(connection, video_id, own + new)
        if not keep_unmatched:
            query = "DELETE FROM corrections WHERE caption_id = ? AND NOT matched"
            connection.executemany(query, [[kept.caption_id] for kept in new])


def _match(connection: Connection, video_id: int, waiting: list[Kept]) -> None:
    """Apply each correction to the caption that fits it best, the latest correction first.

    A correction that finds no caption is kept for a later reading.
    """
    (digest,) = connection.execute("SELECT digest FROM videos WHERE id = ?", [video_id]).fetchone()
    query = f'SELECT id, {_READING} FROM captions WHERE video_id = ? AND start <= ? AND "end" >= ?'
    pairs = []
    for kept in waiting:
        same_file = bool(digest) and kept.digest == digest
        for caption_id, *row in connection.execute(query, [video_id, kept.reading.end, kept.reading.start]):
            if score := fit(kept.reading, kept.change.new_text, AsRead(*row), same_file=same_file):
                pairs.append((kept.change.made_at, score, kept.caption_id, caption_id))
    left, taken = {kept.caption_id: kept for kept in waiting}, set()
    for _, _, old_id, caption_id in sorted(pairs, reverse=True):
        if old_id in left and caption_id not in taken:
            _apply(connection, caption_id, left.pop(old_id).change)
            taken.add(caption_id)
    for kept in left.values():
        free_id = _unused_id(connection) if kept.caption_id in taken else kept.caption_id
        values = (free_id, video_id, False, kept.digest, kept.jpeg, *kept.change, *kept.reading)
        connection.execute(f"INSERT INTO corrections ({_COLUMNS}) VALUES ({_marks(values)})", values)
    _recount(connection, video_id)


def _apply(connection: Connection, caption_id: int, change: Edit) -> bool:
    """Save the caption as it was read in `corrections`, then change it. False if there is no such caption."""
    kept = connection.execute(
        f"""INSERT INTO corrections ({_COLUMNS})
        SELECT id, video_id, true, (SELECT digest FROM videos WHERE videos.id = video_id), jpeg, ?, ?, ?, ?, {_READING}
        FROM captions LEFT JOIN pictures ON caption_id = id WHERE id = ?""",
        [*change, caption_id],
    )
    if change.hidden:
        connection.execute("DELETE FROM captions WHERE id = ?", [caption_id])
    else:
        connection.execute(
            """UPDATE captions SET text = coalesce(?1, text), kind = coalesce(?2, kind),
            confidence = CASE WHEN ?1 IS NULL THEN confidence ELSE 1 END WHERE id = ?3""",
            [change.new_text, change.new_kind, caption_id],
        )
    return kept.rowcount > 0


def _take_back(connection: Connection, kept: Kept) -> None:
    connection.execute("DELETE FROM corrections WHERE caption_id = ?", [kept.caption_id])
    if kept.matched:
        values = (kept.caption_id, kept.video_id, *kept.reading)
        connection.execute("DELETE FROM captions WHERE id = ?", [kept.caption_id])
        connection.execute(f"INSERT INTO captions (id, video_id, {_READING}) VALUES ({_marks(values)})", values)
        if kept.jpeg:
            connection.execute("INSERT INTO pictures (caption_id, jpeg) VALUES (?, ?)", [kept.caption_id, kept.jpeg])


def _recount(connection: Connection, video_id: int) -> None:
    """Update a video's counts and state.

    Format 1 counted unreadable captions without storing them. If a video has no such rows, its count is kept.
    """
    query = "SELECT count(nullif(text, '')), count(*) FROM captions WHERE video_id = ?"
    readable, rows = connection.execute(query, [video_id]).fetchone()
    query = "SELECT 1 FROM corrections WHERE video_id = ? AND matched AND text = ''"
    has_rows = rows > readable or connection.execute(query, [video_id]).fetchone()
    connection.execute(
        """UPDATE videos SET token = ?1, captions = ?2, unreadable = coalesce(?3, unreadable),
        state = CASE WHEN state NOT IN (?4, ?5) THEN state WHEN ?2 THEN ?4 ELSE ?5 END WHERE id = ?6""",
        [new_token(), readable, rows - readable if has_rows else None, FileState.INDEXED, FileState.NO_TEXT, video_id],
    )


def _unused_id(connection: Connection) -> int:
    """Reserve an id that no caption will ever have, so that an unmatched correction can still be undone by id."""
    if not connection.execute("UPDATE sqlite_sequence SET seq = seq + 1 WHERE name = 'captions'").rowcount:
        connection.execute("INSERT INTO sqlite_sequence VALUES ('captions', 1)")
    return connection.execute("SELECT seq FROM sqlite_sequence WHERE name = 'captions'").fetchone()[0]


def _tidied(text: str) -> str:
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"a caption has at most {MAX_CHARACTERS:,} characters, not {len(text):,}")
    lines = (" ".join(line.split()) for line in unicodedata.normalize("NFC", text).splitlines())
    if not (tidy := "\n".join(filter(None, lines))):
        raise InputError("the text is empty; to take a caption out, hide it")
    if odd := [letter for letter in tidy if letter != "\n" and unicodedata.category(letter) in ("Cc", "Cs")]:
        raise InputError(f"the text has the character U+{ord(odd[0]):04X}, which is no writing")
    return tidy


def _one(connection: Connection, caption_id: int) -> Kept | None:
    found = _where(connection, "caption_id = ?", caption_id) if queries.is_id(caption_id) else []
    return found[0] if found else None


def _where(connection: Connection, condition: str, value: int | None) -> list[Kept]:
    rows = connection.execute(f"SELECT {_COLUMNS} FROM corrections WHERE {condition}", [value])
    return [Kept._make((*row[:5], Edit(*row[5:9]), AsRead(*row[9:]))) for row in rows]


def _correction(connection: Connection, kept: Kept) -> Correction:
    return Correction(
        id=kept.caption_id,
        video_id=kept.video_id,
        video=queries.path_of(connection, kept.video_id) or "",
        start=kept.reading.start,
        end=kept.reading.end,
        read_text=kept.reading.text,
        read_kind=Kind(kept.reading.kind),
        text=kept.change.new_text,
        kind=_kind(kept.change.new_kind),
        hidden=bool(kept.change.hidden),
        matched=bool(kept.matched),
        made_at=kept.change.made_at,
    )


def _kind(value: str | None) -> Kind | None:
    return Kind(value) if value else None


def _marks(values: Collection[Any]) -> str:
    return ", ".join("?" * len(values))
