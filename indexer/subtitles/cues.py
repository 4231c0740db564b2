"""Cues, as subtitle formats have them -> captions, with each appearance once."""

from collections.abc import Iterator
from typing import NamedTuple

from indexer.model import Caption, Kind, Source

TOUCHING_SECONDS = 0.02  # ASS counts in hundredths, so cues that follow at once may be this far apart
GUESSED_SECONDS = 3.0  # how long a cue shows whose end is missing or impossible
_PRE_ROLL_SECONDS = 120.0  # a test caption may come this long before the programme


class Cue(NamedTuple):
    start: float
    end: float
    text: str
    confidence: float = 1.0


def captions_of(cues: list[Cue], source: Source) -> list[Caption]:
    """In time order. Cues of one text that touch or overlap, as karaoke and layered effects do, are one caption.

    `cues` is emptied on the way, since a large file's would otherwise be in memory twice.
    """
    captions = [
        Caption(round(max(start, 0.0), 3), round(end, 3), text, Kind.SUBTITLE, None, confidence, source)
        for start, end, text, confidence in _merged(cues)
    ]
    captions.sort(key=lambda caption: caption.start)
    return captions


def from_programme_start(cues: list[Cue], hour: float) -> list[Cue]:
    """Shift cues in timecode to a player's time. Studios start at 01:00:00 or 10:00:00.

    `hour` is the length of an hour of this timecode, in seconds.
    """
    offset = (min((cue.start for cue in cues), default=0) + _PRE_ROLL_SECONDS) // hour * hour
    return [cue._replace(start=cue.start - offset, end=cue.end - offset) for cue in cues] if offset else cues


def _merged(cues: list[Cue]) -> Iterator[Cue]:
    cues.sort(reverse=True)
    cues.sort(key=lambda cue: cue.text, reverse=True)
    held = None
    while cues:
        cue = cues.pop()
        if not cue.text or cue.end <= max(cue.start, 0):
            continue
        if held and held.text == cue.text and cue.start <= held.end + TOUCHING_SECONDS:
            cue = held._replace(end=max(cue.end, held.end))
        elif held:
            yield held
        held = cue
    if held:
        yield held
