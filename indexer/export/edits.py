"""Hits as a sequence for an edit suite: a CMX 3600 edit decision list, or an OpenTimelineIO file."""

import json
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from pathlib import PurePath
from typing import Any, NamedTuple

from indexer.errors import InputError
from indexer.export.text import plain
from indexer.records.hits import Hit
from indexer.records.stored import Video
from indexer.times.timecode import Timebase

_USUAL_RATE = Fraction(25)  # of a sequence that has only stills and sound
_RECORD_START = "01:00:00:00"  # where sequences begin by custom


class Event(NamedTuple):
    """One hit's frames, numbered from timecode 00:00:00:00."""

    video: Video
    timebase: Timebase
    first: int
    length: int
    text: str


def events_of(hits: Sequence[Hit], videos: Mapping[int, Video]) -> list[Event]:
    """Stills and sound have no frames of their own, and are counted at the rate of the first video."""
    rate = next((hit.caption.timebase.rate for hit in hits if hit.caption.timebase), _USUAL_RATE)
    events = []
    for hit in hits:
        video = videos[hit.caption.video_id]
        timebase = hit.caption.timebase or Timebase(rate)
        first = max(timebase.count_at(hit.caption.start), timebase.start_count)
        length = max(timebase.count_at(hit.appearances[0].end) - first, 1)
        events.append(Event(video, timebase, first, length, plain(hit.text.replace("\n", " / "))))
    return events


def events_as_edl(events: Sequence[Event], title: str) -> Iterator[str]:
    """The text of an EDL. OpenTimelineIO's adapter is not used, since it turns all 29.97 timecode into drop-frame."""
    if len(rates := {event.timebase.rate for event in events}) > 1:
        listed = ", ".join(f"{float(rate):.5g}" for rate in sorted(rates))
        raise InputError(
            f"an EDL has one frame rate, and these hits have {listed}; use --format otio, or choose videos of one rate"
        )
    yield f"TITLE: {plain(title)}\r\n"
    if not events:
        return
    sequence, drop_frame = events[0].timebase, None
    position = sequence.count_of(_RECORD_START)
    for number, (video, source, first, length, text) in enumerate(events, 1):
        if source.drop_frame != drop_frame:
            drop_frame = source.drop_frame
            yield f"FCM: {'DROP' if drop_frame else 'NON-DROP'} FRAME\r\n"
        first = source.count_of(source.label(first))  # wraps around at midnight
        points = (source, first), (source, first + length), (sequence, position), (sequence, position + length)
        timecodes = " ".join(timebase.label(count, past_midnight=True) for timebase, count in points)
        yield f"\r\n{number:03}  AX       V     C        {timecodes}\r\n"
        yield f"* FROM CLIP NAME: {plain(PurePath(video.path).name)}\r\n* FROM CLIP: {plain(video.path)}\r\n"
        yield f"* COMMENT: {text}\r\n"
        position += length


def events_as_otio(events: Sequence[Event], title: str) -> Iterator[str]:
    """The text of an OTIO file, in the schemas that every version of OpenTimelineIO reads."""
    sequence = events[0].timebase if events else Timebase(_USUAL_RATE)
    track = _object("Track.1", name="Hits", kind="Video", children=[_clip(event) for event in events])
    timeline = _object(
        "Timeline.1",
        name=plain(title),
        global_start_time=_time(sequence.count_of(_RECORD_START), sequence),
        tracks=_object("Stack.1", name="tracks", children=[track]),
    )
    yield json.dumps(timeline, indent=2) + "\n"


def _clip(event: Event) -> dict[str, Any]:
    video, timebase, first, length, text = event
    frames = max(timebase.count_at(video.duration), first + length) - timebase.start_count
    path = PurePath(video.path)
    whole = _range(timebase.start_count, frames, timebase)
    return _object(
        "Clip.1",
        name=plain(path.name),
        source_range=_range(first, length, timebase),
        media_reference=_object("ExternalReference.1", target_url=path.as_uri(), available_range=whole),
        markers=[_object("Marker.2", name=text, color="YELLOW", marked_range=_range(first, length, timebase))],
    )


def _range(first: int, length: int, timebase: Timebase) -> dict[str, Any]:
    return _object("TimeRange.1", start_time=_time(first, timebase), duration=_time(length, timebase))


def _time(frames: int, timebase: Timebase) -> dict[str, Any]:
    return _object("RationalTime.1", rate=float(timebase.rate), value=float(frames))


def _object(schema: str, **values: Any) -> dict[str, Any]:
    return {"OTIO_SCHEMA": schema, **values}
