"""The HTML pages. Those with a list are shells, which their scripts fill from the API."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from fastapi import APIRouter, Request
from starlette.responses import Response
from starlette.templating import Jinja2Templates

from indexer.model import FileState, Kind, Source
from pipelines.web.replies import Json

READ_ONLY = "this server changes nothing; start it with capdex serve --edit to correct captions"

_templates = Jinja2Templates(Path(__file__).parent / "templates")
_templates.env.globals["kinds"] = list(Kind)

router = APIRouter(include_in_schema=False)


@router.get("/")
def search(request: Request) -> Response:
    return _templates.TemplateResponse(request, "search.html", {"sources": list(Source)})


@router.get("/library")
def library(request: Request) -> Response:
    return _templates.TemplateResponse(request, "library.html", {"states": list(FileState)})


@router.get("/review")
def review(request: Request) -> Response:
    if not request.app.state.edit:
        return refusal(request, 403, READ_ONLY)
    return _templates.TemplateResponse(request, "review.html")


@router.get("/docs")
def reference(request: Request) -> Response:
    api = request.app.openapi()
    schemas = api["components"]["schemas"]
    context = {"paths": api["paths"], "schemas": schemas, "type_of": lambda schema: _type_of(schema, schemas)}
    return _templates.TemplateResponse(request, "reference.html", context)


def refusal(request: Request, status: int, reason: str, headers: Mapping[str, str] | None = None) -> Response:
    """A page for a visitor with a browser, and JSON for a program."""
    if "text/html" not in request.headers.get("accept", "") or request.scope["path"].startswith("/api/"):
        return Json({"detail": reason}, status, headers)
    return _templates.TemplateResponse(request, "refusal.html", {"status": status, "reason": reason}, status, headers)


def _type_of(schema: dict[str, Any], named: dict[str, Any]) -> str:
    """A JSON schema in a few words."""
    if "$ref" in schema:
        name = schema["$ref"].rpartition("/")[2]
        return " | ".join(named[name].get("enum", [name]))
    if "anyOf" in schema:
        return " or ".join(_type_of(choice, named) for choice in schema["anyOf"])
    return f"list of {_type_of(schema['items'], named)}" if "items" in schema else schema["type"]
