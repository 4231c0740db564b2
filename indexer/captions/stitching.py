"""Joins the pieces of one appearance: across segment seams, lost tracks, animations and covers."""

from collections import defaultdict
from dataclasses import replace
from functools import reduce
from itertools import pairwise

from indexer.captions.clocks import is_tick
from indexer.captions.kinds import in_corner
from indexer.captions.likeness import (
    box_at,
    is_fragment,
    is_other_view,
    is_similar,
    same_place,
    same_text,
    shared_text,
    spliced,
)
from indexer.model import CRISP, FAINT, GLIMPSE_SECONDS, Box, Line, Motion
from indexer.writing import letters_of

_BLINK_SECONDS = 0.2  # a caption that is gone for no longer has not left
_COVER_SECONDS = 2.0
_LOGO_GAP_SECONDS = 30.0  # a half-transparent logo is invisible for whole shots
_FRAGMENT_SECONDS = 1.2  # part of a line that stays longer is a caption of its own
_ANIMATION_GAP_SECONDS = 0.7
_BRIEF_SECONDS = 0.37  # no caption is meant to show for less


def stitch(lines: list[Line], frame: Box) -> list[Line]:
    chains: list[list[Line]] = []
    open_chains: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: (line.start, -line.end, line.box)):
        open_chains = [chain for chain in open_chains if line.start - chain[-1].end <= _patience(chain[-1], frame)]
        here = [chain for chain in open_chains if same_place(chain[-1], line)]
        continued = next((chain for chain in reversed(here) if _continues(chain, line, frame)), None)
        if continued is None:
            continued = []
            chains.append(continued)
            open_chains.append(continued)
        for chain in here:
            if chain is not continued and _replaces(line, chain[-1]):
                open_chains = [other for other in open_chains if other is not chain]
                if line.start < chain[-1].end < line.end - GLIMPSE_SECONDS:
                    line = replace(line, start=chain[-1].end)
        # The piece that ends last stays last.
        continued.insert(len(continued) - bool(continued and line.end < continued[-1].end), line)
    return _without_fragments([_joined(chain) for chain in chains])


def _patience(line: Line, frame: Box) -> float:
    """How long after its end a line may go on."""
    if (
        in_corner(line.box, frame)
        and line.traits.motion is Motion.STILL
        and (line.traits.obscured or line.traits.contrast < FAINT)
    ):
        return _LOGO_GAP_SECONDS
    return _COVER_SECONDS


def _continues(chain: list[Line], line: Line, frame: Box) -> bool:
    last = chain[-1]
    if last.traits.motion is line.traits.motion is Motion.CRAWL:
        shared = box_at(last, line.start).intersection(box_at(line, line.start))
        overlap = shared_text(last.text, line.text)
        expected = len(line.text) * shared.width / max(box_at(line, line.start).width, 1)
        return shared.width > 0 and -3 < line.start - last.end < 1 and overlap.size >= min(0.6 * expected, 12)
    if is_tick(last, line) or (is_tick(replace(last, start=line.start, end=line.start), line) and _ticks(chain) > 1):
        return True
    moved = last.traits.motion is not Motion.STILL or line.traits.motion is not Motion.STILL
    faint = last.traits.contrast < FAINT and not last.traits.on_page
    may_be_hidden = (
        last.traits.obscured or moved or (faint and (in_corner(last.box, frame) or not last.traits.overlaid))
    )
    if line.start - last.end > _BLINK_SECONDS and not may_be_hidden:
        return False
    if last.traits.motion is line.traits.motion is Motion.ROLL:  # a rolling line never changes
        (_, y), there = box_at(last, line.start).center, box_at(line, line.start)
        if abs(y - there.center[1]) < 0.5 * max(last.box.height, there.height) and is_similar(last, line):
            return True
    # Of a sign or a half-transparent logo, one part can be read now and another later.
    in_scene = Motion.WANDER in (last.traits.motion, line.traits.motion) or not any(map(_is_designed, (last, line)))
    watermark = in_corner(line.box, frame) and min(last.traits.contrast, line.traits.contrast) < FAINT
    if watermark and not line.traits.on_page:
        in_scene, line = True, replace(line, doubts=letters_of(line.text))
    return any(same_text(each, line) or (in_scene and is_other_view(each, line)) for each in (last, chain[0]))


def _is_designed(line: Line) -> bool:
    return line.traits.overlaid or line.traits.on_page or line.traits.contrast >= CRISP


