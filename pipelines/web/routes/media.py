"""Routes that open the indexed files themselves."""

from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Query
from starlette.responses import FileResponse, Response

from indexer.errors import MediaError, NotFoundError
from indexer.model import FileState, TimeRange
from indexer.records.stored import Video
from indexer.video.convert import preview
from indexer.video.convert.playback import Mode, media_type_of, plan_playback
from pipelines.web import replies
from pipelines.web.replies import Json
from pipelines.web.routes.inputs import Id, TheArchive, Time, download_file, gives

_LATEST_SECONDS = 1e8  # three years

router = APIRouter(tags=["Playing"])


def _path(video: Video) -> Path:
    if video.state in (FileState.FAILED, FileState.MISSING):
        raise MediaError(video.reason)
    return Path(video.path)


@router.get("/videos/{id}/playback", response_model=replies.Playback)
def playback(archive: TheArchive, id: Id) -> Response:
    """How a browser can show this file with the times and boxes of its captions."""
    video = archive.video(id)
    try:
        plan = plan_playback(_path(video))
    except MediaError as error:
        return Json({"mode": "unavailable", "type": None, "reason": str(error), "tracks": [], "track": None})
    changed = video.size and Path(video.path).stat().st_size != video.size
    reason = "the file has changed since it was indexed, so its captions may not match" if changed else None
    mode = Mode.CONVERTED if video.unread and plan.mode == Mode.ORIGINAL else plan.mode  # browsers stall at damage
    tracks = [asdict(track) for track in plan.tracks]
    return Json({"mode": mode, "type": plan.media_type, "reason": reason, "tracks": tracks, "track": plan.track})


@router.head("/videos/{id}/file", include_in_schema=False)
@router.get("/videos/{id}/file", **gives("video/mp4", "video/webm", "application/octet-stream"))
def file(archive: TheArchive, id: Id) -> Response:
    """The file as it is, with Range requests."""
    path = _path(archive.video(id))
    # An archive from elsewhere may name any path, so only what opens as a video or a picture is sent.
    response = FileResponse(path, media_type=media_type_of(path) or "application/octet-stream")
    response.chunk_size = 1 << 20  # each chunk costs a trip to a thread
    return response


@router.get("/videos/{id}/preview", **gives("video/mp4"))
def piece(
    archive: TheArchive,
    id: Id,
    start: Annotated[float, Query(ge=0, le=_LATEST_SECONDS, description="Seconds")],
    end: Annotated[float, Query(ge=0, le=_LATEST_SECONDS, description=f"At most {preview.LONGEST_PIECE} s later")],
    track: Annotated[int | None, Query(description="A sound track; by default the first that is not silent")] = None,
) -> Response:
    """A piece of the video as fragmented MP4 (H.264 and AAC), whose time 0 is `start`."""
    video = archive.video(id)
    converted = preview.convert_piece(_path(video), TimeRange(start, end), (video.width, video.height), track)
    return Response(converted, media_type="video/mp4")


@router.get("/videos/{id}/frame", **gives("image/jpeg"))
def frame(archive: TheArchive, id: Id, t: Time = "0") -> Response:
    """The frame that shows at a time, upright and at full size."""
    video = archive.video(id)
    return Response(preview.frame_as_jpeg(_path(video), video.seconds(t)), media_type="image/jpeg")


@router.get("/videos/{id}/slides", **gives("application/pdf"))
def slides(archive: TheArchive, id: Id) -> Response:
    """A lecture's slides, as the PDF that `capdex slides` writes."""
    from indexer.slides.pdf import write_pages  # slow to load

    video = archive.video(id)
    if not (found := archive.slides(id)):
        raise NotFoundError("this video has no slides")
    name = f"{_path(video).stem}.pdf"
    return download_file(partial(write_pages, video, found, archive.captions(id)), "application/pdf", name)
