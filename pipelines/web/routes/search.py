"""Routes that take a query."""

from dataclasses import asdict, replace
from typing import Annotated

from fastapi import APIRouter, Depends, Query
from pydantic import Field
from starlette.responses import Response

from indexer.export import HitFormat
from indexer.records import Filters, Grouping, Order, Stat
from indexer.trends.tables import stats_as_csv
from pipelines.web import replies
from pipelines.web.names import names_in
from pipelines.web.replies import Json, results_reply
from pipelines.web.routes.inputs import LARGEST_ID, Asked, Filtered, Id, Limit, Offset, TheArchive, download, gives

_MEDIA_TYPES = {HitFormat.CSV: "text/csv", HitFormat.EDL: "text/plain", HitFormat.OTIO: "application/octet-stream"}

router = APIRouter(tags=["Searching"])


async def _within(
    filters: Filtered,
    video: Annotated[list[str] | None, Query(description="Only these videos or folders, by path or name")] = None,
    video_id: Annotated[
        list[Annotated[int, Field(ge=0, le=LARGEST_ID)]] | None, Query(description="Only these videos, by id")
    ] = None,
) -> Filters:
    return replace(filters, videos=[*filter(None, video or ()), *(video_id or ())])


Within = Annotated[Filters, Depends(_within)]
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


By = Annotated[Grouping, Query(description="What a row stands for")]


def _counted(archive: TheArchive, asked: Asked, filters: Within, by: By = Grouping.VIDEO) -> list[Stat]:
    return archive.stats(asked.query, filters, together_with=asked.together_with, exact=asked.exact, by=by)


Counted = Annotated[list[Stat], Depends(_counted)]


@router.get("/stats", response_model=replies.Stats)
def stats(archive: TheArchive, rows: Counted, limit: Limit = 100, offset: Offset = 0) -> Response:
    """Time on screen and appearances by video or folder, most seconds first, as `capdex stats` counts them."""
    names = names_in(archive.path)
    page = [asdict(row) | {"name": names.of(row.path)} for row in rows[offset : offset + limit]]
    return Json({"total": len(rows), "rows": page})


@router.get("/stats.csv", **gives("text/csv"))
def stats_table(rows: Counted, by: By = Grouping.VIDEO) -> Response:
    """All the rows of the same, for a spreadsheet."""
    return download(stats_as_csv(rows, by), "text/csv", "stats.csv")
