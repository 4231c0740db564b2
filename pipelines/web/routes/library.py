"""Routes that read files' records and captions from the archive."""

from dataclasses import asdict
from pathlib import PurePath
from typing import Annotated

from fastapi import APIRouter, Query
from starlette.responses import Response

from indexer.export import Format
from indexer.model import FileState
from indexer.store import queries
from indexer.store.lock import is_locked
from indexer.store.transactions import reading
from pipelines.web import replies
from pipelines.web.names import names_in
from pipelines.web.replies import Json, caption_reply, video_reply
from pipelines.web.routes.inputs import (
    Filtered,
    Id,
    Limit,
    Offset,
    PartOfPath,
    TheArchive,
    Time,
    Unreadable,
    download,
    gives,
    jpeg_of_caption,
)

_MEDIA_TYPES = {
    Format.JSONL: "application/jsonl",
    Format.CSV: "text/csv",
    Format.SRT: "application/x-subrip",
    Format.VTT: "text/vtt",
    Format.CHAPTERS: "text/vtt",
    Format.IIIF: "application/ld+json",
}

router = APIRouter(tags=["Files and captions"])


@router.get("/archive", response_model=replies.Overview)
def overview(archive: TheArchive) -> Response:
    """The whole archive in figures."""
    figures = archive.overview()
    return Json({"files": sum(figures.states.values()), **asdict(figures)})


@router.get("/activity", response_model=replies.Activity)
def activity(archive: TheArchive) -> Response:
    """Whether the archive is being indexed, or has changed. Cheap enough to ask every few seconds."""
    with reading(archive.path) as connection:
        return Json({"indexing": is_locked(archive.path), "revision": queries.revision(connection)})


@router.get("/places", response_model=replies.Places)
def places(
    archive: TheArchive, name: Annotated[str, Query(description="Part of a name")], limit: Limit = 8
) -> Response:
    """Videos and folders to filter by. Exact names come first, then folders before videos."""
    names = names_in(archive.path)
    found = names.places(name, limit)
    return Json({"places": [{"path": path, "name": names.of(path), "folder": folder} for path, folder in found]})


@router.get("/videos", response_model=replies.Videos)
def videos(
    archive: TheArchive,
    name: PartOfPath = "",
    state: Annotated[list[FileState] | None, Query(description="Only files in these states")] = None,
    limit: Limit = 50,
    offset: Offset = 0,
) -> Response:
    """A page of files, by path."""
    page = archive.videos(states=state or (), containing=name.strip(), limit=limit, offset=offset)
    is_last_page = 0 < len(page) < limit
    total = offset + len(page) if is_last_page else archive.count_videos(states=state or (), containing=name.strip())
    return Json({"total": total, "videos": [video_reply(video) for video in page]})


@router.get("/videos/{id}", response_model=replies.Video)
def video(archive: TheArchive, id: Id) -> Response:
    """One file."""
    return Json(video_reply(archive.video(id)))


@router.get("/videos/{id}/captions", response_model=replies.Captions)
def captions(archive: TheArchive, id: Id, filters: Filtered, unreadable: Unreadable = False) -> Response:
    """Its captions, in order of time."""
    listed = archive.captions(id, filters, unreadable=unreadable)
    return Json({"captions": [caption_reply(caption) for caption in listed]})


@router.get("/videos/{id}/time", response_model=replies.Time)
def time(archive: TheArchive, id: Id, t: Time) -> Response:
    """A time or timecode in this video as people type it, in seconds, and not past its end."""
    video = archive.video(id)
    return Json({"seconds": min(video.seconds(t), video.duration)})


@router.get("/videos/{id}/at", response_model=replies.Captions)
def at(archive: TheArchive, id: Id, t: Time) -> Response:
    """What is on screen at a time, from the top down."""
    return Json({"captions": [caption_reply(caption) for caption in archive.at(id, t)]})


@router.get("/videos/{id}/export", **gives(*_MEDIA_TYPES.values()))
def export(
    archive: TheArchive,
    id: Id,
    format: Annotated[Format, Query(description="Of the file")],
    filters: Filtered,
    canvas: Annotated[str | None, Query(description="For iiif: the id of the video's canvas in your manifest")] = None,
) -> Response:
    """Its captions as the file that `capdex export` writes."""
    name = PurePath(archive.video(id).path).stem + format.suffix
    return download(archive.export(id, format, filters, canvas=canvas), _MEDIA_TYPES[format], name)


@router.get("/videos/{id}/chapters", response_model=replies.Chapters)
def chapters(archive: TheArchive, id: Id) -> Response:
    """A chapter for each showing of a slide, named by the slide's title."""
    return Json({"chapters": [chapter._asdict() for chapter in archive.chapters(id)]})


@router.get("/captions/{id}/picture", **gives("image/jpeg"))
def picture(archive: TheArchive, id: Id) -> Response:
    """The stored picture of a caption. It needs no video file."""
    return jpeg_of_caption(archive.picture(id), id)
