"""Options that several commands take."""

from pathlib import Path
from typing import Annotated

import typer

DEFAULT_DB = Path("capdex.db")
SOME_FILES_FAILED = 4  # an exit code


def _checked(file: Path | None) -> Path | None:
    """A mistake in the settings is an error for every command, also for one that uses none of them."""
    if file is not None:
        from indexer.settings import load_settings

        load_settings(file)
    return file


Db = Annotated[Path, typer.Option("--db", envvar="CAPDEX_DB", metavar="FILE", help="The archive.")]
Config = Annotated[Path | None, typer.Option("--config", metavar="FILE", callback=_checked, help="Settings, in TOML.")]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")]
