"""Puts the pages, the API and the guard together."""

import mimetypes
from importlib.metadata import version
from pathlib import Path

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.responses import Response
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from indexer import Archive
from indexer.archive import NotFoundError
from indexer.errors import CapdexError, MediaError
from pipelines.web import pages
from pipelines.web.guard import Access, Guard
from pipelines.web.replies import Json, Problem
from pipelines.web.routes import corrections, library, media, search, trends

# Windows' registry may give these other types, and a browser then refuses to use the files.
_STATIC_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


def create_app(archive: Archive, access: Access) -> ASGIApp:
    for suffix, media_type in _STATIC_TYPES.items():
        mimetypes.add_type(media_type, suffix)
    # FastAPI's own documentation pages load their scripts from another site; `pages` has one that does not.
    app = FastAPI(title="capdex", version=version("capdex"), docs_url=None, redoc_url=None)
    app.state.archive, app.state.edit = archive, access.edit
    for routes in (search, trends, library, media, corrections):
        app.include_router(routes.router, prefix="/api", responses={"4XX": {"model": Problem}})
    app.include_router(pages.router)
    app.mount("/static", StaticFiles(directory=Path(__file__).parent / "static"))

    @app.exception_handler(CapdexError)
    async def refuse(_: Request, error: CapdexError) -> Response:
        return Json({"detail": str(error)}, 404 if isinstance(error, NotFoundError | MediaError) else 400)

    @app.exception_handler(RequestValidationError)
    async def refuse_parameters(_: Request, error: RequestValidationError) -> Response:
        causes = (
            f"{[part for part in each['loc'] if isinstance(part, str)][-1]}: {each['msg']}" for each in error.errors()
        )
        return Json({"detail": "; ".join(causes)}, 400)

    @app.exception_handler(HTTPException)
    async def refuse_address(request: Request, error: HTTPException) -> Response:
        return pages.refusal(request, error.status_code, error.detail, error.headers)

    return Guard(app, access)
