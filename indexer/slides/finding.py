"""Groups screens into slides. A new slide begins when some text goes and other text comes.

If text only comes, a point was revealed or the speaker wrote on the slide. If text only goes, something covers it.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, islice

from rapidfuzz import fuzz

from indexer.model import TimeRange
from indexer.records.stored import Chapter, StoredCaption
from indexer.slides.screens import Line, Screen, screens_of

# The share of a slide's letters that must be replaced; less is a page number, a clock or a misreading.
_REPLACED_SHARE = 0.2
_REPLACED_LETTERS = 20  # or this many letters, which is a short line
_WHOLE_SHARE = 0.8  # a screen with this share of the slide's most letters counts as uncovered
_TITLE_SIZE = 0.75  # a title is at least this share of the tallest line's height, which allows for ascenders
_TITLE_LINES = 2  # a caption with more lines is a paragraph, and only one of its lines is the title
_SAME_TITLE = 85  # likeness out of 100
_BANNER_SHARE = 0.8  # a line that is on this share of the slides is a banner, never a title
_FEWEST_FOR_A_BANNER = 3  # slides
_MOST_RIVALS = 5  # a showing is compared with this many earlier slides: those that share most of its lines
_MOST_LINES = 100  # a misread line is compared with this many of a slide's latest lines; a screencast has thousands


@dataclass(frozen=True)
class Slide:
    title: str
    showings: tuple[TimeRange, ...]  # more than one if the speaker returns to it
    last_state: TimeRange  # the last time that it shows uncovered
    lines: tuple[Line, ...]  # its lines at that time


@dataclass
class _Showing:
    screens: list[Screen] = field(default_factory=list)
    lines: dict[str, Line] = field(default_factory=dict)  # all that it has shown, by their letters
    most_letters: int = 0
    whole: Screen = field(init=False)  # the last screen in which little is covered

    def add(self, screen: Screen) -> "_Showing":
        self.screens.append(screen)
        self.lines |= {line.letters: line for line in screen.lines}
        self.most_letters = max(self.most_letters, screen.letters)
        if screen.letters >= _WHOLE_SHARE * self.most_letters:
            self.whole = screen
        return self

    def has_room_for(self, screen: Screen) -> bool:
        """Whether the screen is this slide: as it was, built further, or partly covered."""
        if _is_retitled(self.whole, screen):
            return False
        least = min(_REPLACED_SHARE * min(screen.letters, self.whole.letters), _REPLACED_LETTERS)
        come = _not_among(screen.lines, self.lines)
        gone = _not_among(self.whole.lines, {line.letters: line for line in screen.lines})
        return not (_amount_to(gone, least) and _amount_to(come, least))


def find_slides(captions: Iterable[StoredCaption]) -> list[Slide]:
    """Each slide once, in order of first showing, from one video's captions."""
    showings = _showings(screens_of(captions))
    slides: list[tuple[_Showing, list[TimeRange]]] = []
    # For each line's letters, the numbers of the slides that have it.
    having: defaultdict[str, list[int]] = defaultdict(list)
    for showing, span in zip(showings, _spans(showings), strict=True):
        sharing = Counter(number for letters in showing.lines for number in having[letters][: -_MOST_RIVALS - 1 : -1])
        rivals = (slides[number] for number, _ in sharing.most_common(_MOST_RIVALS))
        if earlier := next((slide for slide in rivals if _returns(slide[0], showing)), None):
            earlier[0].add(showing.whole)
            earlier[1].append(span)
        else:
            for letters in showing.lines:
                having[letters].append(len(slides))
            slides.append((showing, [span]))
    fewest = max(_BANNER_SHARE * len(slides), _FEWEST_FOR_A_BANNER)
    banners = {letters for letters, numbers in having.items() if len(numbers) >= fewest}
    return [
        Slide(_title(showing, banners), tuple(spans), TimeRange(showing.whole.start, showing.whole.end), _text(showing))
        for showing, spans in slides
    ]