def _ticks(chain: list[Line]) -> int:
    """How often a clock moved on in the first pieces of a chain."""
    return sum(is_tick(before, after) and before.text != after.text for before, after in pairwise(chain[:12]))


def _replaces(line: Line, earlier: Line) -> bool:
    """Whether other text has taken the place of `earlier`, so that its return would be a new appearance."""
    both_still = line.traits.motion is earlier.traits.motion is Motion.STILL
    related = is_fragment(line, earlier) or is_fragment(earlier, line) or same_text(line, earlier)
    return both_still and not related and not line.doubts and line.duration > GLIMPSE_SECONDS


def _joined(chain: list[Line]) -> Line:
    if len(chain) == 1:
        return chain[0]
    first, last = min(chain, key=lambda line: line.start), chain[-1]
    longest, ticks = max(chain, key=lambda line: line.duration), _ticks(chain)
    if all(line.traits.motion is Motion.CRAWL for line in chain):
        best = replace(max(chain, key=lambda line: len(line.text)), text=reduce(spliced, (line.text for line in chain)))
    elif ticks > 1 or (ticks and longest.duration < _FRAGMENT_SECONDS):
        best = first  # a running clock stands for all its values by its first
    else:
        support: dict[str, float] = defaultdict(float)
        for line in chain:
            support[letters_of(line.text)] += line.duration**0.5 * line.confidence**8
        # A reading that is sure of itself also has the support of those that are part of it.
        sure = {letters_of(line.text) for line in chain if not line.doubts and line.duration > GLIMPSE_SECONDS}
        support |= {text: sum(support[part] for part in support if part in text) for text in sure}
        # A reader drops spaces more often than it adds them.
        best = max(chain, key=lambda line: (support[letters_of(line.text)], line.text.count(" "), line.duration))
    rolled = any(line.traits.motion is Motion.ROLL for line in chain)
    traits = replace(
        longest.traits,
        motion=Motion.ROLL if rolled else longest.traits.motion,
        overlaid=any(line.traits.overlaid for line in chain),
        running=ticks > 1 or any(line.traits.running for line in chain),
    )
    route = box_at(first, first.start), box_at(last, last.end)
    moved = any(line.route for line in chain)
    return replace(
        best, start=first.start, end=last.end, box=longest.box, traits=traits, route=route if moved else None
    )


def _without_fragments(lines: list[Line]) -> list[Line]:
    """Longer lines take in the parts of them that showed during their time, or just before or after it."""
    kept: list[Line] = []
    by_second: dict[int, set[int]] = {}
    # Longest first, so that a typed line reaches back step by step to its first letter.
    for line in sorted(lines, key=lambda line: (-len(letters_of(line.text)), -line.duration)):
        if line.duration < _BRIEF_SECONDS:  # caught in a transition, and blurred
            line = replace(line, doubts=letters_of(line.text))
        nearby = sorted({index for second in _seconds(line) for index in by_second.get(second, ())})
        host = next((index for index in nearby if _takes_in(kept[index], line)), len(kept))
        if host == len(kept):
            kept.append(line)
        elif kept[host].route is None or kept[host].traits.motion is Motion.STILL:
            kept[host] = replace(kept[host], start=min(line.start, kept[host].start), end=max(line.end, kept[host].end))
        for second in _seconds(line):
            by_second.setdefault(second, set()).add(host)
    return sorted(kept, key=lambda line: (line.start, line.box.top, line.box.left))


def _seconds(line: Line) -> range:
    return range(int(line.start - _ANIMATION_GAP_SECONDS), int(line.end + _ANIMATION_GAP_SECONDS) + 1)


def _takes_in(whole: Line, part: Line) -> bool:
    gap = max(part.start - whole.end, whole.start - part.end)
    if gap > _ANIMATION_GAP_SECONDS or part.traits.motion is whole.traits.motion is Motion.CRAWL:
        return False
    outside = max(whole.start - part.start, 0) + max(part.end - whole.end, 0)
    if outside > _FRAGMENT_SECONDS or not (gap < 0 or same_place(*sorted((whole, part), key=lambda line: line.start))):
        return False
    earlier = min(whole, part, key=lambda line: line.start)
    is_contained = (part.doubts and len(part.text) > 3) or letters_of(part.text) in letters_of(whole.text)
    stands_alone = gap >= 0 and part.duration > _BRIEF_SECONDS and part.traits.motion is Motion.STILL
    if stands_alone and not (earlier.traits.remnant and is_contained):
        return False  # one left before the other came
    return is_fragment(part, whole) or (gap < 0 and same_text(part, whole) and same_place(whole, part))
