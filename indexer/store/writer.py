"""Changes an archive. Every method is one transaction: it happens whole or not at all."""

import json
import os
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import fields
from itertools import islice
from pathlib import Path
from typing import Any, Self, cast

from sqlalchemy import Connection, StaticPool, create_engine, delete, insert, select, update

from indexer.errors import InputError
from indexer.model import Box, Caption, FileState, Source
from indexer.store import additions, corrections
from indexer.store.additions import Additions, additions_of
from indexer.store.connection import APPLICATION_ID, FORMAT, connect, explaining, format_of, is_blank, new_token
from indexer.store.database import Database
from indexer.store.fields import read_names
from indexer.store.lock import locked
from indexer.store.rows import FolderRow, VideoRow
from indexer.store.schema import archive, captions, checkpoints, folders, metadata, pictures, videos

_FIELDS = [field.name for field in fields(VideoRow)]
_ROWS_AT_A_TIME = 2000


class Writer:
    """The one writer of an archive, which is made or upgraded if need be. Use it in a `with` block."""

    def __init__(self, path: Path, *, lock: bool = True) -> None:
        """`lock` is false when the caller holds the archive's lock already."""
        self._database = Database(path)
        with ExitStack() as stack:
            if lock:
                stack.enter_context(locked(path))
            if is_blank(path):
                _create(path)
            elif format_of(path) < FORMAT:
                from indexer.store.migrate import upgrade

                upgrade(path)
            with explaining(path), closing(connect(path)) as connection:
                # With a write-ahead log, readers and the writer do not wait for each other. A restored backup lacks
                # this mode.
                connection.execute("PRAGMA journal_mode = WAL")
            self._held = stack.pop_all()

    def close(self) -> None:
        self._held.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def store(self, video: VideoRow, found: Iterable[Caption], added: Additions | None = None) -> int:
        """Replace a file's record and captions, and return its id. The id, the fields and the corrections stay."""
        with self._change() as connection:
            video_id = _put_video(connection, video)
            if video.state != FileState.FAILED and not video.retry:  # otherwise the next try resumes from them
                connection.execute(delete(checkpoints).where(checkpoints.c.path == video.path))
            _replace_captions(connection, video_id, found, sources=list(Source))
            additions.add(_plain(connection), video.path, added)
            return video_id

    def store_sidecars(self, video: VideoRow, found: Iterable[Caption]) -> FileState:
        """Replace a file's record and the captions from its sidecars, and keep the others. Returns its state."""
        with self._change() as connection:
            _replace_captions(connection, _put_video(connection, video), found, sources=[Source.SIDECAR])
            return FileState(connection.execute(select(videos.c.state).where(videos.c.path == video.path)).scalar_one())

    def update(self, records: dict[str, VideoRow]) -> None:
        """Replace the record at each path, and keep its captions.

        If a record moves onto another file's path, that file is forgotten, and its fields and corrections pass to the
        moved one.
        """
        with self._change() as connection:
            for old in records:  # out of the way first, since two files may have swapped names
                connection.execute(update(videos).where(videos.c.path == old).values(path=f"\0{old}"))
            renamed = {}
            for old, video in records.items():
                left = additions_of(_plain(connection), video.path)
                connection.execute(delete(videos).where(videos.c.path == video.path))
                moving = update(videos).where(videos.c.path == f"\0{old}").returning(videos.c.id)
                if (
                    (video_id := connection.scalar(moving, _values(video)))
                    and old != video.path
                    and not video.former_path
                ):
                    renamed[video_id] = video.path
                additions.add(_plain(connection), video.path, left)
            read_names(_plain(connection), renamed)

    def add(self, path: str, added: Additions) -> None:
        """Give a file the fields and corrections of another record of it."""
        with self._change() as connection:
            additions.add(_plain(connection), path, added)

    def set_timebases(self, timebases: dict[str, str]) -> None:
        with self._change() as connection:
            for path, timebase in timebases.items():
                connection.execute(update(videos).where(videos.c.path == path).values(timebase=timebase))

    def remember(self, records: dict[str, FolderRow]) -> None:
        with self._database.transaction(write=True) as connection:
            for path, folder in records.items():
                values = {
                    "path": path,
                    "settings": json.dumps(folder.settings),
                    "excludes": json.dumps(folder.excludes),
                }
                connection.execute(insert(folders).prefix_with("OR REPLACE"), values)

    def remove(self, paths: Iterable[str]) -> None:
        """Forget the files, or remembered folders, at exactly these paths."""
        with self._change() as connection:
            for path in paths:
                connection.execute(delete(folders).where(folders.c.path == path))
                connection.execute(delete(videos).where(videos.c.path == path))
                connection.execute(delete(checkpoints).where(checkpoints.c.path == path))

    def checkpoint(self, path: str, key: str, result: bytes) -> None:
        with self._database.transaction(write=True) as connection:
            connection.execute(insert(checkpoints), {"path": path, "key": key, "result": result})

    @contextmanager
    def _change(self) -> Iterator[Connection]:
        with self._database.transaction(write=True) as connection:
            yield connection
            connection.execute(update(archive), {"revision": new_token()})


