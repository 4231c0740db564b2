"""Takes one file from its plan to the archive, as steps that workers can do in any order."""

import hashlib
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from importlib.metadata import version
from itertools import chain
from typing import Any

from indexer.model import Caption, FileState, SegmentResult, Source, TimeRange
from indexer.store.rows import VideoRow
from indexer.video.info import Segment, VideoInfo
from pipelines.batch import checkpoints, recording, tasks
from pipelines.batch.gaps import Gaps
from pipelines.batch.identity import fingerprint_of, sidecars_stamp, stamp_of
from pipelines.batch.keeping import not_repeated, seen_in
from pipelines.batch.ledger import Ledger
from pipelines.batch.packing import PackedCaptions
from pipelines.batch.report import FileResult, result_of
from pipelines.batch.survey import Assignment
from pipelines.batch.worker import Task

_VERSION = version("capdex")
_PIXELS_A_BYTE = 50  # a compressed byte takes about as long to decode as this many pixels
_TEXT_PIXELS_A_SECOND = 10e6  # what reading text adds to a second of video, in the same unit


def _cost(info: VideoInfo, size: int) -> float:
    pixels_a_second = info.width * info.height * info.frame_rate + _TEXT_PIXELS_A_SECOND
    return (info.duration or 0) * pixels_a_second + size * _PIXELS_A_BYTE


def segment_cost(info: VideoInfo, size: int, segment: Segment) -> float:
    """A guess of the work that a segment takes, in pixels to decode."""
    return _cost(info, size) * ((segment.end - segment.start) / info.duration if info.duration else 1)


@dataclass(slots=True, eq=False)
class Step:
    job: "Job"
    task: Task[Any]
    then: Callable[[Any], object]  # takes the task's result
    otherwise: Callable[[str], object]  # takes the reason why it failed
    cost: float | None = None  # estimated, in pixels to decode; None for a short step that others wait on
    segment: Segment | None = None
    reached: float = 0  # the last value that the task reported


