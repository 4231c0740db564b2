"""The `capdex` command: finds its subcommands and turns errors into exit codes."""

import functools
import gc
import importlib
import io
import os
import pkgutil
import re
import sys
from collections.abc import Callable
from contextlib import nullcontext
from itertools import pairwise
from typing import Annotated, Any

import typer

from indexer.errors import CapdexError
from indexer.store.connection import explaining
from pipelines.cli import commands
from pipelines.cli.output import note

INTERRUPTED = 130
_FIRST_IN_HELP = ["demo", "index", "search", "serve", "status"]
_OBJECTS_BETWEEN_COLLECTIONS = 100_000


def build_app(only: str | None = None) -> typer.Typer:
    """The application. If `only` names a command, just that one is loaded, which starts faster."""
    app = typer.Typer(
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    )
    app.callback()(_capdex)
    names = [module.name for module in pkgutil.iter_modules(commands.__path__)]
    names.sort(key=lambda name: [*_FIRST_IN_HELP, name].index(name))
    for name in [only] if only in names else names:
        run = importlib.import_module(f"{commands.__name__}.{name}").run
        app.command(name, short_help=re.split(r"(?<=\.)\s", run.__doc__ or "")[0])(_explained(run))
    return app


def _explained(run: Callable[..., None]) -> Callable[..., None]:
    """Report a damaged archive as such, even if the bad value causes an error only when it is printed."""

    @functools.wraps(run)
    def command(**options: Any) -> None:
        with explaining(options["db"]) if "db" in options else nullcontext():
            run(**options)

    return command


def main() -> None:
    # A search spends most of its time on imports. NumPy's thread pool and frequent garbage collection would add to
    # that.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        try:
            # On Windows, Typer would turn the query doct* into file names. Commands expand their own paths.
            app = build_app(sys.argv[1] if len(sys.argv) > 1 else None)
            app(_arguments(), prog_name="capdex", windows_expand_args=False)
        finally:
            sys.stdout.flush()
            gc.freeze()  # else the interpreter's exit walks through every library's objects
    except CapdexError as error:
        note(f"capdex: {error}")
        sys.exit(error.exit_code)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except OSError as error:
        _give_up_on_output()
        if not isinstance(error, BrokenPipeError):
            note(f"capdex: {error}")
        sys.exit(0 if isinstance(error, BrokenPipeError) else CapdexError.exit_code)
    except SystemExit as ending:
        # Typer exits with 1 for a closed pipe, but 1 means "no hit".
        if isinstance(ending.__context__, BrokenPipeError):
            sys.exit(0)
        raise


def _arguments() -> list[str]:
    """A query such as "-5 degrees" gets a space in front, or Typer would take it for an option."""
    return [f" {word}" if re.match(r"-\d", word) and before[:1] != "-" else word for before, word in pairwise(sys.argv)]


def _give_up_on_output() -> None:
    """Send standard output nowhere, so that the interpreter does not retry a failed write as it exits."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print("capdex", version("capdex"))
        raise typer.Exit


def _capdex(
    version: Annotated[
        bool, typer.Option("--version", is_eager=True, callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Make a video archive searchable by the text on its screen."""
