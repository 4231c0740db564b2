"""Opens archives, and refuses files that are not archives of a known format."""

import os
import sqlite3
from pathlib import Path

from sqlalchemy import Connection, Engine, NullPool, create_engine, event
from sqlalchemy.engine import ExceptionContext

from indexer.errors import InputError
from indexer.store.schema import APPLICATION_ID, FORMAT

BUSY_SECONDS = 60  # readers wait only while a writer folds its log into the file


def open_for_reading(path: Path) -> Engine:
    """An engine whose every `connect()` block sees one state of the archive, whatever is written meanwhile.

    It holds nothing open in between, so it is safe in threads, needs no closing and follows a replaced file.
    """
    if not path.exists():
        raise InputError(f"there is no archive at {path}; make one with `capdex index`, or name another with --db")
    engine = make_engine(path, write=False)
    if format_of(engine, path) < FORMAT:
        from indexer.store.writer import Writer

        Writer(path).close()
    return engine


def format_of(engine: Engine, path: Path) -> int:
    """The archive's format version. Raises InputError for one that is newer, and for any other file."""
    with engine.connect() as connection:
        if connection.exec_driver_sql("PRAGMA application_id").scalar() != APPLICATION_ID:
            raise InputError(f"{path} is not a capdex archive")
        version = str(connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar())
    if not version.isdecimal() or int(version) > FORMAT:
        raise InputError(f"{path} was made by a newer capdex (format {version}; this one knows {FORMAT}): upgrade")
    return int(version)


def make_engine(path: Path, *, write: bool, foreign_keys: bool = True) -> Engine:
    """Each transaction has its own connection. SQLite empties its log when the last one closes, so between
    writes the file alone is the whole archive, and can be copied or replaced."""
    file = Path(os.path.realpath(path))

    def connect() -> sqlite3.Connection:
        connection = sqlite3.connect(_uri(file), uri=True, timeout=BUSY_SECONDS, check_same_thread=False)
        connection.isolation_level = None  # `begin` below starts transactions, also for reads and schema changes
        connection.execute(f"PRAGMA foreign_keys = {foreign_keys}" if write else "PRAGMA query_only = true")
        return connection

    def begin(connection: Connection) -> None:
        connection.exec_driver_sql("BEGIN IMMEDIATE" if write else "BEGIN")

    def explain(context: ExceptionContext) -> None:
        if type(error := context.original_exception) in (sqlite3.OperationalError, sqlite3.DatabaseError):
            raise InputError(_explained(path, error)) from error

    engine = create_engine("sqlite://", creator=connect, poolclass=NullPool)
    event.listen(engine, "begin", begin)
    event.listen(engine, "handle_error", explain)
    return engine


def _uri(file: Path) -> str:
    if os.access(file, os.W_OK) and os.access(file.parent, os.W_OK):
        return f"{file.as_uri()}?mode=rw"  # also for readers: the last one to close tidies up the log
    # Without a log there is no writer, and SQLite must not try to make a log where it cannot or could not remove it.
    return f"{file.as_uri()}?mode=ro" + ("" if Path(f"{file}-wal").exists() else "&immutable=1")


def _explained(path: Path, error: BaseException) -> str:
    match getattr(error, "sqlite_errorcode", 0) & 0xFF:
        case sqlite3.SQLITE_NOTADB:
            return f"{path} is not a capdex archive"
        case sqlite3.SQLITE_CORRUPT:
            return f"the archive {path} is damaged ({error}); restore it from a backup"
        case sqlite3.SQLITE_FULL | sqlite3.SQLITE_IOERR:
            return f"cannot use the archive {path}: {error}. Is the disk full? What was stored before is safe"
    return f"cannot use the archive {path}: {'it is a folder' if path.is_dir() else error}"
