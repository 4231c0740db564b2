"""SQLAlchemy transactions on an archive."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import Connection, NullPool, create_engine

from indexer.store.connection import connect, explaining

# Ctrl-C often lands while a connection closes, since that is slow. SQLAlchemy would log it as well as raise it.
logging.getLogger("sqlalchemy.pool").addHandler(logging.NullHandler())


class Database:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._engine = create_engine("sqlite://", creator=lambda: connect(path), poolclass=NullPool)

    @contextmanager
    def transaction(self, *, write: bool, foreign_keys: bool = True) -> Iterator[Connection]:
        with explaining(self._path), self._engine.begin() as connection:
            connection.exec_driver_sql(f"PRAGMA foreign_keys = {foreign_keys}")
            # Begin by hand: the driver begins no transaction for reads and schema changes.
            connection.exec_driver_sql("BEGIN IMMEDIATE" if write else "BEGIN")
            yield connection
