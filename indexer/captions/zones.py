"""A zone is a place to which captions return in one style. What came there before helps to judge each caption."""

from collections import Counter
from dataclasses import replace
from functools import cached_property
from itertools import pairwise
from statistics import median

from rapidfuzz import fuzz

from indexer.captions.grouping import SUBTITLE_SECONDS, Block
from indexer.captions.lines import Line
from indexer.model import Motion
from indexer.track.ink import same_ink
from indexer.track.tolerances import HIDDEN_SECONDS, MOST, is_aligned
from indexer.writing import letters_of, script_of

MEMORY_SECONDS = 60.0  # a zone without a caption for this long is over
_ALIKE = 1.55  # times as high or as strong, at the most: boxes vary with ascenders and descenders


class Zone:
    def __init__(self, first: Block) -> None:
        self.blocks = [first]

    @cached_property
    def turns(self) -> int:
        """How often other words followed at once, as they do in speech."""
        return sum(
            after.start - before.end < HIDDEN_SECONDS
            and after.start > before.start + before.duration / 2
            and before.duration < SUBTITLE_SECONDS
            and min(len(letters_of(each.text)) for each in (before, after)) > 1
            and fuzz.ratio(before.text, after.text) < 100 * MOST
            for before, after in pairwise(self.blocks)
        )

    @property
    def is_series(self) -> bool:
        return self.turns >= 2

    @cached_property
    def usual_seconds(self) -> float:
        return median(block.duration for block in self.blocks)

    @cached_property
    def script(self) -> str | None:
        """The script of most of its letters, counting only the lines that fit no other script."""
        letters: Counter[str | None] = Counter()
        for line in (line for block in self.blocks for line in block.lines if not line.reading.rivals):
            letters[script_of(line.text)] += len(line.text)
        return max(filter(None, letters), key=letters.__getitem__, default=None)

    def in_its_script(self, line: Line) -> Line:
        """A short line may fit two scripts, as HET and НЕТ do."""
        readings = (line.reading, *line.reading.rivals)
        return replace(line, reading=next((r for r in readings if script_of(r.text) == self.script), line.reading))


def find_zones(blocks: list[Block]) -> list[Zone]:
    """The zone of each block. They are in the order of their start."""
    zones: list[Zone] = []
    open_zones: list[Zone] = []
    for block in blocks:
        open_zones = [zone for zone in open_zones if block.start - zone.blocks[-1].end < MEMORY_SECONDS]
        fitting = (zone for zone in open_zones if any(_returns(block, earlier) for earlier in zone.blocks[-2:]))
        if zone := max(fitting, key=lambda zone: len(zone.blocks), default=None):
            zone.blocks.append(block)
        else:
            open_zones.append(zone := Zone(block))
        zones.append(zone)
    return zones


def same_style(one: Block, other: Block) -> bool:
    """Of one size, and of one contrast or one ink.

    Either will do: subtitles may have a colour for each speaker, and without an outline their contrast varies.
    """
    a, b = one.main, other.main
    of_one_size = _alike(a.box.thickness, b.box.thickness) or (
        len(a.text) > 2 < len(b.text) and _alike(a.pitch, b.pitch)
    )
    return of_one_size and (_alike(a.style.contrast, b.style.contrast) or same_ink(a.style, b.style))


def _alike(one: float, other: float) -> bool:
    return max(one, other) < _ALIKE * min(one, other)


def _returns(block: Block, earlier: Block) -> bool:
    if block.box.top >= earlier.box.bottom or earlier.box.top >= block.box.bottom:  # quick, for the many far apart
        return False
    shared, line = block.box.intersection(earlier.box), block.main
    return (
        shared.width > 0
        and 2 * shared.height > min(block.box.height, earlier.box.height)
        and block.start > earlier.start + earlier.duration / 2
        and line.motion is earlier.main.motion is Motion.STILL
        and (is_aligned(line.box, earlier.main.box) or line.box.thickness != line.box.height)
        and same_style(block, earlier)
    )
