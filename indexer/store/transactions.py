"""Transactions on an archive through plain `sqlite3`, which loads much faster than SQLAlchemy."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from indexer.errors import InputError
from indexer.store.connection import (
    FORMAT,
    connect,
    connected_to_read,
    explaining,
    format_in,
    is_blank,
    may_write,
    new_token,
    show_as_current,
)


@contextmanager
def reading(path: Path, *, upgrade: bool = True) -> Iterator[sqlite3.Connection]:
    """A transaction that sees one state of the archive. An older format is upgraded first, if it can be."""
    if is_blank(path):
        raise InputError(f"there is no archive at {path}; make one with `capdex index`, or name another with --db")
    with explaining(path), connected_to_read(path) as connection:
        if format_in(connection, path) < FORMAT and not (upgrade and _upgraded(path)):
            show_as_current(connection)
        connection.execute("PRAGMA query_only = true")
        connection.execute("BEGIN")
        yield connection


@contextmanager
def editing(path: Path) -> Iterator[sqlite3.Connection]:
    """A transaction for fields and corrections. It takes no lock, so it also works while `index` runs."""
    with reading(path):  # raises if the file is not an archive, and upgrades an old one
        if not may_write(Path(os.path.realpath(path))):
            raise InputError(f"cannot write to the archive {path}: it is read-only")
    with explaining(path), closing(connect(path)) as connection:
        if format_in(connection, path) < FORMAT:
            raise InputError(f"{path} has an older format and cannot be upgraded now; is another capdex writing to it?")
        connection.execute("PRAGMA foreign_keys = true")
        connection.execute("BEGIN IMMEDIATE")
        yield connection
        connection.execute("UPDATE archive SET revision = ?", [new_token()])
        connection.execute("COMMIT")


def _upgraded(path: Path) -> bool:
    """Upgrade the archive. Returns False if it is read-only, on a full disk, or being written."""
    from indexer.store.lock import is_locked, locked

    if may_write(Path(os.path.realpath(path))) and not is_locked(path):
        from indexer.store.migrate import upgrade

        with suppress(InputError), locked(path):
            upgrade(path)
            return True
    return False
