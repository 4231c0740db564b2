"""The API's JSON objects. They have the fields that the commands print with --json, and the ids that routes take."""

from dataclasses import asdict
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field
from starlette.responses import JSONResponse

from indexer.export.tables import caption_object, hit_object
from indexer.export.text import json_line
from indexer.model import FileState, Kind, Source
from indexer.records import hits, stored
from indexer.times.timecode import Timebase
from pipelines.web.names import Names


class Json(JSONResponse):
    """Routes return this, and the models below only describe it: pydantic refuses undecodable file names."""

    def render(self, content: Any) -> bytes:
        return json_line(content).encode()


def caption_reply(caption: stored.StoredCaption) -> dict[str, Any]:
    picture = f"api/captions/{caption.id}/picture" if caption.box else None
    return {"id": caption.id, "video_id": caption.video_id, **caption_object(caption), "picture": picture}


def hit_reply(hit: hits.Hit, names: Names) -> dict[str, Any]:
    return {
        **caption_reply(hit.caption),
        **hit_object(hit),
        "name": names.of(hit.caption.video),
        "timecode": hit.caption.timebase and hit.caption.timebase.timecode(hit.caption.moment),
        "ids": [shown.caption_id for shown in hit.appearances],
        "others": [caption_reply(caption) | {"spans": spans} for caption, spans in hit.others],
        "reading_order": [caption.id for caption, _ in hit.excerpts],
    }


def results_reply(results: hits.Results, names: Names) -> dict[str, Any]:
    return {
        "query": results.query,
        "total": results.total,
        "total_appearances": results.total_appearances,
        "hits": [hit_reply(hit, names) for hit in results.hits],
    }


def video_reply(video: stored.Video) -> dict[str, Any]:
    reply = {"video" if name == "path" else name: value for name, value in asdict(video).items()}
    reply["aired"] = video.aired and video.aired.isoformat()
    reply["timebase"] = video.timebase and timebase_reply(video.timebase)
    return reply


def timebase_reply(timebase: Timebase) -> dict[str, Any]:
    return {
        "rate": float(timebase.rate),
        "start": timebase.start,
        "start_time": timebase.start_time,
        "start_frame": timebase.start_count,
        "drop_frame": timebase.drop_frame,
    }


def correction_reply(correction: stored.Correction, names: Names) -> dict[str, Any]:
    picture = f"api/corrections/{correction.id}/picture"
    return asdict(correction) | {"name": names.of(correction.video), "picture": picture}


Name = Annotated[str, Field(description="The shortest ending of the path that no other in the archive has")]


