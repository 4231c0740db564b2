"""Routes for reviewing and correcting captions. The guard lets changes through only with `serve --edit`."""

from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel, ConfigDict, Field
from starlette.responses import Response

from indexer.model import Kind
from indexer.store.review import kept_picture
from indexer.store.transactions import reading
from indexer.writing import comparable
from pipelines.web import replies
from pipelines.web.names import names_in
from pipelines.web.replies import Json, caption_reply, correction_reply
from pipelines.web.routes.inputs import (
    LARGEST_ID,
    Id,
    Kinds,
    Limit,
    Offset,
    PartOfPath,
    TheArchive,
    Unreadable,
    gives,
    jpeg_of_caption,
)

router = APIRouter(tags=["Correcting"])


class Change(BaseModel):
    model_config = ConfigDict(extra="forbid")

    text: Annotated[str | None, Field(description="The right text. The same text again confirms the reading")] = None
    kind: Kind | None = None
    hide: Annotated[bool, Field(description="Take it out of searches and exports")] = False


@router.get("/review", response_model=replies.Review)
def review(
    archive: TheArchive,
    name: PartOfPath = "",
    kind: Kinds = None,
    unreadable: Unreadable = False,
    after: Annotated[int | None, Query(ge=0, le=LARGEST_ID, description="The last id of the page before")] = None,
    limit: Limit = 20,
) -> Response:
    """The captions that nobody has corrected or confirmed, the least sure first."""
    names = names_in(archive.path)
    found = archive.review(containing=name.strip(), kinds=kind or (), unreadable=unreadable, after=after, limit=limit)
    captions = [caption_reply(caption) | {"name": names.of(caption.video)} for caption in found.captions]
    return Json({"total": found.total, "more": found.more, "captions": captions})


@router.patch("/captions/{id}", response_model=replies.Correction)
def correct(archive: TheArchive, id: Id, change: Change) -> Response:
    """Correct a caption, as `capdex correct` does. Needs `serve --edit`."""
    made = archive.correct(id, text=change.text, kind=change.kind, hide=change.hide)
    return Json(correction_reply(made, names_in(archive.path)))


@router.get("/corrections", response_model=replies.Corrections)
def corrections(
    archive: TheArchive,
    name: PartOfPath = "",
    kind: Kinds = None,
    video_id: Annotated[int | None, Query(ge=0, le=LARGEST_ID, description="Only those of this video")] = None,
    limit: Limit = 50,
    offset: Offset = 0,
) -> Response:
    """A page of corrections, the latest first."""
    part, names = comparable(name.strip()), names_in(archive.path)
    made = [
        each
        for each in sorted(archive.corrections(video_id), key=lambda each: -each.made_at)
        if part in comparable(each.video) and (each.kind or each.read_kind) in (kind or Kind)
    ]
    page = [correction_reply(each, names) for each in made[offset : offset + limit]]
    return Json({"total": len(made), "corrections": page})


@router.delete("/corrections/{id}", response_model=replies.Correction)
def undo(archive: TheArchive, id: Id) -> Response:
    """Restore a caption to what was read, and give the correction that was removed. Needs `serve --edit`."""
    return Json(correction_reply(archive.undo(id), names_in(archive.path)))


@router.get("/corrections/{id}/picture", **gives("image/jpeg"))
def picture(archive: TheArchive, id: Id) -> Response:
    """The stored picture of a corrected caption, also of a hidden one."""
    with reading(archive.path) as connection:
        return jpeg_of_caption(kept_picture(connection, id), id)
