"""The pieces of all of a video's segments -> its captions."""

import math
from collections.abc import Callable, Sequence

from indexer.captions.grouping import Block, group_lines
from indexer.captions.kinds import Programme
from indexer.captions.lines import Line, join_pieces
from indexer.captions.misreadings import with_watermarks_joined, without_misfits
from indexer.captions.sampled import with_motion_inferred
from indexer.captions.scores import overlay_scores, text_score
from indexer.captions.zones import Zone, find_zones
from indexer.model import Caption, Kind, SegmentResult, TimeRange
from indexer.track.tolerances import BRIEF_SECONDS, is_long
from indexer.transcribe.thumbnails import stacked


def assemble(results: Sequence[SegmentResult], on_progress: Callable[[float], None] = lambda _: None) -> list[Caption]:
    """In the order of their start. Those with no text are writing in a script that the reader does not know."""
    if not results:
        return []
    span = TimeRange(results[0].span.start, results[-1].span.end)
    pieces = with_motion_inferred([piece for result in results for piece in result.pieces])
    lines = without_misfits(with_watermarks_joined(join_pieces(pieces)))
    on_progress(1)
    # Scenery is sifted out first, so that it does not join a caption or pass for a series.
    blocks = group_lines(_credible(group_lines(lines)))
    on_progress(2)
    zones = find_zones(blocks)
    scored = list(zip(blocks, zones, overlay_scores(blocks, zones), strict=True))
    programme = Programme([(block, zone) for block, zone, overlay in scored if overlay > 0], span.end - span.start)
    captions = (
        _caption(
            block,
            programme.kind_of(block, zone) if overlay > 0 else Kind.SCENE,
            _confidence(block, zone, overlay),
            span,
        )
        for block, zone, overlay in scored
    )
    return [caption for caption in captions if caption.end > caption.start]


def _credible(blocks: list[Block]) -> list[Line]:
    lines, zones = [], find_zones(blocks)
    for block, zone, overlay in zip(blocks, zones, overlay_scores(blocks, zones), strict=True):
        for line in block.lines:
            if line.reading.foreign:
                if overlay > 0 and is_long(line.box) and line.duration > BRIEF_SECONDS:
                    lines.append(line)
            elif line.text and text_score(line, block, zone, overlay) > 0:
                lines.append(zone.in_its_script(line))
    return lines


def _caption(block: Block, kind: Kind, confidence: float, span: TimeRange) -> Caption:
    start, end = max(block.start, span.start), min(block.end, span.end)
    is_read = not block.main.reading.foreign
    return Caption(
        round(start, 3),
        round(end, 3),
        block.text if is_read else "",
        kind,
        block.box.intersection(block.main.frame),
        round(confidence, 3) if is_read else 0,
        picture=stacked([line.picture for row in block.rows for line in row]),
        moment=round(min(max(block.moment, start), end), 3),
    )


def _confidence(block: Block, zone: Zone, overlay: float) -> float:
    """The chance that it is text, and that every word of it is right."""
    is_text = min(1 / (1 + math.exp(-2 * text_score(line, block, zone, overlay))) for line in block.lines)
    return is_text * math.prod(word.confidence for line in block.lines for word in line.reading.words)
