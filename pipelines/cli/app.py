"""The `capdex` command: finds its subcommands and turns errors into exit codes."""

import importlib
import pkgutil
import sys

import typer

from indexer.errors import CapdexError
from pipelines.cli import commands


def build_app(only: str | None = None) -> typer.Typer:
    """The application; with the one command `only`, if there is such a command, since that starts faster."""
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
    app.callback(help="Make a video archive searchable by the text on its screen.")(lambda: None)
    names = [module.name for module in pkgutil.iter_modules(commands.__path__)]
    for name in [only] if only in names else names:
        app.command(name)(importlib.import_module(f"{commands.__name__}.{name}").run)
    return app


def main() -> None:
    try:
        build_app(sys.argv[1] if len(sys.argv) > 1 else None)(prog_name="capdex")
    except CapdexError as error:
        print(f"capdex: {error}", file=sys.stderr)
        sys.exit(error.exit_code)