class _Reply(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Problem(_Reply):
    detail: Annotated[str, Field(description="What is wrong, in words")]


class Caption(_Reply):
    id: Annotated[int, Field(description="Changes when its video is read again")]
    video_id: int
    video: Annotated[str, Field(description="The file's path")]
    start: Annotated[float, Field(description="Seconds: the first frame with the text")]
    end: Annotated[float, Field(description="Seconds: the first frame without it")]
    text: Annotated[str, Field(description="Plain text; a line feed parts its lines. Empty if it could not be read")]
    kind: Kind
    box: Annotated[list[int] | None, Field(description="Left, top, right, bottom in the picture as displayed")]
    confidence: Annotated[float, Field(description="From 0 to 1")]
    source: Source
    moment: Annotated[float, Field(description="Seconds: when it is whole and clearest, and stands at `box`")]
    aired: Annotated[str | None, Field(description="When it was on air, in ISO 8601")]
    timecode_in: Annotated[str | None, Field(description="The file's own timecode at `start`")]
    timecode_out: Annotated[str | None, Field(description="The same at `end`")]
    fields: Annotated[dict[str, str], Field(description="Its video's catalogue fields")]
    picture: Annotated[str | None, Field(description="The address of its picture, from the server's root")]


class Excerpt(Caption):
    spans: Annotated[list[list[int]], Field(description="Start and end of each match in the text, in code points")]


class Hit(Excerpt):
    name: Name
    timecode: Annotated[str | None, Field(description="The file's own timecode at `moment`")]
    near: Annotated[bool, Field(description="It matched only in another spelling or form")]
    times: Annotated[list[list[float]], Field(description="Start and end of each appearance folded into this hit")]
    ids: Annotated[list[int], Field(description="The caption id of each of those")]
    jump_times: Annotated[list[float], Field(description="The time to open each of those at")]
    others: Annotated[
        list[Excerpt], Field(description="The cues that a phrase runs into, or the rest of a slide's words")
    ]
    reading_order: Annotated[list[int], Field(description="The ids of this caption and those, as they are read")]
    missing: Annotated[bool, Field(description="Its file is not there now")]
    link: Annotated[str, Field(description="A file URL with #t=, on the server's machine")]
    command: Annotated[str, Field(description="A shell command that opens the hit on the server's machine")]


class Suggestion(_Reply):
    query: Annotated[str | None, Field(description="One like yours that has hits with the same filters")]


class Results(_Reply):
    query: Annotated[str, Field(description="As it was searched: with a star, if its last word was completed")]
    total: Annotated[int, Field(description="Hits on all pages")]
    total_appearances: Annotated[int, Field(description="Captions in those hits")]
    hits: list[Hit]


class Captions(_Reply):
    captions: list[Caption]


class Stat(_Reply):
    path: Annotated[str, Field(description="The video or folder")]
    name: Name
    video_id: int | None
    appearances: Annotated[int, Field(description="Exact hits")]
    seconds: Annotated[float, Field(description="Their time on screen; overlaps count once")]
    near_appearances: int
    near_seconds: Annotated[float, Field(description="What near hits add to that time")]
    share: Annotated[float | None, Field(description="`seconds` as a part of `indexed_seconds`, from 0 to 1")]
    indexed_seconds: Annotated[
        float, Field(description="The length of the video, or of all videos in and below the folder")
    ]
    group: Annotated[dict[str, str | None], Field(description="The value of each thing that rows are grouped by")]
    query: str


class Stats(_Reply):
    total: Annotated[int, Field(description="Rows on all pages")]
    rows: list[Stat]


class Point(_Reply):
    appearances: int
    seconds: float
    near_appearances: int
    near_seconds: float
    indexed_seconds: float


class Line(_Reply):
    query: str
    value: Annotated[str | None, Field(description="Of the field `split`; null for the videos without one")]
    points: Annotated[list[Point | None], Field(description="One for each period; null where nothing was indexed")]


class Period(_Reply):
    name: Annotated[str, Field(description="2024-03-12, 2024-W11, 2024-03 or 2024")]
    since: Annotated[str, Field(description="With `until`, the filter that lists its hits")]
    until: str


class Trend(_Reply):
    period: str
    by: Annotated[str, Field(description="With this, /api/stats.csv gives the chart's data")]
    periods: Annotated[list[Period], Field(description="All from the first to the last that was indexed")]
    lines: Annotated[list[Line], Field(description="At most eight")]
    values_left_out: Annotated[int, Field(description="Those with the least time on screen, which have no line")]
    undated_appearances: Annotated[int, Field(description="In videos without a date, which are in no point")]


class FieldValue(_Reply):
    value: str
    videos: Annotated[int, Field(description="How many have it")]


class CatalogueField(_Reply):
    name: str
    total: Annotated[int, Field(description="How many values it has, listed or not")]
    values: list[FieldValue]


class Fields(_Reply):
    fields: list[CatalogueField]
    first_aired: Annotated[str | None, Field(description="A date; null if no video has one")]
    last_aired: str | None


class Clock(_Reply):
    rate: Annotated[float, Field(description="Frames a second")]
    start: Annotated[str | None, Field(description="The file's own start timecode")]
    start_time: Annotated[float, Field(description="Seconds: when the frame of that timecode shows")]
    start_frame: Annotated[int, Field(description="That frame's number, counted from 00:00:00:00")]
    drop_frame: bool


class Video(_Reply):
    id: Annotated[int, Field(description="Stays when the file is moved or read again")]
    video: Annotated[str, Field(description="The file's path")]
    state: FileState
    reason: Annotated[str | None, Field(description="Why it is partial, failed or missing")]
    duration: Annotated[float, Field(description="Seconds")]
    width: Annotated[int, Field(description="Of the picture as displayed")]
    height: int
    size: Annotated[int, Field(description="Bytes, when it was indexed")]
    sampling: Annotated[str, Field(description="adaptive, or keyframes after only a first pass")]
    captions: Annotated[int, Field(description="How many it has")]
    unreadable: Annotated[int, Field(description="How many more were seen, but could not be read")]
    unread: Annotated[list[list[float]], Field(description="Start and end of each part that could not be read")]
    fields: Annotated[dict[str, str], Field(description="From the catalogue")]
    aired: Annotated[str | None, Field(description="When it starts, in ISO 8601")]
    timebase: Annotated[Clock | None, Field(description="How it counts its frames")]
    outdated: Annotated[bool, Field(description="It was read by an older method")]


class Videos(_Reply):
    total: Annotated[int, Field(description="Files on all pages")]
    videos: list[Video]


class Overview(_Reply):
    files: int
    states: Annotated[dict[str, int], Field(description="How many files are in each state")]
    captions: int
    duration: Annotated[float, Field(description="Seconds of video")]


class Activity(_Reply):
    indexing: Annotated[bool, Field(description="A command is writing to the archive now")]
    revision: Annotated[str, Field(description="Changes whenever the archive does")]


class Place(_Reply):
    path: Annotated[str, Field(description="A value for the parameter `video`")]
    name: Name
    folder: bool


class Places(_Reply):
    places: list[Place]


class Time(_Reply):
    seconds: float


class Chapter(_Reply):
    start: float
    end: float
    title: str


class Chapters(_Reply):
    chapters: list[Chapter]


class SoundTrack(_Reply):
    number: Annotated[int, Field(description="From 1, among the file's sound tracks")]
    language: str | None
    title: str | None


class Playback(_Reply):
    mode: Annotated[
        str, Field(description="original (play /file), converted (/preview), still (/frame) or unavailable")
    ]
    type: Annotated[str | None, Field(description="The media type of an original")] = None
    reason: Annotated[str | None, Field(description="Why it is unavailable, or may not match its captions")] = None
    tracks: list[SoundTrack]
    track: Annotated[int | None, Field(description="The first that is not silent; any other needs /preview")]


class Reviewed(Caption):
    name: Name


class Review(_Reply):
    total: Annotated[int, Field(description="Captions on all pages")]
    more: Annotated[bool, Field(description="There is a page after this one")]
    captions: list[Reviewed]


class Correction(_Reply):
    id: Annotated[int, Field(description="The caption's")]
    video_id: int
    video: Annotated[str, Field(description="The file's path")]
    name: Name
    start: float
    end: float
    read_text: Annotated[str, Field(description="As it was read")]
    read_kind: Kind
    text: Annotated[str | None, Field(description="As it was corrected; null where the reading stands")]
    kind: Kind | None
    hidden: bool
    matched: Annotated[bool, Field(description="False while the video's latest reading has no such caption")]
    made_at: Annotated[float, Field(description="Unix time")]
    picture: Annotated[str, Field(description="The address of its picture, if it had one")]


class Corrections(_Reply):
    total: Annotated[int, Field(description="On all pages")]
    corrections: list[Correction]
