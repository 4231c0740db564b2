import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from indexer.errors import InputError
from indexer.model import Caption, Kind
from indexer.store import connection as connections
from indexer.store import migrate, transactions, writer
from indexer.store.connection import FORMAT, format_of
from indexer.store.database import Database
from indexer.store.rows import VideoRow
from indexer.store.schema import metadata
from indexer.store.transactions import reading
from indexer.store.writer import Writer

NEXT_MIGRATION = f"""
from alembic import op
from sqlalchemy import Column, Text

revision, down_revision = "{FORMAT + 1}", "{FORMAT}"

def upgrade():
    with op.batch_alter_table("videos", recreate="always") as table:
        table.add_column(Column("title", Text))
"""


@pytest.fixture
def db(tmp_path):
    path = tmp_path / "archives" / "a.db"
    path.parent.mkdir()
    with Writer(path) as archive:
        archive.store(VideoRow("/a"), [Caption(0, 1, "kept", Kind.TITLE, None, 1)])
    Path(f"{path}.lock").unlink(missing_ok=True)
    return path


def execute(path, statement):
    with closing(sqlite3.connect(path)) as connection, connection:
        return connection.execute(statement).fetchall()


def texts(path):
    with reading(path) as connection:
        return connection.execute("SELECT text FROM captions").fetchall()


def pretend_a_newer_capdex(monkeypatch, tmp_path, migration):
    scripts = shutil.copytree(migrate.SCRIPTS, tmp_path / "migrations")
    (scripts / "versions" / "next.py").write_text(migration)
    monkeypatch.setattr(migrate, "SCRIPTS", scripts)
    for module in (connections, transactions, writer):
        monkeypatch.setattr(module, "FORMAT", FORMAT + 1)


def test_the_migrations_build_the_schema(tmp_path):
    path = tmp_path / "migrated.db"
    path.touch()
    migrate.upgrade(path)
    with Database(path).transaction(write=False) as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []
    assert execute(path, "SELECT version_num FROM alembic_version") == [(str(FORMAT),)]


def test_an_older_archive_is_upgraded_with_its_captions(db, tmp_path, monkeypatch):
    pretend_a_newer_capdex(monkeypatch, tmp_path, NEXT_MIGRATION)
    assert texts(db) == [("kept",)]
    assert format_of(db) == FORMAT + 1
    assert execute(db, "SELECT title FROM videos") == [(None,)]


def test_a_migration_that_fails_changes_nothing(db, tmp_path, monkeypatch):
    pretend_a_newer_capdex(monkeypatch, tmp_path, NEXT_MIGRATION + "    raise KeyboardInterrupt\n")
    before = db.read_bytes()
    with pytest.raises(KeyboardInterrupt):
        Writer(db)
    assert db.read_bytes() == before


def newer(path):
    execute(path, f"UPDATE alembic_version SET version_num = '{FORMAT + 1}'")


def foreign(path):
    path.unlink()
    execute(path, "CREATE TABLE videos (title)")


@pytest.mark.parametrize("use", [texts, Writer])
@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (newer, "newer capdex"),
        (foreign, "not a capdex archive"),
        (lambda path: path.write_text("my notes\n" * 99), "not a capdex archive"),
        (lambda path: path.write_text("x"), "not a capdex archive"),
        (lambda path: os.truncate(path, 5000), "damaged"),
    ],
)
def test_other_files_are_refused_untouched(db, use, spoil, message):
    spoil(db)
    before = db.read_bytes()
    with pytest.raises(InputError, match=message):
        use(db)
    assert list(db.parent.iterdir()) == [db]
    assert db.read_bytes() == before


def test_reading_makes_no_archive_and_a_folder_is_none(tmp_path):
    with pytest.raises(InputError, match="no archive"):
        texts(tmp_path / "none.db")
    with pytest.raises(InputError, match="folder"):
        Writer(tmp_path)
    assert not list(tmp_path.iterdir())


def test_a_read_only_archive_is_read_without_a_trace(db, monkeypatch):
    monkeypatch.setattr(os, "access", lambda *_: False)  # permissions do not bind root
    with reading(db) as connection:
        assert connection.execute("SELECT text FROM captions").fetchall() == [("kept",)]
        assert list(db.parent.iterdir()) == [db]
    with pytest.raises(InputError, match="read-only"):
        Writer(db)
