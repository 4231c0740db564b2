"""Where one line was read in several ways, only its best reading stays."""

import re
from dataclasses import replace

from rapidfuzz import fuzz
from rapidfuzz.distance import LCSseq

from indexer.captions.grouping import SUBTITLE_SECONDS
from indexer.captions.lines import WATERMARK_SECONDS, Line, is_near, is_too_high, merit
from indexer.captions.timeline import Timeline
from indexer.model import Change, Motion
from indexer.track.places import is_at_edge, is_small
from indexer.track.tolerances import BRIEF_SECONDS, GROWTH_SECONDS, MOST, STIRRED, overlap
from indexer.writing import letters_of

_RESEMBLES = 60  # of 100


def with_watermarks_joined(lines: list[Line]) -> list[Line]:
    """Joins the readings of each watermark. Each new background gives a new reading, and many of them are wrong."""
    kept: list[Line] = []
    watermarks: list[int] = []
    for line in sorted(lines, key=lambda line: -line.duration):
        host = next((index for index in watermarks if _is_view_of(line, kept[index])), None)
        if host is None:
            if _is_watermark(line):
                watermarks.append(len(kept))
            kept.append(line)
        else:
            mark = kept[host]
            best = max(mark, line, key=merit)
            start, end = min(mark.start, line.start), max(mark.end, line.end)
            kept[host] = replace(mark, start=start, end=end, reading=best.reading, picture=best.picture)
    return kept


def without_misfits(lines: list[Line]) -> list[Line]:
    """Drops lines whose place has a better reading at that time. Their box sliced a line, or took in several."""
    timeline = Timeline(lines)

    def is_misfit(line: Line) -> bool:
        time = (line.start + line.end) / 2
        box = line.box_at(time)
        # A ticker's own box is its window.
        places = (
            other.box if other.motion is Motion.SIDEWAYS else other.box_at(time)
            for other in timeline.near(time)
            if is_near(other, line) and _outdoes(other, line)
        )
        return 2 * sum(map(box.covered_by, places)) > 1 or _only_repeats(line, timeline.near(time))

    return [line for line in lines if line.motion is Motion.SIDEWAYS or not is_misfit(line)]


def _is_watermark(line: Line) -> bool:
    stays = line.duration > SUBTITLE_SECONDS and line.motion is Motion.STILL and line.stir > STIRRED
    is_mark = is_at_edge(line.box, line.frame) and (is_small(line.box, line.frame) or " " not in line.text)
    return stays and is_mark and line.misread and not line.running


def _is_view_of(line: Line, watermark: Line) -> bool:
    gap = max(line.start - watermark.end, watermark.start - line.end)
    if gap > WATERMARK_SECONDS or line.came is line.went is Change.AT_ONCE or not overlap(line.box, watermark.box):
        return False
    # Digits may go missing, but another digit is another fact, as on a scoreboard.
    digits, known = (re.sub(r"\D", "", each.text) for each in (line, watermark))
    has_its_digits = LCSseq.similarity(digits, known) == len(digits) or bool(line.reading.doubts)
    part, whole = letters_of(line.text), letters_of(watermark.text)
    return has_its_digits and MOST * len(part) <= len(whole) and fuzz.partial_ratio(part, whole) >= _RESEMBLES


def _only_repeats(line: Line, others: list[Line]) -> bool:
    """Whether its box was drawn around lines that began earlier and last as long, and it says what they say."""
    inside = [
        other
        for other in others
        if other.start < line.start and other.end > line.end - BRIEF_SECONDS and overlap(other.box, line.box)
    ]
    words = {other.text for other in inside if other.route is None}
    return (len(words) > 1 and words.issuperset(line.text.split())) or any(is_too_high(line, each) for each in inside)


def _outdoes(other: Line, line: Line) -> bool:
    together = min(other.end, line.end) - max(other.start, line.start)
    if other.motion is Motion.SIDEWAYS:  # before a ticker is found, its letters may be followed as still text
        return together > 0 and line.duration < GROWTH_SECONDS
    lies_over_it = line.came is line.went is Change.AT_ONCE and other.start < line.start - BRIEF_SECONDS
    is_better = merit(other) > merit(line) and not is_too_high(other, line)
    return together > MOST * line.duration and is_better and not lies_over_it
