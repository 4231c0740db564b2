"""What workers do. Each task imports its libraries itself, because the parent only names tasks and never runs one."""

import platform
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from indexer.errors import MediaError
from indexer.model import Caption, SegmentResult
from indexer.ocr.languages import check_engine
from indexer.settings import Settings
from indexer.video.records import Segment, VideoInfo
from pipelines.batch.discover import Found
from pipelines.batch.identity import digest_of
from pipelines.batch.worker import OnProgress

_QUICK_BYTES = 32 << 20  # hashed in a few hundredths of a second
_SHORTEST_HALF_SECONDS = 20.0  # text on screen at a seam is read twice
_check_engine_once = cache(check_engine)


class Subtitles(NamedTuple):
    captions: list[Caption]
    problems: list[str]


class Extras(NamedTuple):
    """All that a file gives besides its pictures."""

    digest: str
    tracks: Subtitles
    sidecars: Subtitles


class Plan(NamedTuple):
    info: VideoInfo
    segments: list[Segment]
    extras: Extras | None  # when they are too quick to be worth a task, or a worker, of their own


def plan(file: Found, settings: Settings, on_progress: OnProgress) -> Plan | None:
    """None for a doubtful file that is not media."""
    from indexer.video.probe import probe
    from indexer.video.segments import plan_segments

    path = _reach(file, settings)
    try:
        info = probe(path, settings)
    except MediaError:
        if file.doubtful:
            return None
        raise
    quick = file.stamp.size <= _QUICK_BYTES and not (info.subtitles or info.closed_captions)
    extras = read_extras(file, info, settings, on_progress) if quick else None
    # A short video is halved, so that no core waits long for the last one. This depends on the file alone, never
    # on the cores or the other files, so that its captions do not either.
    seconds = min(settings.segment_seconds, max((info.duration or 0) / 2, _SHORTEST_HALF_SECONDS))
    return Plan(info, plan_segments(path, info, seconds), extras)


def read_segment(
    file: Found, info: VideoInfo, segment: Segment, settings: Settings, on_progress: OnProgress
) -> SegmentResult:
    from pipelines.extract import extract_segment

    return extract_segment(_reach(file, settings), info, segment, settings, on_progress)


def read_extras(file: Found, info: VideoInfo, settings: Settings, on_progress: OnProgress) -> Extras:
    path, tracks = _reach(file, settings), Subtitles([], [])
    if info.subtitles or info.closed_captions:
        from pipelines.subtitles import read_subtitles

        tracks = Subtitles(*read_subtitles(path, info, settings, on_progress=on_progress))
    return Extras(digest_of(file.path, on_progress), tracks, read_sidecars(file, on_progress))


def read_sidecars(file: Found, on_progress: OnProgress) -> Subtitles:
    from indexer.subtitles.sidecars import read_sidecar

    subtitles = Subtitles([], [])
    for path in map(Path, file.sidecars):
        try:
            subtitles.captions.extend(read_sidecar(path))
        except MediaError as error:
            subtitles.problems.append(f"sidecar {path.name}: {error}")
        on_progress(len(subtitles.captions))
    return subtitles


def join_segments(results: Sequence[SegmentResult], info: VideoInfo, on_progress: OnProgress) -> list[Caption]:
    from indexer.captions.assemble import assemble

    return assemble(results, info.width, info.height).captions


def _reach(file: Found, settings: Settings) -> Path:
    """The file's path, once it is clear that this machine can do the work."""
    path = Path(file.path)
    if settings.scheduler:
        _check_engine_once(settings.ocr, settings.lang)
        try:
            size = path.stat().st_size
        except OSError as error:
            raise MediaError(
                f"the worker on {platform.node()} cannot see this file ({error.strerror}); "
                "every machine needs it at the same path"
            ) from error
        if size < file.stamp.size:  # larger is a recording that goes on
            raise MediaError(f"the worker on {platform.node()} sees another file at this path")
    return path
