"""Listens on a port and runs the application there."""

import errno
import os
import socket
import threading
from contextlib import suppress
from types import FrameType
from typing import NoReturn

import uvicorn

from indexer import Archive
from indexer.errors import CapdexError, InputError
from pipelines.web.app import create_app
from pipelines.web.guard import Access
from pipelines.web.names import names_in

USUAL_PORTS = range(8000, 8020)


class _Server(uvicorn.Server):
    def handle_exit(self, sig: int, frame: FrameType | None) -> NoReturn:
        """Stop at once. There is nothing to save, and a browser keeps a video's download open as long as its tab."""
        os._exit(128 + sig)


def listen(host: str, port: int | None) -> socket.socket:
    """A listening socket; without a `port`, on the first usual one that is free."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for candidate in USUAL_PORTS if port is None else [port]:
        try:
            listener = socket.create_server((host, candidate), family=family)
        except (OSError, TypeError) as error:  # TypeError is for a host name that cannot be encoded
            taken = getattr(error, "errno", None) == errno.EADDRINUSE
            if not taken:
                raise InputError(f"cannot listen on {host}: {getattr(error, 'strerror', None) or error}") from error
        else:
            # Connections inherit this. Without it, each answer's body waits 40 ms for its head to be acknowledged.
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            return listener
    raise InputError(f"port {candidate} is in use; choose another with --port")


def link(listener: socket.socket, access: Access) -> str:
    """The address to open in a browser."""
    host, port = listener.getsockname()[:2]
    if host in ("0.0.0.0", "::"):
        host = socket.gethostname()
    query = f"?token={access.token}" if access.token else ""
    return f"http://{f'[{host}]' if ':' in host else host}:{port}/{query}"


def build_server(archive: Archive, access: Access) -> uvicorn.Server:
    config = uvicorn.Config(
        create_app(archive, access),
        lifespan="off",
        ws="none",
        log_level="warning",
        access_log=False,  # addresses hold queries, and sometimes the token
        server_header=False,
    )
    return _Server(config)


def serve(archive: Archive, access: Access, listener: socket.socket) -> None:
    """Answer requests until a signal stops the process."""

    def prepare_search() -> None:
        with suppress(CapdexError):  # the first search will meet the same error and show it
            archive.refresh()
            names_in(archive.path)

    threading.Thread(target=prepare_search, daemon=True).start()
    build_server(archive, access).run([listener])
