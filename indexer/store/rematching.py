"""Tells whether a caption of a new reading is the one that was corrected in an earlier reading."""

from typing import NamedTuple

from indexer.model import Source

_MOSTLY = 0.6  # a line shares less than this with a caption of two lines, and half a caption with the whole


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
    """0 for another caption; otherwise the higher, the better it fits.

    In the same file, the same place and time show the same writing, however it is read. In a changed file or a
    sidecar only the text can tell.
    """
    time = _shared(old.start, old.end, new.start, new.end)
    if old.source != new.source or not time:
        return 0
    rows = _shared(old.top, old.bottom, new.top, new.bottom)
    place = rows * _shared(old.left, old.right, new.left, new.right)
    same_picture = same_file and new.source == Source.SCREEN
    if new.text and new.text.split() in (old.text.split(), (corrected_text or "").split()):
        return 2 + time + place if rows or old.top is None or not same_picture else 0  # a ticker keeps only its rows
    both_unreadable = not old.text and not new.text
    if (same_picture or both_unreadable) and min(time, place) >= _MOSTLY and _may_be_one_text(old, corrected_text, new):
        return time + place
    return 0


def _may_be_one_text(old: AsRead, corrected_text: str | None, new: AsRead) -> bool:
    """Items of a ticker pass the same place at nearly the same time."""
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
