"""Connections to an archive, and the refusal of other files. Standard library only, so that searching starts fast.

Nobody keeps a connection. SQLite empties its log when the last one closes, so between transactions the file alone
is the whole archive, and can be copied or replaced.
"""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from indexer.errors import InputError

FORMAT = 1  # the newest migration's revision
APPLICATION_ID = int.from_bytes(b"cpdx")  # SQLite's header field that tells whose file it is
BUSY_SECONDS = 60  # a reader waits only while the log is folded into the file
_NO_ROOM = (sqlite3.SQLITE_IOERR_SHMSIZE, sqlite3.SQLITE_IOERR_SHMOPEN, sqlite3.SQLITE_CANTOPEN)
_WITHOUT_LOG = "ro&immutable=1"


@contextmanager
def reading(path: Path, *, lock_held: bool = False) -> Iterator[sqlite3.Connection]:
    """One state of the archive, whatever is written meanwhile. An older format is upgraded first."""
    if is_blank(path):
        raise InputError(f"there is no archive at {path}; make one with `capdex index`, or name another with --db")
    with explaining(path), closing(_connect_to_read(path)) as connection:
        connection.execute("PRAGMA query_only = true")
        if _format(connection, path) < FORMAT:
            from indexer.store.writer import Writer

            Writer(path, lock=not lock_held).close()
        connection.execute("BEGIN")
        yield connection


def is_blank(path: Path) -> bool:
    """Whether there is no file, or an empty one."""
    return not os.path.exists(path) or (path.is_file() and path.stat().st_size == 0)  # noqa: PTH110 (never raises)


def format_of(path: Path) -> int:
    """The archive's format version. Raises InputError for one that is newer, and for any other file."""
    with explaining(path), closing(connect(path)) as connection:
        return _format(connection, path)


def connect(path: Path) -> sqlite3.Connection:
    """A bare connection, which starts no transaction by itself."""
    file = Path(os.path.realpath(path))
    if os.access(file, os.W_OK) and os.access(file.parent, os.W_OK):
        mode = "rw"  # also for readers: the last one to close tidies up the log
    elif Path(f"{file}-wal").exists():
        mode = "ro"
    else:
        mode = _WITHOUT_LOG  # else SQLite would try to make a log here
    return _open(file, mode)


def _connect_to_read(path: Path) -> sqlite3.Connection:
    """Also on a full disk, where SQLite cannot make the index of its log. While the log is empty, it needs none."""
    connection = connect(path)
    try:
        connection.execute("PRAGMA schema_version")
    except sqlite3.Error as error:
        connection.close()
        file = Path(os.path.realpath(path))
        if error.sqlite_errorcode not in _NO_ROOM or not is_blank(Path(f"{file}-wal")):
            raise
        return _open(file, _WITHOUT_LOG)
    return connection


def _open(file: Path, mode: str) -> sqlite3.Connection:
    uri = f"{file.as_uri()}?mode={mode}"
    return sqlite3.connect(uri, uri=True, timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False)


@contextmanager
def explaining(path: Path) -> Iterator[None]:
    """Turn SQLite's complaints about the file into InputError, also when SQLAlchemy has wrapped them."""
    try:
        yield
    except Exception as raised:
        error = getattr(raised, "orig", raised)
        if type(error) not in (sqlite3.OperationalError, sqlite3.DatabaseError):
            raise
        match getattr(error, "sqlite_errorcode", 0) & 0xFF:
            case sqlite3.SQLITE_NOTADB:
                message = f"{path} is not a capdex archive"
            case sqlite3.SQLITE_CORRUPT:
                message = f"the archive {path} is damaged ({error}); restore it from a backup"
            case sqlite3.SQLITE_FULL:
                message = f"cannot write to the archive {path}: the disk is full. What was stored before is safe"
            case sqlite3.SQLITE_IOERR if not path.is_dir():
                message = f"cannot use the archive {path}: {error}. Is the disk full? What was stored before is safe"
            case _:
                message = f"cannot use the archive {path}: {'it is a folder' if path.is_dir() else error}"
        raise InputError(message) from error


def _format(connection: sqlite3.Connection, path: Path) -> int:
    if connection.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
        raise InputError(f"{path} is not a capdex archive")
    version = str(connection.execute("SELECT max(version_num) FROM alembic_version").fetchone()[0])
    if not version.isdecimal() or int(version) > FORMAT:
        raise InputError(f"{path} was made by a newer capdex (format {version}; this one knows {FORMAT}): upgrade")
    return int(version)
