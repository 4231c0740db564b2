"""Tolerances that several stages share, so that they all agree on what counts as the same, as faint or as brief."""

from indexer.model import Box

SAME_TONE = 12  # grey levels; compression alone moves a pixel by less
STIRRED = 2 * SAME_TONE  # by which a line's surroundings change when the picture behind it does
PAGE = 0.5  # the share of a frame that is flat on a slide or a title card
LEGIBLE_PIXELS = 14  # the height of a line below which no reading is sure
CRISP = 170  # grey levels of contrast, which text in the scene seldom has
FAINT = 110  # grey levels of contrast, which a solid overlay seldom falls below
MOST = 0.8  # the share that counts as nearly all
SLACK = 0.45  # line heights by which two boxes of one line may differ
JITTER = 0.2  # line heights by which tape and film move a line that is meant to stand still
HOLD_SECONDS = 0.06  # two frames this far apart fall within the briefest caption
BRIEF_SECONDS = 0.45  # text that shows for less is seldom meant to be read by itself
GROWTH_SECONDS = 1.2  # a line that lengthens within this is being typed or wiped in
HIDDEN_SECONDS = 2.0  # for which a line may be covered or lost, and still be the same appearance
MARGIN_ALONG, MARGIN_ACROSS = 0.3, 0.12  # line heights around a box that are read with it, so that no letter is clipped
_SLICE = 0.25  # a box inside a line that is thinner than this share of it is other text, not a slice of that line
_LONG = 2.5  # line heights


def is_long(box: Box) -> bool:
    """Whether a box is long enough for several letters."""
    return max(box.width, box.height) > _LONG * box.thickness


def lies_within(inner: Box, outer: Box) -> bool:
    """Whether `inner` is `outer` or a part of it. A small caption over a much larger box does not count."""
    if inner.top > outer.bottom or outer.top > inner.bottom or inner.left > outer.right or outer.left > inner.right:
        return False  # a quick answer, for the many pairs that are far apart
    size = min(inner.thickness, outer.thickness)
    along, across = MARGIN_ALONG * size, SLACK * size
    is_over = inner.thickness < outer.thickness * (_SLICE if is_long(outer) else 1 / 2)
    room = outer.grown(along, across) if outer.thickness == outer.height else outer.grown(across, along)
    return inner.covered_by(room) == 1 and not is_over


def is_same_row(one: Box, other: Box) -> bool:
    """Whether two lines of about one size stand in one row, or in one column if they run down."""
    if one.thickness != one.height and other.thickness != other.height:
        one, other = one.transposed(), other.transposed()
    return one.shares_row(other) and 2 * min(one.thickness, other.thickness) > max(one.thickness, other.thickness)


def is_aligned(one: Box, other: Box) -> bool:
    """Whether two lines share their middle, or their left or right end."""
    offsets = one.center[0] - other.center[0], one.left - other.left, one.right - other.right
    return min(map(abs, offsets)) < max(one.thickness, other.thickness)


def overlap(one: Box, other: Box) -> bool:
    """Whether over half of the smaller box lies inside the larger."""
    return 2 * one.intersection(other).area > min(one.area, other.area)
