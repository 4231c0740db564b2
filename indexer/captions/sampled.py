"""In a pass over keyframes nothing is seen to move. Text that is elsewhere in the next keyframe has moved there."""

from dataclasses import replace

from indexer.captions.likeness import box_at, is_other_view, same_text, shared_text, spliced
from indexer.model import Line, Motion

_LEAST_SHARED = 5  # characters


def with_motion_inferred(lines: list[Line]) -> list[Line]:
    result = [line for line in lines if not line.traits.sampled]
    # By the time at which they end: each line as far as it has been joined, and its latest sighting.
    ending: dict[float, list[tuple[Line, Line]]] = {}
    for line in sorted((line for line in lines if line.traits.sampled), key=lambda line: line.start):
        joined, earlier = line, ending.get(round(line.start, 3), [])
        for whole, latest in earlier:
            if motion := _motion_between(latest, line):
                earlier.remove((whole, latest))
                joined = _joined(whole, line, motion)
                break
        ending.setdefault(round(line.end, 3), []).append((joined, line))
    return result + [whole for pairs in ending.values() for whole, _ in pairs]


def _motion_between(before: Line, after: Line) -> Motion | None:
    one, other = before.box, after.box
    if not one.shares_row(other):
        is_in_column = abs(one.center[0] - other.center[0]) < one.height and not one.intersection(other).area
        return Motion.ROLL if is_in_column and same_text(before, after) else None
    in_before, in_after, size = shared_text(before.text, after.text)
    shift = one.left + one.width * in_before / len(before.text) - other.left - other.width * in_after / len(after.text)
    is_shifted = size >= _LEAST_SHARED and abs(shift) > 3 * one.height
    return Motion.CRAWL if is_shifted and is_other_view(before, after) else None


def _joined(whole: Line, line: Line, motion: Motion) -> Line:
    best = max(whole, line, key=lambda each: (len(each.text), each.confidence))
    return replace(
        best,
        start=whole.start,
        end=line.end,
        text=spliced(whole.text, line.text) if motion is Motion.CRAWL else best.text,
        box=whole.box.union(line.box) if motion is Motion.CRAWL else best.box,
        traits=replace(best.traits, motion=motion),
        route=(box_at(whole, whole.start), line.box),
    )