class Job:
    """The work on one file. A failed step loses only its own part: a segment, the subtitle tracks or the sidecars."""

    def __init__(self, assignment: Assignment, ledger: Ledger) -> None:
        self.file = assignment.file
        self.ended = False
        self.result: FileResult | None = None  # stays None for a file that proves not to be media
        self.plan: tasks.Plan | None = None
        self.segments: dict[int, SegmentResult] = {}
        self._assignment, self._ledger, self._settings = assignment, ledger, assignment.method.settings
        self._record = VideoRow(self.file.path)
        self._gaps = Gaps()
        self._digest = ""
        self._tracks = self._sidecars = tasks.Subtitles(PackedCaptions(), [])
        self._new_steps: list[Step] = []
        self._steps_under_way = 0

    def begin(self) -> list[Step]:
        """The first steps. The file's size and date are noted first, so that a change during reading is noticed."""
        if (stamp := stamp_of(self.file.path)) is None:
            self._vanish()
        else:
            self.file = replace(self.file, stamp=stamp)
            self._begin()
        return self._next_steps()

    def step_ended(self) -> list[Step]:
        """The steps that follow, once a step's `then` or `otherwise` has run."""
        self._steps_under_way -= 1
        return self._next_steps()

    def _next_steps(self) -> list[Step]:
        if not (self.ended or self._new_steps or self._steps_under_way):
            self._join()
        steps, self._new_steps = self._new_steps, []
        self._steps_under_way += len(steps)
        return steps

    def _begin(self) -> None:
        path, method, sidecars = self.file.path, self._assignment.method, sidecars_stamp(self.file.sidecars)
        if self._assignment.sidecars_only:
            self._record = replace(self._ledger.known[path], sidecars=sidecars)
            self._read_sidecars()
            return
        self._record = VideoRow(
            path,
            sampling=self._settings.sampling,
            recipe=method.recipe,
            settings=method.kept,
            version=_VERSION,
            size=self.file.stamp.size,
            modified_ns=self.file.stamp.modified_ns,
            sidecars=sidecars,
        )
        with suppress(OSError):  # the worker will name the cause
            self._record = replace(self._record, fingerprint=fingerprint_of(path, self.file.stamp.size))
        if method.problem:
            self._fail(method.problem)
        else:
            self._add(partial(tasks.plan, self.file, self._settings), self._planned, self._fail)

    def _add(self, task: Task[Any], *details: Any) -> None:
        self._new_steps.append(Step(self, task, *details))

    def _planned(self, plan: tasks.Plan | None) -> None:
        if plan is None:
            self._skip()
            return
        self.plan, self._digest, info, size = plan, plan.digest, plan.info, self.file.stamp.size
        if not plan.digest:
            self._add(partial(tasks.digest, self.file, self._settings), self._digest_read, self._fail, size)
        if info.subtitles or info.closed_captions:
            task = partial(tasks.read_tracks, self.file, info, self._settings)
            self._add(task, self._tracks_read, self._tracks_failed, _cost(info, size) if info.closed_captions else size)
        self._read_sidecars()
        stored = self._ledger.checkpoints(self.file.path)
        for segment in plan.segments:
            if (saved := stored.get(self._key(segment))) and (result := checkpoints.decode(saved)):
                self.segments[segment.index] = result
            else:
                self._add(
                    partial(tasks.read_segment, self.file, info, segment, self._settings),
                    partial(self._segment_read, segment),
                    partial(self._segment_failed, segment),
                    segment_cost(info, size, segment),
                    segment,
                )

    def _key(self, segment: Segment) -> str:
        """A checkpoint's key: a digest of everything that the segment's result depends on."""
        record = replace(self._record, sidecars="", settings=None)
        return hashlib.sha256(ascii((record, segment)).encode()).hexdigest()[:32]

    def _segment_read(self, segment: Segment, result: SegmentResult) -> None:
        assert self.plan
        self.segments[segment.index] = result
        self._gaps.add(result.unread, result.problems)
        if len(self.plan.segments) > 1 and not result.unread and stamp_of(self.file.path) == self.file.stamp:
            self._ledger.writer.checkpoint(self.file.path, self._key(segment), checkpoints.encode(result))

    def _segment_failed(self, segment: Segment, reason: str) -> None:
        self._gaps.add([TimeRange(segment.start, segment.end)], [reason])

    def _digest_read(self, digest: str) -> None:
        self._digest = digest

    def _tracks_read(self, tracks: tasks.Subtitles) -> None:
        self._tracks = tracks

    def _tracks_failed(self, reason: str) -> None:
        self._tracks = tasks.Subtitles(PackedCaptions(), [f"subtitle tracks: {reason}"], whole=False)

    def _read_sidecars(self) -> None:
        if self.file.sidecars:
            self._add(partial(tasks.read_sidecars, self.file), self._sidecars_read, self._sidecars_failed)

    def _sidecars_read(self, sidecars: tasks.Subtitles) -> None:
        self._sidecars = sidecars

    def _sidecars_failed(self, reason: str) -> None:
        self._sidecars = tasks.Subtitles(PackedCaptions(), [f"sidecars: {reason}"], whole=False)

    def _join(self) -> None:
        self._record = replace(self._record, sidecar_problem="; ".join(self._sidecars.problems) or None)
        if self.plan is None:
            self._store_sidecars()
        elif self.segments:
            results = [result for _, result in sorted(self.segments.items())]
            self._add(partial(tasks.join_segments, results), self._store, self._fail)
        elif self.plan.segments and not (self._tracks.captions or self._sidecars.captions):
            self._fail("; ".join(self._gaps.causes))
        else:
            self._store([])

    def _store(self, screen: list[Caption]) -> None:
        assert self.plan
        path, info, ledger = self.file.path, self.plan.info, self._ledger
        if (stamp := stamp_of(path)) is None:
            self._vanish()
            return
        problems, digest = self._gaps.reasons + self._tracks.problems, self._digest
        if growing := stamp != self.file.stamp or (bool(problems) and self._is_being_written()):
            problems, digest = [recording.REASON], ""
        unreadable = sum(not caption.text for caption in chain(screen, self._tracks.captions))
        count = len(screen) + len(self._tracks.captions) + len(self._sidecars.captions) - unreadable
        record = replace(
            self._record,
            state=FileState.PARTIAL if problems else FileState.INDEXED if count else FileState.NO_TEXT,
            reason="; ".join(problems) or None,
            duration=max([info.duration or 0, *(result.span.end for result in self.segments.values())]),
            width=info.width,
            height=info.height,
            unread=self._gaps.spans,
            unreadable=unreadable,
            retry=self._gaps.may_pass or not self._tracks.whole,
            indexed_at=time.time(),
            digest=digest,
            timebase=self.plan.timebase,
        )
        if digest and path in ledger.known and ledger.known[path].digest == digest:
            seen_before = seen_in(record.unread, ledger.captions(path), screen) if record.unread else ()
            tracks = self._with_earlier(self._tracks, Source.TRACK, Source.CLOSED_CAPTION)
            sidecars = self._with_earlier(self._sidecars, Source.SIDECAR)
            ledger.writer.store(record, chain(screen, seen_before, tracks, sidecars))
        else:
            grown = self._sidecars.whole and not record.retry and self._has_grown()
            ledger.store_new(record, screen, self._tracks.captions, self._sidecars.captions, grown=grown)
        self._end(replace(result_of(record, count), recording=growing))

    def _has_grown(self) -> bool:
        return recording.has_grown(self.file.path, self.file.stamp, self._ledger.known.get(self.file.path))

    def _is_being_written(self) -> bool:
        return recording.is_being_written(self.file.path, self.file.stamp, self._ledger.known.get(self.file.path))

    def _store_sidecars(self) -> None:
        state = self._ledger.writer.store_sidecars(self._record, self._with_earlier(self._sidecars, Source.SIDECAR))
        self._end(result_of(replace(self._record, state=state), len(self._sidecars.captions)))

    def _with_earlier(self, subtitles: tasks.Subtitles, *sources: Source) -> Iterable[Caption]:
        """The new subtitles. If they could not be read whole, the earlier ones are kept with them."""
        if subtitles.whole:
            return subtitles.captions
        earlier = not_repeated(sources, self._ledger.captions(self.file.path), subtitles.captions)
        return chain(subtitles.captions, earlier)

    def _fail(self, reason: str) -> None:
        """Record that the file failed. Captions from an earlier reading are kept."""
        path, earlier = self.file.path, self._assignment.earlier
        if stamp_of(path) is None:
            self._vanish()
            return
        if self._is_being_written():
            if not self._ledger.has_captions(path):
                self._ledger.writer.store(replace(self._record, state=FileState.PARTIAL, reason=recording.REASON), [])
            self._end(FileResult(path, FileState.PARTIAL, recording.REASON, recording=True))
            return
        if earlier and self._ledger.has_captions(path):
            reason += "; what was read before is kept"
            self._ledger.writer.update({path: replace(earlier, state=FileState.FAILED, reason=reason)})
        else:
            failed = replace(self._record, state=FileState.FAILED, sidecar_problem=None, indexed_at=time.time())
            self._ledger.store_new(replace(failed, reason=reason))
        self._end(FileResult(path, FileState.FAILED, reason))

    def _skip(self) -> None:
        if self._ledger.has_captions(self.file.path):
            self._fail("it holds no video")
            return
        if self.file.path in self._ledger.known:
            self._ledger.forget(self.file.path)
        self._end(None)

    def _vanish(self) -> None:
        self._end(FileResult(self.file.path, FileState.MISSING, "it disappeared during the run"))

    def _end(self, result: FileResult | None) -> None:
        self.ended, self.result, self.segments = True, result, {}
