"""One file's way from its plan to the archive, as steps that workers can take in any order."""

import hashlib
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from importlib.metadata import version
from typing import Any

from indexer.model import Caption, FileState, SegmentResult, TimeRange
from indexer.settings import Settings
from indexer.store.records import VideoRecord
from indexer.times import format_time
from indexer.video.records import Segment
from pipelines.batch import checkpoints, tasks
from pipelines.batch.identity import fingerprint_of, sidecars_stamp, stamp_of
from pipelines.batch.ledger import Ledger
from pipelines.batch.report import FileResult, result_of
from pipelines.batch.survey import Order
from pipelines.batch.worker import Task

_VERSION = version("capdex")
_PIXELS_A_BYTE = 50  # a compressed byte takes about as long to decode as this many pixels
_TEXT_PIXELS_A_SECOND = 10e6  # what reading text adds to a second of video, in the same unit
_GAP_SECONDS = 1e-3  # unread ranges closer than this are one
_RANGES_IN_A_REASON = 3


@dataclass(frozen=True, slots=True)
class Batch:
    """What all files of a run share."""

    ledger: Ledger
    settings: Settings
    recipe: str


@dataclass(slots=True, eq=False)
class Step:
    job: "Job"
    task: Task[Any]
    then: Callable[[Any], Iterable["Step"]]  # takes the task's result
    cost: float | None = None  # estimated, in pixels to decode; None for a short step that others wait on
    segment: Segment | None = None
    reached: float = 0  # the last value that the task reported


