"""Readers who may not write, damaged files, and Windows."""

import os
import random
import sqlite3
import sys
from contextlib import closing
from pathlib import PureWindowsPath

import pytest
from typer.testing import CliRunner

from indexer import Box, InputError, Kind
from indexer.model import Caption
from indexer.store.connection import refuse_if_damaged, uri_of
from indexer.store.damage import _TESTS
from indexer.store.rows import VideoRow
from indexer.store.schema import metadata
from indexer.store.transactions import reading
from indexer.store.writer import Writer
from pipelines.cli import app, options
from tests.batch.support import capdex, started

REWRITE = """
import sys, pathlib
from tests.store.test_other_systems import fill
fill(pathlib.Path(sys.argv[1]), "later", picture=bytes(40_000))
"""


def fill(db, word, picture=b"jpeg"):
    with Writer(db) as writer:
        for name in "abc":
            captions = [
                Caption(n, n + 1, f"{word} é{n}", Kind.TITLE, Box(1, 2, 30, 40), 0.9, picture=picture)
                for n in range(60)
            ]
            writer.store(VideoRow(f"/{name}.mp4", duration=60, digest=name), captions)


@pytest.fixture
def db(tmp_path):
    fill(tmp_path / "a.db", "storm")
    return tmp_path / "a.db"


def test_a_reader_who_may_not_write_keeps_its_state_while_an_indexer_writes(db, monkeypatch):
    def words(connection):
        return connection.execute("SELECT substr(text, 1, 5), count(*) FROM captions GROUP BY 1").fetchall()

    monkeypatch.setattr(os, "access", lambda *_: False)  # permissions do not bind root
    with reading(db) as connection:
        with started("-c", REWRITE, db) as indexer:
            assert indexer.communicate() == ("", "")
        assert words(connection) == [("storm", 180)]
    with reading(db) as connection:
        assert words(connection) == [("later", 180)]


def test_random_damage_never_gives_a_traceback(db, tmp_path):
    cli, whole, refusals = app.build_app(), db.read_bytes(), 0
    for seed in range(25):
        chance, damaged = random.Random(seed), bytearray(whole)
        for _ in range(30):
            damaged[chance.randrange(100, len(damaged))] = chance.randrange(256)
        (copy := tmp_path / f"{seed}.db").write_bytes(damaged)
        for command in ["status"], ["export"], ["search", "storm"], ["remove", "/a.mp4"]:
            error = CliRunner().invoke(cli, [*command, "--db", str(copy)]).exception
            assert error is None or isinstance(error, InputError | SystemExit), (seed, command)
            refusals += "is damaged" in str(error)
    assert refusals > 25


def test_a_fault_of_the_program_is_not_taken_for_damage(db):
    refuse_if_damaged(db)
    with pytest.raises(KeyError), reading(db):
        raise KeyError


def test_the_check_knows_every_column():
    assert {name: set(tests) for name, tests in _TESTS.items()} == {
        name: set(table.c.keys()) for name, table in metadata.tables.items()
    }


def test_the_documented_backup_is_an_archive_that_readers_do_not_block(db, tmp_path):
    with closing(sqlite3.connect(db)) as connection:
        connection.execute("VACUUM INTO ?", [str(copy := tmp_path / "copy.db")])
    with Writer(copy) as writer, reading(copy) as connection:
        assert connection.execute("PRAGMA journal_mode").fetchone() == ("wal",)
        assert connection.execute("SELECT count(*) FROM videos").fetchone() == (3,)
        writer.remove(["/a.mp4"])


@pytest.mark.parametrize(
    ("path", "uri"),
    [(r"\\nas\share\a #1?.db", "file:////nas/share/a%20%231%3F.db"), (r"C:\50%\é.db", "file:///C:/50%25/%C3%A9.db")],
)
def test_windows_paths_become_uris_without_a_host(path, uri):
    assert uri_of(PureWindowsPath(path)) == uri


def test_on_windows_commands_expand_their_paths(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in "doctor [hd].mp4", "doctor h.mp4":
        (tmp_path / name).touch()
    monkeypatch.setattr(sys, "platform", "win32")
    assert options.expanded(["*[hd].mp4", "none*"]) == ["doctor [hd].mp4", "none*"]


def test_on_windows_a_query_is_not_expanded(db):
    as_windows = "import os, types, typer.core; typer.core.os = types.SimpleNamespace(**vars(os) | {'name': 'nt'})"
    (db.parent / "story.txt").touch()
    assert capdex("search", "stor*", "--db", db, before=f"{as_windows}; os.chdir({str(db.parent)!r})").returncode == 0
