"""Options that several commands take."""

from pathlib import Path
from typing import Annotated

import typer

DEFAULT_DB = Path("capdex.db")

Db = Annotated[Path, typer.Option("--db", envvar="CAPDEX_DB", metavar="FILE", help="The archive.")]
Config = Annotated[Path | None, typer.Option("--config", metavar="FILE", help="Settings, in TOML.")]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")]
