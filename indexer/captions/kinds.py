"""Judges what kind of caption each overlay is, from its zone, its place and what shows with it."""

from bisect import bisect_left, bisect_right
from statistics import median

import regex

from indexer.captions.grouping import SUBTITLE_SECONDS, Block
from indexer.captions.timeline import Timeline
from indexer.captions.zones import Zone, same_style
from indexer.model import Change, Kind, Motion
from indexer.track.ink import same_ink
from indexer.track.places import in_corner, is_at_edge, is_centred, is_large, is_low, is_small
from indexer.track.tolerances import MOST, PAGE, STIRRED
from indexer.transcribe.clocks import is_clock
from indexer.writing import is_unspaced, letters_of

_SPEECH_SECONDS = 4.5  # the usual caption of a series that follows speech stays for less
_SPEECH_PACE = 4.5  # letters a second, at the least; a character of Chinese or Japanese counts as two and a half
_PAGE_LINES = 3  # that show together on a slide, at the least
_CARD_LINES = 5  # centred on a plain card, they are credits
_DARK = 60  # grey levels: boxed subtitles have a ground that is darker in every colour
_ROLE = regex.compile(
    r"\b(?:(?:directed|written|produced|edited|created|music|narrated|screenplay|story) by|director|producer|editor"
    r"|writer|starring|cast|crew|cinematography|photography|camera|composer|regie|réalisation|dirección|режисс[её]р)\b"
    r"|导演|導演|编剧|編劇|主演|監督|脚本|감독",
    regex.IGNORECASE,
)