def _values(video: VideoRow) -> dict[str, Any]:
    return {name: getattr(video, name) for name in _FIELDS}


def _plain(connection: Connection) -> sqlite3.Connection:
    return cast(sqlite3.Connection, connection.connection.driver_connection)


def _create(path: Path) -> None:
    """Make a new archive. It is built under another name and then moved, so a crash cannot leave half an archive."""
    file = Path(os.path.realpath(path))
    draft = Path(f"{file}-draft")
    engine = create_engine("sqlite://", poolclass=StaticPool)
    try:
        with engine.begin() as connection:
            connection.exec_driver_sql("PRAGMA page_size = 2048")  # small pictures leave a fifth of larger pages empty
            connection.exec_driver_sql("PRAGMA auto_vacuum = FULL")  # frees the space of deleted checkpoints
            connection.exec_driver_sql(f"PRAGMA application_id = {APPLICATION_ID}")
            connection.exec_driver_sql("CREATE TABLE alembic_version (version_num VARCHAR(32) NOT NULL PRIMARY KEY)")
            connection.exec_driver_sql("INSERT INTO alembic_version VALUES (?)", (str(FORMAT),))
            metadata.create_all(connection, checkfirst=False)
            connection.execute(insert(archive), {"revision": new_token()})
        # Left by an earlier file of this name.
        for orphan in ("-wal", "-shm", "-draft", "-draft-journal", "-draft-wal"):
            Path(f"{file}{orphan}").unlink(missing_ok=True)
        with explaining(path), closing(sqlite3.connect(draft)) as target, engine.connect() as connection:
            _plain(connection).backup(target)
            target.execute("PRAGMA journal_mode = WAL")
        draft.replace(file)
    except OSError as error:
        raise InputError(f"cannot write to the archive {path}: {error.strerror}") from error
    finally:
        engine.dispose()
        draft.unlink(missing_ok=True)


def _put_video(connection: Connection, video: VideoRow) -> int:
    values = _values(video) | {"token": new_token(), "captions": 0}
    video_id = connection.scalar(select(videos.c.id).where(videos.c.path == video.path))
    if video_id is None:
        new_id = connection.execute(insert(videos), values).lastrowid
        read_names(_plain(connection), {new_id: video.path})
        return new_id
    connection.execute(update(videos).where(videos.c.id == video_id), values)
    return video_id


def _replace_captions(connection: Connection, video_id: int, new: Iterable[Caption], sources: Sequence[Source]) -> None:
    of_video = captions.c.video_id == video_id
    connection.execute(delete(captions).where(of_video, captions.c.source.in_(sources)))
    _add_captions(connection, video_id, new)
    corrections.match_again(_plain(connection), video_id, sources)


def _add_captions(connection: Connection, video_id: int, new: Iterable[Caption]) -> None:
    last_id = connection.exec_driver_sql("SELECT seq FROM sqlite_sequence WHERE name = 'captions'").scalar() or 0
    numbered = enumerate(new, last_id + 1)
    while batch := list(islice(numbered, _ROWS_AT_A_TIME)):
        connection.execute(insert(captions), [_row(number, video_id, caption) for number, caption in batch])
        if jpegs := [{"caption_id": number, "jpeg": caption.picture} for number, caption in batch if caption.picture]:
            connection.execute(insert(pictures), jpegs)


def _row(caption_id: int, video_id: int, caption: Caption) -> dict[str, Any]:
    return {
        "id": caption_id,
        "video_id": video_id,
        "start": caption.start,
        "end": caption.end,
        "moment": caption.moment,
        "text": caption.text,
        "kind": str(caption.kind),
        "source": str(caption.source),
        "confidence": float(caption.confidence),
        **dict(zip(Box._fields, _edges(caption), strict=True)),
    }


def _edges(caption: Caption) -> Iterable[int | None]:
    return map(int, caption.box) if caption.box else [None] * 4  # SQLite would store a NumPy integer as bytes