def chapters_of(slides: Iterable[Slide]) -> list[Chapter]:
    """A chapter for each showing of a slide. It lasts until the next, even if the camera turns to the speaker."""
    shown = sorted((span, slide.title) for slide in slides for span in slide.showings)
    ends = [*(span.start for span, _ in shown[1:]), *(span.end for span, _ in shown[-1:])]
    return [Chapter(span.start, end, title) for (span, title), end in zip(shown, ends, strict=True)]


def _showings(screens: Iterable[Screen]) -> list[_Showing]:
    showings: list[_Showing] = []
    for screen in screens:
        if showings and showings[-1].has_room_for(screen):
            showings[-1].add(screen)
            continue
        showing = _Showing()
        for earlier in _take_first_steps(showings[-1], screen) if showings else ():
            showing.add(earlier)
        showings.append(showing.add(screen))
    return showings


def _take_first_steps(before: _Showing, screen: Screen) -> list[Screen]:
    """Take from the previous slide the last screens that really began this one.

    A new slide that at first shows only the same title looks like the previous slide with its body covered.
    """
    lines, title = {line.letters: line for line in screen.lines}, _title_line(screen.lines)
    steps: list[Screen] = []
    while (last := before.screens[-1]) is not before.whole and title.is_among(last.lines):
        if any(_not_among(last.lines, lines)):
            break
        steps.insert(0, before.screens.pop())
    return steps


def _spans(showings: Sequence[_Showing]) -> list[TimeRange]:
    """A showing starts with its first caption, which may come a little before the rest."""
    spans: list[TimeRange] = []
    for showing in showings:
        first, earliest = showing.screens[0], spans[-1].end if spans else 0.0
        starts = [line.caption.start for line in first.lines if line.caption.start >= earliest]
        spans.append(TimeRange(min(starts, default=earliest if spans else first.start), showing.screens[-1].end))
    return spans


def _returns(slide: _Showing, later: _Showing) -> bool:
    """Whether a later showing is this slide again. The title is not enough: it needs half of the slide's text."""
    return slide.has_room_for(later.whole) and 2 * later.most_letters >= slide.most_letters


def _not_among(lines: Iterable[Line], others: dict[str, Line]) -> Iterator[Line]:
    latest = list(islice(reversed(others.values()), _MOST_LINES))
    return (line for line in lines if line.letters not in others and not line.is_among(latest))


def _amount_to(lines: Iterable[Line], letters: float) -> bool:
    return any(total >= letters for total in accumulate(len(line.letters) for line in lines))


def _is_retitled(before: Screen, after: Screen) -> bool:
    """Whether one title has gone and another has come. "Part 1" and "Part 2" are two titles."""

    def stays(title: Line, screen: Screen) -> bool:
        return any(
            title.shares_place(line)
            and fuzz.partial_ratio(title.letters, line.letters) >= _SAME_TITLE
            and re.findall(r"\d+", title.text) == re.findall(r"\d+", line.text)
            for line in screen.lines
        )

    return not stays(_title_line(before.lines), after) and not stays(_title_line(after.lines), before)


def _title_line(lines: Sequence[Line]) -> Line:
    """The highest of the large lines. A lone character is a page number or a sign."""
    lines = [line for line in lines if len(line.letters) > 1] or lines
    tallest = max(line.box.thickness for line in lines)
    return next(line for line in lines if line.box.thickness >= _TITLE_SIZE * tallest)


def _title(showing: _Showing, banners: set[str]) -> str:
    """The slide's title, taken from its first screen, before anyone writes on it."""
    lines = showing.screens[0].lines
    title = _title_line(lines)
    if own := [line for line in lines if line.letters not in banners]:
        rival = _title_line(own)
        title = rival if rival.box.thickness >= _TITLE_SIZE * title.box.thickness else title
    rows = title.caption.text.split("\n")
    return " ".join(rows) if len(rows) <= _TITLE_LINES else title.text


def _text(showing: _Showing) -> tuple[Line, ...]:
    """The lines of a slide's last state, and those that had been covered by then."""
    lines = list(showing.whole.lines)
    fullest = max(showing.screens, key=lambda screen: screen.letters)
    lines += [line for line in fullest.lines if not any(map(line.shares_place, showing.whole.lines))]
    return tuple(sorted(lines, key=lambda line: (line.box.top, line.box.left)))