class Job:
    def __init__(self, order: Order, batch: Batch) -> None:
        self.file = order.file
        self.ended = False
        self.result: FileResult | None = None  # stays None for a file that proves not to be media
        self.plan: tasks.Plan | None = None
        self.segments: dict[int, SegmentResult] = {}
        self._order, self._batch, self._ledger = order, batch, batch.ledger
        self._extras: tasks.Extras | None = None
        self._record = VideoRecord(self.file.path)

    def begin(self) -> list[Step]:
        """Note the file as it is now, before anything reads it: a later change is then noticed."""
        batch, path = self._batch, self.file.path
        if (stamp := stamp_of(path)) is None:
            self._vanish()
            return []
        self.file = replace(self.file, stamp=stamp)
        sidecars = sidecars_stamp(self.file.sidecars)
        if self._order.sidecars_only:
            self._record = replace(self._ledger.known[path], sidecars=sidecars)
            return [Step(self, partial(tasks.read_sidecars, self.file), self._store_sidecars)]
        self._record = VideoRecord(
            path,
            sampling=batch.settings.sampling,
            recipe=batch.recipe,
            version=_VERSION,
            size=stamp.size,
            modified_ns=stamp.modified_ns,
            sidecars=sidecars,
        )
        with suppress(OSError):  # the worker will name the cause
            self._record = replace(self._record, fingerprint=fingerprint_of(path))
        return [Step(self, partial(tasks.plan, self.file, batch.settings), self._planned)]

    def fail(self, reason: str) -> None:
        """A failure never takes captions away: those of an earlier reading stay until one succeeds."""
        path, earlier = self.file.path, self._ledger.known.get(self.file.path)
        if stamp_of(path) is None:
            self._vanish()
            return
        if earlier and earlier.digest:
            reason += "; what was read before is kept"
            self._ledger.writer.update({path: replace(earlier, state=FileState.FAILED, reason=reason)})
        else:
            failed = replace(self._record, state=FileState.FAILED, reason=reason, indexed_at=time.time())
            self._ledger.writer.store(failed, [])
        self._end(FileResult(path, FileState.FAILED, reason))

    def _planned(self, plan: tasks.Plan | None) -> Iterable[Step]:
        if plan is None:
            self._end(None)
            return
        self.plan, info, settings = plan, plan.info, self._batch.settings
        self._resume(plan)
        pixels_a_second = info.width * info.height * info.frame_rate + _TEXT_PIXELS_A_SECOND
        cost = (info.duration or 0) * pixels_a_second + self.file.stamp.size * _PIXELS_A_BYTE
        if plan.extras:
            yield from self._extras_read(plan.extras)
        else:
            extras = partial(tasks.read_extras, self.file, info, settings)
            yield Step(self, extras, self._extras_read, cost if info.closed_captions else self.file.stamp.size)
        for segment in plan.segments:
            if segment.index not in self.segments:
                task = partial(tasks.read_segment, self.file, info, segment, settings)
                share = (segment.end - segment.start) / info.duration if info.duration else 1
                yield Step(self, task, partial(self._segment_read, segment), cost * share, segment)

    def _resume(self, plan: tasks.Plan) -> None:
        if stored := self._ledger.checkpoints(self.file.path):
            for segment in plan.segments:
                if result := checkpoints.decode(stored.get(self._key(segment), b"")):
                    self.segments[segment.index] = result

    def _key(self, segment: Segment) -> str:
        return hashlib.sha256(ascii((replace(self._record, sidecars=""), segment)).encode()).hexdigest()[:32]

    def _segment_read(self, segment: Segment, result: SegmentResult) -> Iterable[Step]:
        assert self.plan
        self.segments[segment.index] = result
        # Unread time may be a disk that went away for a while, so it is tried again.
        if len(self.plan.segments) > 1 and not result.unread and stamp_of(self.file.path) == self.file.stamp:
            self._ledger.writer.checkpoint(self.file.path, self._key(segment), checkpoints.encode(result))
        return self._join_when_ready()

    def _extras_read(self, extras: tasks.Extras) -> Iterable[Step]:
        self._extras = extras
        return self._join_when_ready()

    def _join_when_ready(self) -> Iterable[Step]:
        assert self.plan
        if self._extras and len(self.segments) == len(self.plan.segments):
            results = [result for _, result in sorted(self.segments.items())]
            yield Step(self, partial(tasks.join_segments, results, self.plan.info), self._store)

    def _store(self, screen: list[Caption]) -> Iterable[Step]:
        assert self.plan and self._extras
        info, (digest, tracks, sidecars) = self.plan.info, self._extras
        if (stamp := stamp_of(self.file.path)) is None:
            self._vanish()
            return []
        unread = _joined(span for result in self.segments.values() for span in result.unread)
        problems = [_unread_reason(unread)] * bool(unread) + tracks.problems
        if stamp != self.file.stamp:
            problems, digest = ["it changed while it was read; the next run reads it again"], ""
        captions = sorted(screen + tracks.captions + sidecars.captions, key=lambda caption: caption.start)
        unreadable = sum(not caption.text for caption in captions)
        record = replace(
            self._record,
            state=FileState.PARTIAL if problems else FileState.INDEXED if captions else FileState.NO_TEXT,
            reason="; ".join(problems) or None,
            duration=max(info.duration or 0, *(result.span.end for result in self.segments.values())),
            width=info.width,
            height=info.height,
            unread=unread,
            unreadable=unreadable,
            indexed_at=time.time(),
            digest=digest,
            sidecar_problem="; ".join(sidecars.problems) or None,
        )
        self._ledger.writer.store(record, captions)
        self._end(result_of(record, len(captions) - unreadable))
        return []

    def _store_sidecars(self, sidecars: tasks.Subtitles) -> Iterable[Step]:
        record = replace(self._record, sidecar_problem="; ".join(sidecars.problems) or None)
        state = self._ledger.writer.store_sidecars(record, sidecars.captions)
        self._end(result_of(replace(record, state=state), len(sidecars.captions)))
        return []

    def _vanish(self) -> None:
        self._end(FileResult(self.file.path, FileState.MISSING, "it disappeared during the run"))

    def _end(self, result: FileResult | None) -> None:
        self.ended, self.result, self.segments, self._extras = True, result, {}, None


def _joined(spans: Iterable[TimeRange]) -> tuple[TimeRange, ...]:
    joined: list[TimeRange] = []
    for start, end in sorted(spans):
        if joined and start <= joined[-1].end + _GAP_SECONDS:
            start, end = joined[-1].start, max(end, joined.pop().end)
        joined.append(TimeRange(float(start), float(end)))
    return tuple(joined)


def _unread_reason(unread: tuple[TimeRange, ...]) -> str:
    shown = [f"{format_time(start, 1)}-{format_time(end, 1)}" for start, end in unread[:_RANGES_IN_A_REASON]]
    more = f" and {len(unread) - len(shown)} more" if len(unread) > len(shown) else ""
    return f"damaged or cut off: could not read {', '.join(shown)}{more}"
