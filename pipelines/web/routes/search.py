"""Routes that list the hits of a query."""

from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter, Query
from starlette.responses import Response

from indexer.export import HitFormat
from indexer.records.hits import Order
from pipelines.web import replies
from pipelines.web.names import names_in
from pipelines.web.replies import Json, results_reply
from pipelines.web.routes.inputs import Asked, Filtered, Id, Limit, Offset, TheArchive, Within, download, gives

_MEDIA_TYPES = {HitFormat.CSV: "text/csv", HitFormat.EDL: "text/plain", HitFormat.OTIO: "application/octet-stream"}

router = APIRouter(tags=["Searching"])


Ordered = Annotated[Order, Query(description="Best first, by path and time, or the earliest aired first")]


@router.get("/search", response_model=replies.Results)
def search(
    archive: TheArchive,
    asked: Asked,
    filters: Within,
    order: Ordered = Order.RELEVANCE,
    fold: Annotated[bool, Query(description="Make one hit of the repeats within a video")] = True,
    complete: Annotated[bool, Query(description="Complete an unfinished last word or phrase")] = False,
    limit: Limit = 20,
    offset: Offset = 0,
) -> Response:
    """A page of hits, as `capdex search` finds them."""
    results = archive.search(
        asked.query,
        filters,
        together_with=asked.together_with,
        exact=asked.exact,
        order=order,
        fold=fold,
        limit=limit,
        offset=offset,
        complete=complete,
    )
    return Json(results_reply(results, names_in(archive.path)))


@router.get("/search/export", **gives(*_MEDIA_TYPES.values()))
def export_hits(
    archive: TheArchive,
    asked: Asked,
    filters: Within,
    format: Annotated[HitFormat, Query(description="For a spreadsheet or an edit suite")],
    order: Ordered = Order.RELEVANCE,
) -> Response:
    """Every hit, unfolded, as the file that `capdex search --format` writes."""
    with archive.stream(
        asked.query, filters, together_with=asked.together_with, exact=asked.exact, order=order, fold=False
    ) as stream:
        pieces = archive.export_hits(stream.hits, format, title=asked.query)
        return download(pieces, _MEDIA_TYPES[format], f"hits.{format}")


@router.get("/suggestion", response_model=replies.Suggestion)
def suggestion(archive: TheArchive, asked: Asked, filters: Within) -> Response:
    """For a query without hits, another that has some."""
    return Json({"query": archive.suggest(asked.query, filters, together_with=asked.together_with, exact=asked.exact)})


@router.get("/videos/{id}/hits", response_model=replies.Results)
def hits_in_video(archive: TheArchive, id: Id, asked: Asked, filters: Filtered) -> Response:
    """Every hit in one video, unfolded and in order of time."""
    results = archive.search(
        asked.query,
        replace(filters, videos=[id]),
        together_with=asked.together_with,
        exact=asked.exact,
        order=Order.TIME,
        fold=False,
        limit=0,
    )
    return Json(results_reply(results, names_in(archive.path)))
