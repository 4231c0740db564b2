"""Tells whether a caption of a new reading is the one that was corrected in an earlier reading."""

from typing import NamedTuple

from indexer.model import Source

_MOSTLY = 0.6  # the least overlap or likeness; one line of two, or half of a caption, stays under it


class AsRead(NamedTuple):
    """A caption's columns, as it was read."""

    start: float
    end: float
    confidence: float
    text: str
    kind: str
    source: str
    left: int | None
    top: int | None
    right: int | None
    bottom: int | None
    moment: float | None


def fit(old: AsRead, corrected_text: str | None, new: AsRead, *, same_file: bool) -> float:
    """How well a new caption fits a corrected one: 0 if it is another caption, and higher for a better fit.

    In the same file, the same place and time mean the same writing, however it was read. In a changed file or a
    sidecar, the text must agree too.
    """
    time = _shared(old.start, old.end, new.start, new.end)
    if old.source != new.source or not time:
        return 0
    rows = _shared(old.top, old.bottom, new.top, new.bottom)
    place = rows * _shared(old.left, old.right, new.left, new.right)
    same_picture = same_file and new.source == Source.SCREEN
    if new.text and new.text.split() in (old.text.split(), (corrected_text or "").split()):
        # A ticker item's columns may differ.
        return 2 + time + place if rows or old.top is None or not same_picture else 0
    both_unreadable = not old.text and not new.text
    if (same_picture or both_unreadable) and min(time, place) >= _MOSTLY and _may_be_one_text(old, corrected_text, new):
        return time + place
    return 0


def _may_be_one_text(old: AsRead, corrected_text: str | None, new: AsRead) -> bool:
    """Whether the texts are alike. Place and time are not enough, since a ticker's items share both."""
    from difflib import SequenceMatcher

    if not old.text or not new.text:
        return True
    return any(
        SequenceMatcher(None, text, new.text, autojunk=False).ratio() >= _MOSTLY
        for text in (old.text, corrected_text or "")
    )


def _shared(start: float | None, end: float | None, other_start: float | None, other_end: float | None) -> float:
    """The overlap of two ranges, as a share of what they cover together."""
    if start is None or end is None or other_start is None or other_end is None:
        return 0
    whole = max(end, other_end) - min(start, other_start)
    return max(min(end, other_end) - max(start, other_start), 0) / whole if whole else 1
