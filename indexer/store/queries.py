"""What readers ask of an archive. Plain `sqlite3`: loading SQLAlchemy would take longer than a whole search."""

import json
import os
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from functools import lru_cache
from sqlite3 import Connection
from typing import Any, NamedTuple

from indexer.model import Box, FileState, Kind, Source, TimeRange
from indexer.records.filters import Filters
from indexer.records.stored import StoredCaption, Video
from indexer.store.rows import METHOD, shown_state
from indexer.times.timecode import Timebase

_CAPTION = 'id, video_id, start, "end", text, kind, "left", top, "right", bottom, confidence, source, moment'
_IN_ORDER = 'ORDER BY start, "end", top, "left", id'
_VIDEO = """id, path, state, reason, sidecar_problem, duration, width, height, size, sampling, captions, unreadable,
    unread, former_path, method, fields, aired, timebase"""
_KINDS = {kind.value: kind for kind in Kind}
_SOURCES = {source.value: source for source in Source}
_MAX_ID = 2**63 - 1


class Listing(NamedTuple):
    id: int
    stored_path: bytes
    key: bytes  # changes with the video's captions
    captions: int
    duration: float  # 0 if nothing of it could be read
    unread: str  # this and the next two are left as stored text, since few searches need them
    fields: str
    aired: str | None

    @property
    def path(self) -> str:
        return os.fsdecode(self.stored_path)


class SearchedCaption(NamedTuple):
    id: int
    start: float
    end: float
    moment: float
    confidence: float
    text: str
    kind: Kind  # a plain string, which compares equal to the enum
    source: Source  # likewise


class _Facts(NamedTuple):
    """What a video passes on to its captions."""

    fields: dict[str, str]
    aired: datetime | None
    timebase: Timebase | None


def revision(connection: Connection) -> str:
    return connection.execute("SELECT revision FROM archive").fetchone()[0]


def listings(connection: Connection) -> list[Listing]:
    """Every video, in order of path."""
    rows = connection.execute(
        """SELECT id, path, CAST(id || ':' || token AS BLOB), captions,
            CASE WHEN state = 'failed' AND NOT captions THEN 0 ELSE duration END, unread, fields, aired
        FROM videos ORDER BY path"""
    )
    return list(map(Listing._make, rows))


def paths(connection: Connection, *, containing: str = "") -> dict[int, str]:
    """The videos' paths by id, in order of path."""
    query = "SELECT id, path FROM videos WHERE instr(path, ?1) OR ?1 = x'' ORDER BY path"
    return {video_id: os.fsdecode(path) for video_id, path in connection.execute(query, [os.fsencode(containing)])}


def ids(connection: Connection) -> list[int]:
    """The videos' ids, in order of path."""
    return [video_id for (video_id,) in connection.execute("SELECT id FROM videos ORDER BY path")]


def states(connection: Connection) -> dict[int, FileState]:
    """Each video's state as it is now, by id. This looks for every file on disk."""
    rows = connection.execute("SELECT id, path, former_path, state, sidecar_problem FROM videos")
    return {
        video_id: _shown(state, None, problem)[0] if not former and os.path.exists(path) else FileState.MISSING  # noqa: PTH110
        for video_id, path, former, state, problem in rows
    }


def totals(connection: Connection) -> tuple[int, float]:
    """The number of captions, and the seconds of video."""
    return connection.execute("SELECT coalesce(sum(captions), 0), total(duration) FROM videos").fetchone()


def field_values(connection: Connection) -> dict[int, str]:
    """By id, the values of each video's fields, a line for each."""
    query = "SELECT videos.id, group_concat(value, char(10)) FROM videos, json_each(videos.fields) GROUP BY 1"
    return dict(connection.execute(query))


def id_at_path(connection: Connection, path: str) -> int | None:
    row = connection.execute("SELECT id FROM videos WHERE path = ?", [os.fsencode(path)]).fetchone()
    return row[0] if row else None


def path_of(connection: Connection, video_id: int) -> str | None:
    path = _by_id(connection, "SELECT path FROM videos WHERE id = ?", video_id)
    return None if path is None else os.fsdecode(path)


def field_names(connection: Connection) -> list[str]:
    """The names of the catalogue fields that any video has."""
    query = "SELECT DISTINCT key FROM videos, json_each(videos.fields) ORDER BY key"
    return [name for (name,) in connection.execute(query)]


def picture(connection: Connection, caption_id: int) -> bytes | None:
    return _by_id(connection, "SELECT jpeg FROM pictures WHERE caption_id = ?", caption_id)


def videos(connection: Connection, ids: Sequence[int], *, check_disk: bool = False) -> list[Video]:
    """These videos in order of path, in the state that indexing left them in.

    With `check_disk`, a video whose file is not there now has the state `missing`.
    """
    query = f"SELECT {_VIDEO} FROM videos WHERE id IN (SELECT value FROM json_each(?)) ORDER BY path"
    return [_video(row, check_disk) for row in connection.execute(query, [json.dumps(ids)])]


