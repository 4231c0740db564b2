"""Who may talk to the server, and what a browser may do with its answers."""

import ipaddress
import re
import secrets
import socket
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from indexer.errors import InputError
from pipelines.web.pages import READ_ONLY, refusal

_HOST_HEADER = re.compile(r"(?:\[(?P<ipv6>[0-9a-f:.]+)\]|(?P<name>[\w.-]+?)\.?)(?::(?P<port>\d{1,5}))?", re.ASCII)
_TOKEN = re.compile(r"[\w.~-]{12,}", re.ASCII)  # too long to guess, and the same in a URL, a header and a cookie
_COOKIE_SECONDS = 30 * 24 * 3600
_LARGEST_BODY = 200_000  # bytes; the longest caption fits, even if JSON escapes each character
_RESPONSE_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; media-src 'self' blob:; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "private, no-cache",  # an id means something else once another archive is served on this port
}


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None


def _is_loopback(host: str) -> bool:
    address = _address(host)
    return address.is_loopback if address else host == "localhost"


@dataclass(frozen=True)
class Access:
    token: str | None = None
    names: frozenset[str] = frozenset()  # host names that mean this server, besides the loopback ones
    edit: bool = False  # whether captions may be corrected

    @classmethod
    def for_address(cls, host: str, token: str | None = None, names: Sequence[str] = (), *, edit: bool = False) -> Self:
        """The rules for a server bound to `host`. One that others can reach always has a token."""
        if token is not None and not _TOKEN.fullmatch(token):
            raise InputError("the token needs at least 12 characters, each a letter, a digit or one of - _ . ~")
        if not _is_loopback(host):
            machine = socket.gethostname()
            names = [*names, host, machine, f"{machine}.local"]
        if names:
            token = token or secrets.token_urlsafe(24)
        return cls(token, frozenset(name.lower().rstrip(".") for name in names), edit)

    def knows(self, host: str) -> bool:
        # A hostile site can point its own host name at this machine, but the Host header then has that name, never an
        # address.
        return _is_loopback(host) or host in self.names or bool(self.names and _address(host))

    def admits(self, token: str) -> bool:
        return self.token is None or secrets.compare_digest(token.encode(), self.token.encode())


class Guard:
    """Middleware that applies an `Access` to every request."""

    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app = app
        self._access = access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_RESPONSE_HEADERS)
            await send(message)

        answer = self._intercept(Request(scope)) or self._app
        await answer(scope, receive, send_with_headers)

    def _intercept(self, request: Request) -> Response | None:
        host = _HOST_HEADER.fullmatch(request.headers.get("host", "").lower())
        if host is None or not self._access.knows(host["ipv6"] or host["name"]):
            return refusal(request, 400, "unknown Host header; add the name with capdex serve --allow-host NAME")
        from_other_site = request.headers.get("sec-fetch-site") in ("cross-site", "same-site")
        if from_other_site and request.headers.get("sec-fetch-dest") != "document":
            return refusal(request, 403, "other sites may link to this server, but not load from it")
        if request.method not in ("GET", "HEAD") and (refused := self._refuse_change(request)):
            return refused
        if self._access.token is None or request.scope["path"].startswith("/static/"):  # the sign-in page needs these
            return None

        cookie = f"capdex-{host['port'] or 'token'}"  # browsers share cookies between the ports of a host
        linked = request.query_params.get("token", "").rpartition("token=")[2].strip()  # people paste the whole link
        if self._access.admits(linked):
            return None if request.url.path.startswith("/api/") else _sign_in(request, cookie, linked)
        scheme, _, bearer = request.headers.get("authorization", "").partition(" ")
        if self._access.admits(bearer if scheme.lower() == "bearer" else request.cookies.get(cookie, "")):
            return None
        reason = "this server needs its token: open the link that capdex serve printed"
        return refusal(request, 401, reason, {"WWW-Authenticate": "Bearer"})

    def _refuse_change(self, request: Request) -> Response | None:
        if not self._access.edit:
            return refusal(request, 403, READ_ONLY)
        if _is_sent_by_other_site(request):
            return refusal(request, 403, "only this server's own page may send changes")
        length = request.headers.get("content-length", "0")
        if "transfer-encoding" in request.headers or int(length) > _LARGEST_BODY:
            return refusal(request, 413, f"a change must state its length, of at most {_LARGEST_BODY:,} bytes")
        return None


def _is_sent_by_other_site(request: Request) -> bool:
    """Whether a browser sent this from another site's page.

    Programs send neither header. Over plain HTTP to another machine, browsers send only Origin.
    """
    if site := request.headers.get("sec-fetch-site"):
        return site != "same-origin"
    origin = request.headers.get("origin")
    return origin is not None and origin.partition("://")[2].lower() != request.headers["host"].lower()


def _sign_in(request: Request, cookie: str, token: str) -> Response:
    """Move the token from the address to a cookie, so that links copied from the page do not carry it."""
    query = request.url.remove_query_params("token").query
    response = RedirectResponse(f"?{query}", status_code=303)
    response.set_cookie(cookie, token, max_age=_COOKIE_SECONDS, httponly=True, secure=request.url.scheme == "https")
    return response
