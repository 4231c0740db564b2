"""Cues, as subtitle formats have them -> captions: no markup, and each appearance once."""

import html
import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

from indexer.model import Caption, Kind, Source

_TOUCHING_SECONDS = 0.02  # ASS counts in hundredths, so cues that follow at once may be this far apart
_DRAWING = re.compile(r"\{[^{}]*\\p[1-9][^{}]*\}.*?(?=\{[^{}]*\\p0|\Z)", re.S)
_OVERRIDE = re.compile(r"\{[^{}]*\}")
_BORROWED_OVERRIDE = re.compile(r"\{(\\|[yYcCfFsS]:)[^{}]*\}")  # {\an8} and {y:i} are common in SRT files
_TAG = re.compile(r"</?[A-Za-z][^<>\n]*>|<[\d:.]+>")
_ENTITY = re.compile(r"&#?\w+;")
_INVISIBLE = re.compile(r"[\x00-\x08\x0e-\x1f\x7f\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff]")


class Cue(NamedTuple):
    start: float
    end: float
    text: str
    confidence: float = 1.0


def plain_ass(text: str) -> str:
    """The words of an ASS event, which is also what FFmpeg makes of every text track."""
    escaped = text.replace("\\{\u2060", "\0").replace(r"\{{}", "\0").replace(r"\{", "\0").replace(r"\}", "}")
    text = _OVERRIDE.sub("", _DRAWING.sub("", escaped)).replace("\0", "{")
    return _tidy(re.sub(r"\\[Nn]", "\n", text).replace(r"\h", " ").replace("\\\u2060", "\\"))


def plain_html(text: str) -> str:
    """The words of an SRT or WebVTT cue."""
    text = _TAG.sub("", _BORROWED_OVERRIDE.sub("", text)).replace(r"\N", "\n").replace(r"\h", " ")
    return _tidy(_ENTITY.sub(lambda entity: html.unescape(entity[0]), text))


def captions_of(cues: Iterable[Cue], source: Source) -> list[Caption]:
    """In time order. Cues of one text that touch or overlap, as karaoke and layered effects do, are one caption."""
    merged: list[Cue] = []
    latest: dict[str, int] = {}
    for cue in sorted(cue for cue in cues if cue.text and cue.end > max(cue.start, 0)):
        index = latest.get(cue.text)
        if index is not None and cue.start <= merged[index].end + _TOUCHING_SECONDS:
            merged[index] = merged[index]._replace(end=max(cue.end, merged[index].end))
        else:
            latest[cue.text] = len(merged)
            merged.append(cue)
    return [
        Caption(round(max(start, 0.0), 3), round(end, 3), text, Kind.SUBTITLE, None, confidence, source)
        for start, end, text, confidence in merged
    ]


def unrolled(screens: Iterable[Cue]) -> list[Cue]:
    """Roll-up captions show each line on two to four screens. This gives it once, for all of that time."""
    lines: list[Cue] = []
    showing: list[int] = []
    for screen in screens:
        texts = screen.text.splitlines()
        before = [lines[i].text for i in showing if screen.start - lines[i].end <= _TOUCHING_SECONDS]
        kept = next((n for n in range(min(len(before), len(texts)), 0, -1) if before[-n:] == texts[:n]), 0)
        showing = showing[len(showing) - kept :]
        for index in showing:
            lines[index] = lines[index]._replace(end=screen.end)
        for text in texts[kept:]:
            showing.append(len(lines))
            lines.append(screen._replace(text=text))
    cues: list[Cue] = []
    for line in lines:
        if cues and cues[-1][:2] == line[:2]:
            line = line._replace(text=f"{cues.pop().text}\n{line.text}")
        cues.append(line)
    return cues


def _tidy(text: str) -> str:
    lines = (" ".join(line.split()) for line in _INVISIBLE.sub("", unicodedata.normalize("NFC", text)).splitlines())
    return "\n".join(filter(None, lines))