class Programme:
    """The overlays of one video, which is `seconds` long, with the zone of each."""

    def __init__(self, overlays: list[tuple[Block, Zone]], seconds: float) -> None:
        self._seconds = seconds
        self._timeline = Timeline(block for block, _ in overlays)
        self._speech = set(filter(self._is_speech, {zone for _, zone in overlays}))
        self._spoken = [block for block, zone in overlays if zone in self._speech]
        self._spoken_starts = [block.start for block in self._spoken]

    def kind_of(self, block: Block, zone: Zone) -> Kind:
        line, box, frame = block.main, block.box, block.main.frame
        if line.motion is Motion.SIDEWAYS:
            return Kind.TICKER
        if line.motion is Motion.ROLL:
            return Kind.CREDITS
        if (line.running and not _is_wordy(block.text)) or (is_clock(block.text) and zone not in self._speech):
            return Kind.CLOCK
        if self._is_logo(block):
            return Kind.LOGO
        if zone in self._speech and block.duration < 2 * SUBTITLE_SECONDS:
            return Kind.SUBTITLE
        if kind := self._kind_on_page(block):
            return kind
        if self._is_lone_subtitle(block):
            return Kind.SUBTITLE
        if _ROLE.match(block.text) and len(block.lines) > 1:
            return Kind.CREDITS
        return Kind.LOWER_THIRD if is_low(box, frame) and not is_large(block.main.box, block.main.frame) else Kind.TITLE

    def _kind_on_page(self, block: Block) -> Kind | None:
        """Centred names on a dark card are credits. A slide has several lines, or sets them to one side."""
        page, frame = self._page(block), block.main.frame
        lines = [line for each in page for line in each.lines]
        is_card = all(is_centred(each.box, frame) for each in page)
        names_roles = any(_ROLE.search(each.text) for each in page)
        if page and is_card and _is_dark(block) and (len(lines) >= _CARD_LINES or names_roles):
            return Kind.CREDITS
        is_titles = 2 * sum(is_large(line.box, frame) for line in lines) >= len(lines)
        if is_titles or (len(lines) < _PAGE_LINES and is_low(block.box, frame)):
            return None
        return Kind.SLIDE if len(lines) >= _PAGE_LINES or not is_centred(block.box, frame) else None

    def _is_speech(self, zone: Zone) -> bool:
        """Whether a zone's captions follow speech. Headlines stay longer, or stand on a bar or a slide."""
        blocks = zone.blocks
        if not zone.is_series or median(map(_pace, blocks)) < _SPEECH_PACE:
            return False
        centred = _mostly([is_centred(block.box, block.main.frame) for block in blocks])
        if _mostly([len(self._page(block)) > 1 and not is_low(block.box, block.main.frame) for block in blocks]):
            return False
        if _mostly([_is_on_plate(block) for block in blocks]):
            return centred and zone.usual_seconds < _SPEECH_SECONDS
        return zone.usual_seconds < _SPEECH_SECONDS or (centred and zone.usual_seconds < SUBTITLE_SECONDS)

    def _is_lone_subtitle(self, block: Block) -> bool:
        """Whether a block outside a series is a subtitle: it has the style of those near it, or their usual place."""
        if block.duration >= SUBTITLE_SECONDS:
            return False
        first = bisect_left(self._spoken_starts, block.start - SUBTITLE_SECONDS)
        around = self._spoken[first : bisect_right(self._spoken_starts, block.end + SUBTITLE_SECONDS)]
        if Change.FADE not in (block.main.came, block.main.went) and any(
            same_style(block, other) and same_ink(block.main.style, other.main.style) for other in around
        ):
            return True
        with_speech = any(other.start < block.end and block.start < other.end for other in around)
        return _is_where_subtitles_are(block) and not (
            with_speech or _is_on_plate(block) or is_large(block.main.box, block.main.frame)
        )

    def _is_logo(self, block: Block) -> bool:
        """Small text near an edge that stays for long. On a slide it must outlast the slide."""
        box, frame = block.box, block.main.frame
        needed = (
            (SUBTITLE_SECONDS, self._seconds / 2)
            if in_corner(box, frame)
            else (2 * SUBTITLE_SECONDS, MOST * self._seconds)
        )
        lasts = block.duration >= min(needed)
        is_mark = is_small(box, frame) or len(block.text.split()) == 1 or (lasts and self._is_under_speech(block))
        others = [each for each in self._page(block) if each is not block and not _is_where_subtitles_are(each)]
        is_of_page = others and (
            block.duration < 2 * median(each.duration for each in others)
            or block.main.box.thickness > median(each.main.box.thickness for each in others)
        )
        return lasts and is_mark and is_at_edge(box, frame) and not is_of_page

    def _is_under_speech(self, block: Block) -> bool:
        """Whether subtitles are drawn over it, as they may be over a watermark."""
        first, last = (bisect_left(self._spoken_starts, time) for time in (block.start, block.end))
        during = (other for other in self._spoken[first:last] if other is not block)
        return sum(other.box.intersection(block.box).area > 0 for other in during) > 1

    def _page(self, block: Block) -> list[Block]:
        """The blocks that show with this one, itself included, if it stands on a flat page or card."""
        if block.main.flat < PAGE or block.main.stir > STIRRED:
            return []
        return list(self._timeline.at(block.start + MOST * block.duration))


def _mostly(answers: list[bool]) -> bool:
    return 2 * sum(answers) > len(answers)


def _is_where_subtitles_are(block: Block) -> bool:
    return is_low(block.box, block.main.frame) and is_centred(block.box, block.main.frame)


def _is_wordy(text: str) -> bool:
    return sum(map(str.isalpha, text)) >= sum(map(str.isdigit, text))


def _pace(block: Block) -> float:
    return len(letters_of(block.text)) * (2 + 1 / 2 if is_unspaced(block.text) else 1) / block.duration


def _is_dark(block: Block) -> bool:
    return max(block.main.style.ground) < _DARK


def _is_on_plate(block: Block) -> bool:
    """Whether it stands on a light or coloured bar. An outline, or a wholly plain picture, does not count as a bar."""
    style = block.main.style
    is_outlined = MOST * style.contrast > max(abs(a - b) for a, b in zip(style.ink, style.ground, strict=True))
    return style.plain > MOST and not (is_outlined or _is_dark(block) or block.main.flat > MOST)
