"""TTML files, with IMSC, EBU-TT, iTT and the older DFXP.

ttconv reads their times. Its reader of whole documents is not used: it holds them in memory many times over, knows
only the final namespace, and logs a time that it cannot read and goes on without it.
"""

import math
import re
from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element, ParseError, XMLPullParser

from ttconv.imsc.attributes import DropMode, TemporalAttributeParsingContext, TimeBase, parse_time_expression

from indexer.errors import MediaError
from indexer.subtitles.cues import GUESSED_SECONDS, Cue, from_programme_start
from indexer.subtitles.markup import tidy

_RUBY_READINGS = {"text", "textContainer", "delimiter"}
_CLOCK_TIME = re.compile(r"(\d{1,6}):([0-5]\d):([0-5]\d(?:\.\d+)?)")
_TIMING = frozenset({"begin", "end", "dur"})
_DEEPEST = 100  # elements within one another


class _Open(NamedTuple):
    element: Element
    start: float
    end: float


def ttml_cues(pieces: Iterable[str]) -> list[Cue]:
    """A cue for each paragraph of a text that comes in pieces. Raises MediaError."""
    document = _Document()
    try:
        cues = list(document.cues(pieces))
    except UnicodeError:
        raise
    except (ParseError, ValueError, ZeroDivisionError, OverflowError) as error:
        raise MediaError(f"not a valid TTML file: {error}") from error
    return from_programme_start(cues, document.seconds("01:00:00:00")) if document.has_timecodes else cues


class _Document:
    def __init__(self) -> None:
        self.has_timecodes = False
        self._clock = TemporalAttributeParsingContext()
        self._ruby_styles: set[str] = set()

    def cues(self, pieces: Iterable[str]) -> Iterator[Cue]:
        path: list[_Open] = []
        spans: list[_Open] = []  # the timed elements of the paragraph being read
        last_end = 0.0
        for event, element in _events(pieces):
            name = _local(element.tag)
            if event == "start":
                element.attrib = {_local(key): value for key, value in element.attrib.items()}
                if not path:
                    self._set_clock(element)
                elif len(path) > _DEEPEST:
                    raise ValueError(f"its elements are nested more than {_DEEPEST} deep")
                path.append(self._timed(element, path[-1] if path else _Open(element, 0, math.inf), last_end))
                continue
            closed = path.pop()
            if closed.end < math.inf:
                last_end = closed.end
            if name == "style" and element.get("ruby") in _RUBY_READINGS:
                self._ruby_styles.add(element.get("id", ""))
            elif name == "span" and element.get("begin"):
                spans.append(closed)
            elif name == "p" and path:
                timed = spans if spans and _TIMING.isdisjoint(element.attrib) else [closed]
                start, end = min(each.start for each in timed), max(each.end for each in timed)
                yield Cue(start, end if start < end < math.inf else start + GUESSED_SECONDS, tidy(self._text(element)))
                path[-1].element.remove(element)
                spans = []

    def seconds(self, time: str) -> float:
        if clock := _CLOCK_TIME.fullmatch(time):  # the usual form, which ttconv's fractions read ten times slower
            return int(clock[1]) * 3600 + int(clock[2]) * 60 + float(clock[3])
        time = re.sub(r"^\d:", r"0\g<0>", time.strip().replace(",", ".").replace(";", ":"))
        try:
            return float(time if re.fullmatch(r"\d+(\.\d+)?", time) else parse_time_expression(self._clock, time))
        except ValueError as error:
            raise ValueError(f"the time {time[:40]!r} cannot be read") from error

    def _set_clock(self, root: Element) -> None:
        if _local(root.tag) != "tt":
            raise ValueError(f"it starts with <{_local(root.tag)[:40]}>, not <tt>")
        clock, self.has_timecodes = self._clock, root.get("timeBase") == "smpte"
        multiplier = "/".join(root.get("frameRateMultiplier", "1").split())
        clock.frame_rate = Fraction(root.get("frameRate", "30")) * Fraction(multiplier)
        clock.tick_rate = Fraction(root.get("tickRate", clock.frame_rate if "frameRate" in root.attrib else 1))
        clock.time_base = TimeBase.smpte if self.has_timecodes else TimeBase.media
        clock.drop_mode = DropMode.dropNTSC if root.get("dropMode") == "dropNTSC" else DropMode.nonDrop

    def _timed(self, element: Element, parent: _Open, last_end: float) -> _Open:
        """An element with its times.

        They count from its parent's start, or in a sequence from the last element's end.
        """
        base = max(last_end, parent.start) if parent.element.get("timeContainer") == "seq" else parent.start
        if _TIMING.isdisjoint(element.attrib):
            return _Open(element, base, parent.end)
        base = 0.0 if self.has_timecodes and "begin" in element.attrib else base
        begin, end, length = (element.get(name) for name in ("begin", "end", "dur"))
        start = base + self.seconds(begin) if begin else base
        ends = [origin + self.seconds(time) for origin, time in ((base, end), (start, length)) if time]
        return _Open(element, start, min([parent.end, *ends]))

    def _text(self, element: Element, keeps_lines: bool = False) -> str:
        if (name := _local(element.tag)) == "br":
            return "\n"
        if name not in {"p", "span"} or self._is_ruby_reading(element):
            return ""
        keeps_lines = element.get("space", "preserve" if keeps_lines else "") == "preserve"
        line_feed = "\n" if keeps_lines else " "
        pieces = [(element.text or "").replace("\n", line_feed)]
        for child in element:
            pieces += self._text(child, keeps_lines), (child.tail or "").replace("\n", line_feed)
        return "".join(pieces)

    def _is_ruby_reading(self, element: Element) -> bool:
        """Whether it is the small text above a Japanese word that tells how to say it."""
        styles = element.get("style", "").split()
        return element.get("ruby") in _RUBY_READINGS or not self._ruby_styles.isdisjoint(styles)


def _events(pieces: Iterable[str]) -> Iterator[Any]:
    parser: Any = XMLPullParser(("start", "end"))
    for piece in pieces:
        parser.feed(piece)
        yield from parser.read_events()
    parser.close()
    yield from parser.read_events()


@lru_cache(maxsize=256)
def _local(name: str) -> str:
    """A tag's or attribute's name without its namespace."""
    return name.rpartition("}")[2]
