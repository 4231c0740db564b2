"""Options that several commands take."""

import glob
import os
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

DEFAULT_DB = Path("capdex.db")
SOME_FILES_FAILED = 4  # an exit code


def _checked(file: Path | None) -> Path | None:
    """Check the settings file. A mistake in it is an error even for a command that uses no setting."""
    if file is not None:
        from indexer.settings import load_settings

        load_settings(file)
    return file


def expanded(paths: Iterable[str | Path]) -> list[str]:
    """Expand `*.mp4` and `~` on Windows, whose shells do not. A name that exists or matches nothing stays as typed."""
    names = [str(path) for path in paths]
    if sys.platform != "win32":
        return names
    return [match for name in map(os.path.expanduser, names) for match in _matches(name) or [name]]


def _matches(name: str) -> list[str]:
    pattern = name.replace("[", "[[]")  # brackets are no wildcard on Windows, and usual in names
    return [] if os.path.lexists(name) else sorted(glob.glob(pattern))  # noqa: PTH207 (Path takes no absolute pattern)


Db = Annotated[Path, typer.Option("--db", envvar="CAPDEX_DB", metavar="FILE", help="The archive.")]
Config = Annotated[Path | None, typer.Option("--config", metavar="FILE", callback=_checked, help="Settings, in TOML.")]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")]
