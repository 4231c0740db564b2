"""Two scores over what was measured of a block: is it an overlay, and is it text at all?

Each is a sum of log-odds, so above 0 means more likely than not.
"""

import math
from collections import defaultdict
from itertools import islice

import numpy as np

from indexer.captions.grouping import Block
from indexer.captions.lines import Line
from indexer.captions.links import SURE
from indexer.captions.timeline import Timeline
from indexer.captions.zones import MEMORY_SECONDS, Zone
from indexer.model import Change, Motion
from indexer.track.places import in_corner, is_at_edge, is_centred, is_large
from indexer.track.tolerances import BRIEF_SECONDS, CRISP, FAINT, MOST, PAGE, STIRRED
from indexer.writing import letters_of

# An overlay comes or goes within a shot, outlasts a change of picture, or stands on a card.
# Text that only comes and goes with its shot, or moves with it, is in the scene.
_OVERLAY = {
    "prior": -1.0,
    "is crisp": 1.5,
    "comes or goes by itself": 1.5,
    "comes or goes with the shot": -0.7,
    "stays while the picture changes": 4.0,
    "stands on a card": 2.5,
    "has an overlay's place": 1.5,
    "is near the top or the bottom": 0.7,
    "is centred": 1.0,
    "is large": 1.0,
    "has many words": 1.5,
    "is one of a series": 2.0,
    "runs as a clock": 3.0,
    "is one of a crowd": -1.5,
    "wanders": -4.0,
    "looks like a sign nearby": -3.5,
    "slants": -3.0,
}
_BY_ITSELF = {Change.AT_ONCE: 1, Change.FADE: 1 / 2, Change.IN_PART: 1 / 2}
_STEADY_MOTIONS = (Motion.ROLL, Motion.SIDEWAYS)
_MANY_LETTERS = 16
_OTHER_SIZE = 2  # times as large
_CROWD = 8  # blocks at once, as the boards of a stadium are
_EVEN_CONFIDENCE = 0.85  # at which a short word in the scene is as likely to be scenery
_TEXT = {
    "prior": -5.3,
    "doublings of its length": 2.2,  # scenery seldom spells more than a letter or two
    "confidence": 18.0,
    "is an overlay": 1.0,
    "cuts in or out": 1.25,
    "stands where captions do": 2.0,
    "goes with a sure line": 4.0,
    "is a glimpse": -4.0,
}


def overlay_scores(blocks: list[Block], zones: list[Zone]) -> list[float]:
    """The score of each block. It is the highest of its lines' scores, since the lines came and went together."""
    timeline = Timeline(blocks)
    signs = _signs([block.main for block in blocks if len(block.text) > 2])
    times, colours = np.array([sign.start for sign in signs]), np.array([_colours(sign) for sign in signs])
    scores = []
    for block, zone in zip(blocks, zones, strict=True):
        showing = len(list(islice(timeline.at(block.moment), _CROWD)))
        nearby = colours[np.abs(times - block.start) < MEMORY_SECONDS]
        like_scenery = len(nearby) > 0 and int(np.abs(nearby - _colours(block.main)).max(axis=1).min()) <= STIRRED
        like_scenery &= block.main.motion is Motion.STILL and block.main.flat < PAGE
        scores.append(max(_overlay_score(line, block, zone, showing, like_scenery) for line in block.lines))
    return scores


def text_score(line: Line, block: Block, zone: Zone, overlay: float) -> float:
    letters = len(letters_of(line.text))
    cut_in = (line.came, line.went).count(Change.AT_ONCE) * (line.style.contrast >= CRISP)
    is_expected = len(zone.blocks) > 2 and line.style.contrast >= FAINT and line.motion is Motion.STILL
    evidence = {
        "prior": 1,
        "doublings of its length": math.log2(min(max(letters, 1), _MANY_LETTERS / 2)),
        "confidence": line.reading.confidence - _EVEN_CONFIDENCE,
        "is an overlay": min(max(overlay / 2, -1), 1),
        "cuts in or out": cut_in,
        "stands where captions do": is_expected,
        "goes with a sure line": any(_is_sure(other) for other in block.lines if other is not line),
        "is a glimpse": line.duration < BRIEF_SECONDS and not cut_in,
    }
    return sum(_TEXT[name] * amount for name, amount in evidence.items())


def _overlay_score(line: Line, block: Block, zone: Zone, showing: int, like_scenery: bool) -> float:
    style, is_still, ends = line.style, line.motion is Motion.STILL, (line.came, line.went)
    evidence = {
        "prior": 1,
        "is crisp": min(max((2 * style.contrast - CRISP - FAINT) / (CRISP - FAINT) / 2, -1), 1),
        "comes or goes by itself": is_still
        * (_BY_ITSELF.get(line.came, 0) + (line.went is not Change.IN_PART) * _BY_ITSELF.get(line.went, 0)),
        "comes or goes with the shot": ends.count(Change.CUT),
        "stays while the picture changes": is_still and line.stir > STIRRED,
        "stands on a card": _is_on_card(line),
        "has an overlay's place": _is_placed(block),
        "is near the top or the bottom": is_at_edge(block.box, line.frame),
        "is large": is_large(line.box, line.frame) and len(line.text) > 1,
        "is centred": is_centred(block.box, line.frame),
        "has many words": len(letters_of(block.text)) >= _MANY_LETTERS and line.reading.confidence > _EVEN_CONFIDENCE,
        "is one of a series": zone.is_series,
        "runs as a clock": line.running,
        "is one of a crowd": showing >= _CROWD and line.flat < PAGE and line.motion not in _STEADY_MOTIONS,
        "wanders": line.motion is Motion.WANDER or (line.motion is Motion.SIDEWAYS and is_large(line.box, line.frame)),
        "looks like a sign nearby": like_scenery,
        "slants": 2 * abs(style.slope) * line.box.width > line.box.height and len(line.text) > 2,
    }
    return sum(_OVERLAY[name] * amount for name, amount in evidence.items())


def _signs(lines: list[Line]) -> list[Line]:
    """Lines that are surely in the scene: they wander, or the same words show at another size, as a sponsor's do."""
    by_text: dict[str, list[Line]] = defaultdict(list)
    for line in lines:
        if line.flat < PAGE and line.stir <= STIRRED and Change.AT_ONCE not in (line.came, line.went):
            by_text[line.text].append(line)
    repeated = [same for same in by_text.values() if _spread([line.pitch for line in same]) > _OTHER_SIZE]
    return [line for line in lines if line.motion is Motion.WANDER] + [line for same in repeated for line in same]


def _spread(sizes: list[float]) -> float:
    return max(sizes) / max(min(sizes), 1)


def _is_sure(line: Line) -> bool:
    return len(letters_of(line.text)) > 2 and line.reading.confidence >= SURE


def _colours(line: Line) -> tuple[int, ...]:
    return line.style.ink + line.style.ground


def _is_on_card(line: Line) -> bool:
    return line.flat >= PAGE and line.style.plain > MOST


def _is_placed(block: Block) -> bool:
    box, frame = block.box, block.main.frame
    if block.main.motion is Motion.SIDEWAYS:
        return is_at_edge(box, frame)
    if block.main.motion is Motion.ROLL:
        return 2 * abs(block.main.box_at(block.start).top - block.main.box_at(block.end).top) > frame.height
    return in_corner(box, frame)
