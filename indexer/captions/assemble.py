"""The lines of all of a video's segments -> its captions."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from indexer.captions.grouping import group_lines
from indexer.captions.kinds import judge_kinds
from indexer.captions.sampled import with_motion_inferred
from indexer.captions.sifting import count_unreadable, is_credible, with_look_alikes_marked, without_slices
from indexer.captions.stitching import stitch
from indexer.model import Box, Caption, SegmentResult


class Assembled(NamedTuple):
    captions: list[Caption]
    unreadable: int  # lines in a script that the reader does not know


def _within(box: Box, frame: Box) -> Box:
    """A line may have moved partly out of the picture. One of a later, larger picture may lie wholly outside."""
    return box.intersection(frame) if box.covered_by(frame) > 0.5 else box


def assemble(results: Sequence[SegmentResult], width: int, height: int) -> Assembled:
    if not results:
        return Assembled([], 0)
    frame = Box(0, 0, width, height)
    first, last = results[0].span.start, results[-1].span.end
    found = with_look_alikes_marked([line for result in results for line in without_slices(result.lines)])
    lines = [
        replace(line, start=max(line.start, first), end=min(line.end, last), box=_within(line.box, frame))
        for line in stitch(with_motion_inferred([line for line in found if not line.foreign]), frame)
    ]
    lines = [line for line in lines if line.duration > 0 and is_credible(line)]
    return Assembled(group_lines(lines, judge_kinds(lines, frame, last - first)), count_unreadable(found))
