"""Routes that count a query's hits, and that list what they can be grouped by."""

from dataclasses import asdict
from heapq import nsmallest
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query
from starlette.responses import Response

from indexer.records.stats import Stat
from indexer.trends.tables import FIELD_PREFIX, columns_from, stats_as_csv
from indexer.writing import comparable
from pipelines.web import replies
from pipelines.web.names import names_in
from pipelines.web.replies import Json
from pipelines.web.routes.inputs import Asked, Limit, Offset, TheArchive, Within, download, gives
from pipelines.web.series import MOST_LINES, Period, chart_of, fitting_period

router = APIRouter(tags=["Counting"])

By = Annotated[
    str, Query(description="Columns, with commas between: video, folder, kind, day, week, month, year or fields")
]
Versus = Annotated[list[str] | None, Query(max_length=MOST_LINES - 1, description="Other queries to compare with")]


def _counted(archive: TheArchive, asked: Asked, filters: Within, by: By = "video", vs: Versus = None) -> list[Stat]:
    return archive.stats(
        asked.query, filters, together_with=asked.together_with, exact=asked.exact, by=by, versus=vs or ()
    )


Counted = Annotated[list[Stat], Depends(_counted)]


@router.get("/stats", response_model=replies.Stats)
def stats(archive: TheArchive, rows: Counted, limit: Limit = 100, offset: Offset = 0) -> Response:
    """Time on screen and appearances by group, as `capdex stats` counts them."""
    names = names_in(archive.path)
    page = [asdict(row) | {"name": names.of(row.path), "share": row.share} for row in rows[offset : offset + limit]]
    return Json({"total": len(rows), "rows": page})


@router.get("/stats.csv", **gives("text/csv"))
def stats_table(rows: Counted, by: By = "video") -> Response:
    """All the rows of /api/stats, as CSV."""
    return download(stats_as_csv(rows, by), "text/csv", "stats.csv")


@router.get("/trend", response_model=replies.Trend)
def trend(
    archive: TheArchive,
    asked: Asked,
    filters: Within,
    period: Annotated[Period | None, Query(description="By default, one that suits the dates")] = None,
    split: Annotated[str, Query(description="A field, such as channel: a line for each of its values")] = "",
    vs: Versus = None,
) -> Response:
    """The same figures over time, as the lines of a chart."""
    period = period or fitting_period(archive.fields(), filters)
    column = columns_from([FIELD_PREFIX + split])[0] if split else None
    by = f"{column},{period}" if column else period
    return Json(chart_of(_counted(archive, asked, filters, by, vs), period, column, filters) | {"by": by})


@router.get("/fields", response_model=replies.Fields)
def fields(
    archive: TheArchive,
    containing: Annotated[str, Query(description="Only values with this in them")] = "",
    limit: Annotated[int, Query(ge=1, le=1000, description="Values of each field")] = 20,
) -> Response:
    """The catalogue's fields with their commonest values, and its first and last date."""
    catalogue, part = archive.fields(), comparable(containing.strip())
    listed = [{"name": name, **_values(counts, part, limit)} for name, counts in catalogue.values.items()]
    first, last = (day and day.isoformat() for day in (catalogue.first_aired, catalogue.last_aired))
    return Json({"fields": listed, "first_aired": first, "last_aired": last})


def _values(counts: dict[str, int], part: str, limit: int) -> dict[str, Any]:
    """The commonest values that contain `part`. An exact match comes first, since typing more cannot reach it."""
    found = [value for value in counts if not part or part in comparable(value)]
    commonest = nsmallest(limit, found, key=lambda value: (not part or comparable(value) != part, -counts[value]))
    return {"total": len(found), "values": [{"value": value, "videos": counts[value]} for value in commonest]}
