"""`capdex serve`."""

from typing import Annotated

import typer

from pipelines.cli.options import DEFAULT_DB, Config, Db
from pipelines.cli.output import note


def run(
    port: Annotated[
        int | None, typer.Option(min=0, max=65535, metavar="N", help="By default, the first free one from 8000.")
    ] = None,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="Where to listen. Any but a loopback address asks for a token.")
    ] = "127.0.0.1",
    token: Annotated[
        str | None,
        typer.Option(envvar="CAPDEX_TOKEN", metavar="TEXT", help="Ask for this token, and not a random one."),
    ] = None,
    allow_host: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Another name of this server. It then asks for a token.")
    ] = None,
    open_browser: Annotated[bool, typer.Option("--open", help="Open the page in a browser.")] = False,
    edit: Annotated[bool, typer.Option("--edit", help="Allow corrections from the page.")] = False,
    db: Db = DEFAULT_DB,
    config: Config = None,
) -> None:
    """Search and play the archive in a web page."""
    import webbrowser

    from indexer import Archive
    from pipelines.web import server
    from pipelines.web.guard import Access

    access = Access.for_address(host, token, allow_host or (), edit=edit)
    with Archive(db) as archive, server.listen(host, port) as listener:
        link = server.link(listener, access)
        note(f"Serving {archive.path}{', with corrections allowed' if edit else ''}; Ctrl-C stops.")
        print(link, flush=True)
        if open_browser:
            webbrowser.open(link)
        server.serve(archive, access, listener)
