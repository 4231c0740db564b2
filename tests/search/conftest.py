import sys
from typing import NamedTuple

import pytest

from pipelines.cli.app import build_app


class Outcome(NamedTuple):
    code: int
    out: str
    err: str


@pytest.fixture
def db(tmp_path, monkeypatch):
    """The default archive of a new current folder."""
    monkeypatch.chdir(tmp_path)
    return tmp_path / "capdex.db"


@pytest.fixture
def run(capfd):
    """A command in this process, which is far quicker than in a new one. Its errors come as exceptions."""

    def command(*arguments):
        with pytest.raises(SystemExit) as ending:
            build_app(arguments[0])(list(map(str, arguments)))
        sys.stdout.flush()
        return Outcome(ending.value.code, *capfd.readouterr())

    return command
