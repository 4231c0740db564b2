"""Opens connections to an archive, and refuses files that are not one.

No connection is kept between transactions. SQLite empties its log when the last one closes, so the file alone is then
the whole archive, and can be copied or replaced.
"""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path, PurePath
from urllib.parse import quote

from indexer.errors import InputError

FORMAT = 2  # the newest migration's revision
APPLICATION_ID = int.from_bytes(b"cpdx")  # SQLite's header field that tells whose file it is
BUSY_SECONDS = 60  # a reader waits only while the log is folded into the file
_ERRORS_FROM_DAMAGE = (sqlite3.DatabaseError, ValueError, TypeError, LookupError, ArithmeticError, AttributeError)

# Views that make an archive of format 1 look upgraded, for a reader that cannot write to it.
_FORMAT_1_AS_CURRENT = """
    CREATE TEMP VIEW videos AS SELECT *, NULL AS settings, NULL AS retry, NULL AS former_path,
        1 AS method, NULL AS timebase, NULL AS from_name, NULL AS from_catalogue, '{}' AS fields, NULL AS aired
        FROM main.videos;
    CREATE TEMP TABLE corrections (caption_id, video_id, new_text, new_kind, hidden, made_at, matched, digest,
        start, "end", confidence, text, kind, source, "left", top, "right", bottom, moment, jpeg);
    CREATE TEMP TABLE name_patterns (id, pattern);
    CREATE TEMP TABLE folders (path, settings, excludes);
    CREATE TEMP VIEW captions AS SELECT *, NULL AS moment FROM main.captions;
"""


def show_as_current(connection: sqlite3.Connection) -> None:
    """Let this connection query an archive of format 1 as if it had been upgraded. The file does not change."""
    connection.executescript(_FORMAT_1_AS_CURRENT)


def new_token() -> str:
    return os.urandom(12).hex()


def is_blank(path: Path) -> bool:
    """Whether there is no file, or an empty one."""
    return not os.path.exists(path) or (path.is_file() and path.stat().st_size == 0)  # noqa: PTH110 (never raises)


def format_of(path: Path) -> int:
    """The archive's format version. Raises InputError for one that is newer, and for any other file."""
    with explaining(path), connected_to_read(path) as connection:
        return format_in(connection, path)


def connect(path: Path) -> sqlite3.Connection:
    """A bare connection that can write, and starts no transaction by itself."""
    connection = _open(Path(os.path.realpath(path)), "rw")
    # The log is folded in only on closing, which `_pinned` relies on.
    connection.execute("PRAGMA wal_autocheckpoint = 0")
    return connection


def uri_of(file: PurePath) -> str:
    """A file's URI. SQLite refuses a host in it, so the server of a Windows share stays in the path."""
    name = quote(os.fsencode(file.as_posix()), safe="/:")
    return f"file://{name}" if name.startswith("/") else f"file:///{name}"


def may_write(file: Path) -> bool:
    return os.access(file, os.W_OK) and os.access(file.parent, os.W_OK)


@contextmanager
def connected_to_read(path: Path) -> Iterator[sqlite3.Connection]:
    file = Path(os.path.realpath(path))
    log = Path(f"{file}-wal")
    with ExitStack() as stack:
        # Opened for writing if it can be, because the last connection to close tidies up the log.
        connection = _opened_to_write(file) if may_write(file) else None
        if connection is None:
            stack.enter_context(_pinned(file))
            connection = None if is_blank(log) else _open(file, "ro")
        yield stack.enter_context(closing(connection or _open(file, "ro&immutable=1")))


def _opened_to_write(file: Path) -> sqlite3.Connection | None:
    """A connection that can write. None on a full disk, where SQLite cannot make the index of its log."""
    connection = _open(file, "rw")
    try:
        connection.execute("PRAGMA schema_version")
    except sqlite3.Error as error:
        connection.close()
        if error.sqlite_errorcode in (
            sqlite3.SQLITE_IOERR_SHMSIZE,
            sqlite3.SQLITE_IOERR_SHMOPEN,
            sqlite3.SQLITE_CANTOPEN,
        ):
            return None
        raise
    return connection


@contextmanager
def _pinned(file: Path) -> Iterator[None]:
    """Keep writers from changing the file while a user without write permission reads it.

    Such a reader cannot register in SQLite's log. Writers only append to the log, and fold it into the file when they
    close, unless someone holds a shared lock. This takes that lock: in the exclusive locking mode, the first read takes
    it and keeps it, even though the read itself fails.
    """
    with closing(_open(file, "ro")) as pin:
        pin.execute("PRAGMA locking_mode = EXCLUSIVE")
        with suppress(sqlite3.Error):
            pin.execute("PRAGMA schema_version")
        yield


def _open(file: Path, mode: str) -> sqlite3.Connection:
    uri = f"{uri_of(file)}?mode={mode}"
    return sqlite3.connect(uri, uri=True, timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False)


@contextmanager
def explaining(path: Path) -> Iterator[None]:
    """Turn SQLite's errors into an InputError that names the cause, also when SQLAlchemy has wrapped them.

    A damaged value can raise nearly any error, wherever it is used. After such an error the whole archive is checked.
    """
    try:
        yield
    except Exception as raised:
        error = getattr(raised, "orig", raised)
        match _code(error):
            case sqlite3.SQLITE_NOTADB:
                message = f"{path} is not a capdex archive"
            case sqlite3.SQLITE_CORRUPT:
                raise _damaged(path, error) from error
            case sqlite3.SQLITE_FULL:
                message = f"cannot write to the archive {path}: the disk is full. What was stored before is safe"
            case sqlite3.SQLITE_IOERR if not path.is_dir():
                message = f"cannot use the archive {path}: {error}. Is the disk full? What was stored before is safe"
            case sqlite3.SQLITE_ERROR | sqlite3.SQLITE_CONSTRAINT | sqlite3.SQLITE_MISMATCH:
                if isinstance(error, _ERRORS_FROM_DAMAGE) and not is_blank(path):
                    refuse_if_damaged(path)
                raise
            case _:
                message = f"cannot use the archive {path}: {'it is a folder' if path.is_dir() else error}"
        raise InputError(message) from error


def refuse_if_damaged(path: Path) -> None:
    """Raise InputError if the archive is damaged. This reads the whole file."""
    from indexer.store.damage import damage_in

    try:
        with connected_to_read(path) as connection:
            if format_in(connection, path) < FORMAT:
                show_as_current(connection)
            damage = damage_in(connection)
    except sqlite3.DatabaseError as error:
        # Other errors, such as a lock or a permission, say nothing of the content.
        damage = str(error) if _code(error) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_ERROR) else None
    except UnicodeDecodeError:  # SQLite's message quotes the damaged bytes
        damage = "its list of tables cannot be read"
    if damage:
        raise _damaged(path, damage)


def _code(error: BaseException) -> int:
    """SQLite's primary result code; the general one for an error from elsewhere."""
    return getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR) & 0xFF


def _damaged(path: Path, damage: object) -> InputError:
    return InputError(f"the archive {path} is damaged ({damage}); restore it from a backup")


def format_in(connection: sqlite3.Connection, path: Path) -> int:
    if connection.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
        raise InputError(f"{path} is not a capdex archive")
    version = str(connection.execute("SELECT max(version_num) FROM alembic_version").fetchone()[0])
    if not version.isdecimal() or int(version) < 1:
        raise _damaged(path, "its format has no number")
    if int(version) > FORMAT:
        raise InputError(f"{path} was made by a newer capdex (format {version}; this one knows {FORMAT}): upgrade")
    return int(version)
