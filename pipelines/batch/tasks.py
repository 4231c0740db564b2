"""What workers do. Each task imports its own libraries, so the parent can name tasks without loading those."""

import os
import platform
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from indexer.errors import MediaError
from indexer.model import Caption, SegmentResult
from indexer.ocr.languages import check_engine
from indexer.settings import Settings
from indexer.video.info import Segment, VideoInfo
from pipelines.batch.discover import DiskFile
from pipelines.batch.identity import digest_of
from pipelines.batch.packing import PackedCaptions
from pipelines.batch.worker import OnProgress

_QUICK_BYTES = 32 << 20  # a file up to this size is hashed while planning, in a few hundredths of a second
_SHORTEST_HALF_SECONDS = 20.0  # shorter halves do not pay, since the text at a seam is read twice
_check_engine_once = cache(check_engine)


class Subtitles(NamedTuple):
    captions: PackedCaptions
    problems: list[str]
    whole: bool = True  # false when another try may give more


class Plan(NamedTuple):
    info: VideoInfo
    segments: list[Segment]
    digest: str  # empty for a file that is large enough to be worth a task of its own
    timebase: str


def plan(file: DiskFile, settings: Settings, on_progress: OnProgress) -> Plan | None:
    """Open a file and plan its segments. None means skip it.

    That is for a file of unknown extension that is not media, and for audio without a sidecar that was found in a
    folder.
    """
    from indexer.video.decoding.segments import plan_segments
    from indexer.video.demux.opening import SoundOnlyError
    from indexer.video.probe import probe

    path = _reach(file, settings)
    try:
        info = probe(path, settings, allow_sound=bool(file.sidecars))
    except MediaError as error:
        if file.doubtful or (isinstance(error, SoundOnlyError) and not file.named):
            return None
        raise
    quick_digest = digest_of(file.path, on_progress) if file.stamp.size <= _QUICK_BYTES else ""
    # A short video is halved, so that no core waits long for the last one. The cuts depend only on the file, so its
    # captions are the same with any number of cores.
    seconds = min(settings.segment_seconds, max((info.duration or 0) / 2, _SHORTEST_HALF_SECONDS))
    return Plan(info, plan_segments(path, info, seconds), quick_digest, timebase(file, settings, on_progress))


def timebase(file: DiskFile, settings: Settings, on_progress: OnProgress) -> str:
    """The file's timebase, in the form that the archive stores."""
    from indexer.video.decoding.timecodes import read_timebase

    path = _reach(file, settings)
    if not os.access(path, os.R_OK):  # so that a later run looks again
        raise MediaError("cannot read the file")
    return str(read_timebase(path, settings) or "")


def read_segment(
    file: DiskFile, info: VideoInfo, segment: Segment, settings: Settings, on_progress: OnProgress
) -> SegmentResult:
    from pipelines.extract import extract_segment

    return extract_segment(_reach(file, settings), info, segment, settings, on_progress)


def digest(file: DiskFile, settings: Settings, on_progress: OnProgress) -> str:
    return digest_of(str(_reach(file, settings)), on_progress)


def read_tracks(file: DiskFile, info: VideoInfo, settings: Settings, on_progress: OnProgress) -> Subtitles:
    from pipelines.subtitles import read_subtitles

    captions, problems = read_subtitles(_reach(file, settings), info, settings, on_progress=on_progress)
    packed = PackedCaptions()
    packed.extend(captions, on_progress)
    return Subtitles(packed, problems)


def read_sidecars(file: DiskFile, on_progress: OnProgress) -> Subtitles:
    from indexer.subtitles.sidecars import read_sidecar

    captions, problems = PackedCaptions(), []
    for path in map(Path, file.sidecars):
        try:
            captions.extend(read_sidecar(path), on_progress)
        except MediaError as error:
            problems.append(f"sidecar {path.name}: {error}")
    # No captions at all may mean a failed copy.
    return Subtitles(captions, problems, whole=bool(captions) and not problems)


def join_segments(results: Sequence[SegmentResult], on_progress: OnProgress) -> list[Caption]:
    from indexer.captions.assemble import assemble

    return assemble(results, on_progress)


def _reach(file: DiskFile, settings: Settings) -> Path:
    """The file's path. On a cluster, this first checks that this machine has the engine and sees the same file."""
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
        if size < file.stamp.size:  # a larger file is a recording that has grown
            raise MediaError(f"the worker on {platform.node()} sees another file at this path")
    return path
