"""Parameters that several routes take, and answers that several give."""

from collections.abc import Callable, Iterable
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import partial
from tempfile import SpooledTemporaryFile
from typing import IO, Annotated, Any
from urllib.parse import quote

from fastapi import Depends, Path, Query, Request
from pydantic import Field
from starlette.background import BackgroundTask
from starlette.responses import Response, StreamingResponse

from indexer import Archive
from indexer.errors import InputError, NotFoundError
from indexer.export.text import plain
from indexer.model import Kind, Source
from indexer.records.filters import Filters, where_from

MOST_ROWS = 1000  # on a page
LARGEST_ID = 2**63 - 1  # SQLite's
_CHUNK_BYTES = 1 << 20

Kinds = Annotated[list[Kind] | None, Query(description="Only these kinds")]


async def _archive(request: Request) -> Archive:
    return request.app.state.archive


async def _filters(
    kind: Kinds = None,
    not_kind: Annotated[list[Kind] | None, Query(description="None of these kinds")] = None,
    source: Annotated[list[Source] | None, Query(description="Only these sources")] = None,
    start: Annotated[str | None, Query(alias="from", description="On screen at or after this time or timecode")] = None,
    end: Annotated[str | None, Query(alias="to", description="On screen at or before this time or timecode")] = None,
    min_confidence: Annotated[float, Query(ge=0, le=1, description="Only readings this sure")] = 0,
    where: Annotated[list[str] | None, Query(description="Only videos with this field, as channel=CNN")] = None,
    since: Annotated[str, Query(description="Aired in or after this year, month, week, day or time")] = "",
    until: Annotated[str, Query(description="Aired in or before it")] = "",
) -> Filters:
    kinds = set(kind or Kind) - set(not_kind or ())
    if not kinds:
        raise InputError("not_kind leaves no kind to look for")
    return Filters(
        (),
        kinds if kind or not_kind else (),
        source or (),
        start or None,
        end or None,
        min_confidence,
        where=where_from(where or ()),
        since=since.strip() or None,
        until=until.strip() or None,
    )


Filtered = Annotated[Filters, Depends(_filters)]


async def _within(
    filters: Filtered,
    video: Annotated[list[str] | None, Query(description="Only these videos or folders, by path or name")] = None,
    video_id: Annotated[
        list[Annotated[int, Field(ge=0, le=LARGEST_ID)]] | None, Query(description="Only these videos, by id")
    ] = None,
) -> Filters:
    return replace(filters, videos=[*filter(None, video or ()), *(video_id or ())])


@dataclass(frozen=True)
class Question:
    query: str
    together_with: str | None
    exact: bool


async def _question(
    q: Annotated[str, Query(description='Words, "phrases", AND, OR, NOT, brackets and prefix*')],
    together_with: Annotated[str, Query(alias="with", description="Only while this query is on screen too")] = "",
    exact: Annotated[bool, Query(description="No near hits")] = False,
) -> Question:
    return Question(q, together_with.strip() or None, exact)


TheArchive = Annotated[Archive, Depends(_archive)]
Within = Annotated[Filters, Depends(_within)]
Asked = Annotated[Question, Depends(_question)]
Id = Annotated[int, Path(ge=0, le=LARGEST_ID)]
Time = Annotated[str, Query(description="A time: 83.5, 1:23.5 or 1h2m3s; or a timecode: 10:00:01:05")]
PartOfPath = Annotated[str, Query(description="Only files with this in their path")]
Unreadable = Annotated[bool, Query(description="Only text that was seen but could not be read, with its picture")]
Limit = Annotated[int, Query(ge=1, le=MOST_ROWS, description="Rows on a page")]
Offset = Annotated[int, Query(ge=0, le=LARGEST_ID, description="Rows to skip")]


def gives(*media_types: str) -> dict[str, Any]:
    """Arguments that describe a route whose answer is not JSON."""
    return {"response_class": Response, "responses": {200: {"content": {name: {} for name in media_types}}}}


def download(pieces: Iterable[str], media_type: str, name: str) -> Response:
    def write(file: IO[bytes]) -> None:
        for piece in pieces:  # not `writelines`, during which a spooled file stays in memory
            file.write(piece.encode())

    return download_file(write, media_type, name)


def download_file(write: Callable[[IO[bytes]], None], media_type: str, name: str) -> Response:
    """The whole file is made before any is sent, so that an error still gets its status. A large one waits on disk."""
    with ExitStack() as cleanup:
        file = cleanup.enter_context(SpooledTemporaryFile(_CHUNK_BYTES))
        write(file)
        close = BackgroundTask(cleanup.pop_all().close)
    disposition = f"attachment; filename*=UTF-8''{quote(plain(name), safe='')}"
    headers = {"Content-Disposition": disposition, "Content-Length": str(file.tell())}
    file.seek(0)
    return StreamingResponse(iter(partial(file.read, _CHUNK_BYTES), b""), 200, headers, media_type, close)


def jpeg_of_caption(jpeg: bytes | None, caption_id: int) -> Response:
    if not jpeg:
        raise NotFoundError(f"the archive has no picture of a caption with the id {caption_id}")
    return Response(jpeg, media_type="image/jpeg")