def searched_captions(connection: Connection, video_id: int) -> Iterator[SearchedCaption]:
    query = f"""SELECT id, start, "end", coalesce(moment, start), confidence, text, kind, source FROM captions
        WHERE video_id = ? AND text != '' {_IN_ORDER}"""
    return map(SearchedCaption._make, connection.execute(query, [video_id]))


def captions_by_id(connection: Connection, ids: Sequence[int]) -> dict[int, StoredCaption]:
    query = f"SELECT {_CAPTION} FROM captions WHERE id IN (SELECT value FROM json_each(?))"
    rows = connection.execute(query, [json.dumps(ids)]).fetchall()
    owners = _paths_and_facts(connection, list({row[1] for row in rows}))
    return {row[0]: _caption(*owners[row[1]], row) for row in rows}


def captions_of(
    connection: Connection, video_id: int, path: str, span: TimeRange, filters: Filters, *, unreadable: bool = False
) -> Iterator[StoredCaption]:
    """One video's captions that show within `span`, in time order: those with text, or else those without.

    Of the filters, only the kinds, the sources and the confidence are used.
    """
    query = f"""SELECT {_CAPTION} FROM captions
        WHERE video_id = :video AND (text = '') = :unreadable AND confidence >= :confidence
        AND ("end" > :start OR start >= :start) AND start <= :end {_IN_ORDER}"""
    values = {"video": video_id, "unreadable": unreadable, "confidence": filters.min_confidence, **span._asdict()}
    owners = _paths_and_facts(connection, [video_id])
    for row in connection.execute(query, values):
        if (not filters.kinds or row[5] in filters.kinds) and (not filters.sources or row[11] in filters.sources):
            yield _caption(path, owners[video_id][1], row)


def ids_with_unreadable(connection: Connection) -> set[int]:
    """The ids of the videos that have captions without text."""
    return {video_id for (video_id,) in connection.execute("SELECT id FROM videos WHERE unreadable")}


def is_id(number: int) -> bool:
    return 0 <= number <= _MAX_ID


def _by_id(connection: Connection, query: str, row_id: int) -> Any:
    row = connection.execute(query, [row_id]).fetchone() if is_id(row_id) else None
    return row[0] if row else None


def _paths_and_facts(connection: Connection, ids: Sequence[int]) -> dict[int, tuple[str, _Facts]]:
    query = """SELECT id, path, fields, aired, timebase FROM videos
        WHERE id IN (SELECT value FROM json_each(?))"""
    rows = connection.execute(query, [json.dumps(ids)])
    return {video_id: (os.fsdecode(path), _facts(*facts)) for video_id, path, *facts in rows}


def _facts(fields: str, aired: str | None, timebase: str | None) -> _Facts:
    moment = datetime.fromisoformat(aired) if aired else None
    return _Facts(json.loads(fields), moment, Timebase.parse(timebase))


def _caption(path: str, facts: _Facts, row: Sequence[Any]) -> StoredCaption:
    caption_id, video_id, start, end, text, kind, *edges, confidence, source, moment = row
    box = None if edges[0] is None else Box(*edges)
    moment = start if moment is None else moment
    aired = facts.aired and facts.aired + timedelta(milliseconds=round(start * 1000))
    return StoredCaption(
        *(caption_id, video_id, path, start, end, text, _KINDS[kind], box, confidence, _SOURCES[source], moment),
        *(facts.fields, aired, facts.timebase),
    )


@lru_cache(maxsize=256)  # most videos have the same state and no reason
def _shown(state: str, reason: bytes | None, problem: bytes | None) -> tuple[FileState, str | None]:
    return shown_state(FileState(state), os.fsdecode(reason or b""), os.fsdecode(problem or b""))


def _video(row: Sequence[Any], check_disk: bool) -> Video:
    video_id, path, state, reason, problem, duration, width, height, size, sampling, *rest = row
    captions, unreadable, unread, former_path, method, *facts = rest
    if former_path:
        state, reason, problem = FileState.MISSING, b"an earlier reading: another file took its place", None
    shown, why = _shown(state, reason, problem)
    if check_disk and not former_path and not os.path.exists(path):  # noqa: PTH110
        shown, why = FileState.MISSING, "the file is not there now"
    fields, aired, timebase = _facts(*facts)
    return Video(
        id=video_id,
        path=os.fsdecode(path),
        state=shown,
        reason=why,
        duration=duration,
        width=width,
        height=height,
        size=size,
        sampling=sampling,
        captions=captions,
        unreadable=unreadable,
        unread=() if unread == "[]" else tuple(TimeRange(*span) for span in json.loads(unread)),
        outdated=method < METHOD and bool(captions or state != FileState.FAILED),
        fields=fields,
        aired=aired,
        timebase=timebase,
    )
