"""Joins the pieces of one appearance of a line: across seams, lost tracks, animations, covers and a clock's values."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from functools import reduce

from indexer.captions.links import SURE, Link, is_faint, is_unclear, link, spliced
from indexer.model import Change, Motion, Piece
from indexer.track.places import in_corner
from indexer.track.tolerances import (
    BRIEF_SECONDS,
    GROWTH_SECONDS,
    HIDDEN_SECONDS,
    HOLD_SECONDS,
    MOST,
    SLACK,
    STIRRED,
    is_long,
    is_same_row,
    overlap,
)
from indexer.transcribe.clocks import ClockWatch, says_more

WATERMARK_SECONDS = 30.0  # a half-transparent logo is invisible for whole shots
_DOUBT_POWER = 8  # one sure reading outweighs several doubtful ones
_CLEAN = (Change.AT_ONCE, Change.FADE, Change.CUT)


@dataclass(frozen=True, slots=True)
class Line(Piece):
    """One line of text from its first frame to its last."""

    running: bool = False  # it is a clock or a counter, and stands for all its values by its first
    misread: bool = False  # its pieces were not all read alike

    @property
    def pitch(self) -> float:
        """The pixels that a character takes along the line."""
        return (max(self.box.width, self.box.height) - SLACK * self.box.thickness) / max(len(self.text), 1)


def join_pieces(pieces: Iterable[Piece]) -> list[Line]:
    lines = _with_clocks_joined(sorted(pieces, key=_by_time))
    # The parts that a line takes in may bridge the gap to its next piece.
    return _with_same_joined(_with_parts_taken_in(_with_same_joined(lines)))


def _by_time(piece: Piece) -> tuple[float, ...]:
    return piece.start, -piece.end, *piece.box


def _with_clocks_joined(pieces: list[Piece]) -> list[Line]:
    watch, lines = ClockWatch(), []
    for piece, run in [(piece, watch.add(piece)) for piece in pieces]:
        if run is None or run.clock is None:
            lines.append(_as_line(piece))
        elif piece is run.pieces[0]:
            end = max(each.end for each in run.pieces)
            lines.append(replace(_as_line(run.clock), start=piece.start, end=end, running=True))
    return lines


def _as_line(piece: Piece) -> Line:
    return Line(*(getattr(piece, field.name) for field in fields(Piece)))


class _Chain:
    def __init__(self, first: Line) -> None:
        self.pieces = [first]
        self.last = self.best = first
        self.see_until(first.end)

    def add(self, piece: Line) -> None:
        self.pieces.append(piece)
        self.last = max(self.last, piece, key=lambda each: each.end)
        self.best = max(self.best, piece, key=_weight)
        self.see_until(max(self.seen_until, piece.end))

    def see_until(self, time: float) -> None:
        """Note that the line has shown, whole or in part, up to this time."""
        self.seen_until = time
        self.closes_at = time + self.patience()

    def patience(self, later: Line | None = None) -> float:
        """For how many seconds the line may be gone, for `later` still to count as the same appearance."""
        has_outlasted_a_shot = any(piece.stir > STIRRED for piece in (self.last, self.best))
        is_logo = (
            has_outlasted_a_shot and in_corner(self.last.box, self.last.frame) and self.last.went is not Change.AT_ONCE
        )
        if is_faint(self.last) or self.last.running or is_logo:
            return WATERMARK_SECONDS
        if self.last.went in _CLEAN and later and later.came in _CLEAN and not is_faint(later):
            return 2 * HOLD_SECONDS
        return min(max(self.seen_until - self.pieces[0].start, HIDDEN_SECONDS), WATERMARK_SECONDS)

    def link(self, line: Line) -> Link:
        if self.last.running and line.running and overlap(self.last.box, line.box):
            return Link.DIFFERENT if says_more(self.last, line) else Link.SAME
        if self._contradicts_best(line):
            return Link.DIFFERENT
        known = {id(each): each for each in (self.last, self.best) if each is self.last or each.route is None}.values()
        links = {link(line, each) for each in known}
        if Link.SAME not in links:
            links |= {link(each, line) for each in known}
        return next(each for each in Link if each in links)

    def _contradicts_best(self, line: Line) -> bool:
        """An unclear piece may resemble two different texts. It must not join them."""
        best = self.best
        are_sure = best.route is None and not any(is_unclear(each) or each.reading.doubts for each in (best, line))
        return are_sure and link(line, best) is link(best, line) is Link.DIFFERENT


def _with_same_joined(lines: list[Line]) -> list[Line]:
    chains: list[_Chain] = []
    open_chains: list[_Chain] = []
    for line in sorted(lines, key=_by_time):
        open_chains = [chain for chain in open_chains if line.start <= chain.closes_at]
        links = [(chain, chain.link(line)) for chain in open_chains if is_near(chain.last, line)]
        same = [
            chain for chain, how in links if how is Link.SAME and line.start - chain.seen_until <= chain.patience(line)
        ]
        if same:
            same[-1].add(line)
        else:
            chains.append(_Chain(line))
            open_chains.append(chains[-1])
        for chain, how in links:
            if how is Link.DIFFERENT and _replaces(line, chain.last):
                open_chains.remove(chain)
            elif how is Link.PART and line.start - chain.seen_until <= chain.patience(line):
                chain.see_until(max(chain.seen_until, line.end))
    return [_joined(chain.pieces) for chain in chains]


def is_near(one: Line, other: Line) -> bool:
    """A quick test, for the many pairs that are far apart."""
    a, b = one.box, other.box
    return bool(one.route or other.route) or (
        a.top < b.bottom and b.top < a.bottom and a.left < b.right and b.left < a.right
    )


def _replaces(line: Line, earlier: Line) -> bool:
    """Whether other text has taken the place of `earlier`, so that its return would be a new appearance."""
    in_place = is_same_row(line.box, earlier.box) and overlap(line.box, earlier.box)
    is_certain = line.reading.confidence >= SURE and line.motion is earlier.motion is Motion.STILL
    is_certain &= line.duration > BRIEF_SECONDS or Change.AT_ONCE in (line.came, line.went)
    return in_place and is_certain and earlier.end < line.end and not (is_faint(line) or is_faint(earlier))


def merit(line: Line) -> float:
    """A longer reading is better, so long as the reader is sure of it."""
    return len(line.text) * _trust(line)


def is_too_high(line: Line, inner: Line) -> bool:
    """Whether a box has taken in a sure line together with what is above or below it."""
    is_sure = inner.reading.confidence >= SURE and is_long(inner.box)
    return is_sure and line.box.thickness > 2 * inner.box.thickness and inner.text in line.text


def _trust(line: Line) -> float:
    return line.reading.confidence**_DOUBT_POWER


def _weight(line: Line) -> float:
    return line.duration ** (1 / 2) * _trust(line)


def _joined(pieces: list[Line]) -> Line:
    if len(pieces) == 1:
        return pieces[0]
    first, last = pieces[0], max(pieces, key=lambda piece: piece.end)
    best = first if first.running else _best_read(pieces)
    seconds: dict[Motion, float] = defaultdict(float)
    for piece in pieces:
        seconds[piece.motion] += piece.duration
    motion = Motion.ROLL if Motion.ROLL in seconds else max(seconds, key=seconds.__getitem__)
    # Its moment is its first clear view of this text.
    clearest = next(
        (each for each in pieces if each.text == best.text and each.duration > BRIEF_SECONDS and not is_unclear(each)),
        best,
    )
    return replace(
        best,
        start=first.start,
        end=last.end,
        moment=clearest.moment,
        box=clearest.box,
        came=first.came,
        went=last.went,
        motion=motion,
        route=None if motion is Motion.STILL else (first.box_at(first.start), last.box_at(last.end)),
        stir=max(piece.stir for piece in pieces),
        misread=any(piece.misread or piece.reading.doubts or piece.text != best.text for piece in pieces),
    )


def _best_read(pieces: list[Line]) -> Line:
    if all(piece.motion is Motion.SIDEWAYS for piece in pieces):
        longest = max(pieces, key=lambda piece: len(piece.text))
        return replace(longest, reading=reduce(spliced, (piece.reading for piece in pieces)))
    support: dict[str, float] = defaultdict(float)
    for piece in pieces:
        support[piece.text.replace(" ", "")] += _weight(piece)
    # A reader drops spaces more often than it adds them.
    return max(pieces, key=lambda each: (support[each.text.replace(" ", "")], _weight(each) * len(each.text)))


def _with_parts_taken_in(lines: list[Line]) -> list[Line]:
    """Longer lines take in the parts of them that showed during their time, or just before or after it."""
    kept: list[Line] = []
    by_second: dict[int, set[int]] = defaultdict(set)
    # Longest first, so that a typed line reaches back step by step to its first letter.
    for line in sorted(lines, key=lambda line: (-len(line.text.replace(" ", "")), -line.duration)):
        seconds = range(int(line.start - GROWTH_SECONDS / 2), int(line.end + GROWTH_SECONDS / 2) + 1)
        nearby = sorted({index for second in seconds for index in by_second[second]})
        host = next((index for index in nearby if _takes_in(kept[index], line)), len(kept))
        if host == len(kept):
            kept.append(line)
        elif (whole := kept[host]).route is None:
            first, last = min(whole, line, key=lambda each: each.start), max(whole, line, key=lambda each: each.end)
            came = first.came if first is whole or first.came in _CLEAN else Change.IN_PART  # it was typed or wiped in
            kept[host] = replace(whole, start=first.start, came=came, end=last.end, went=last.went)
        for second in seconds:
            by_second[second].add(host)
    return kept


def _takes_in(whole: Line, part: Line) -> bool:
    gap = max(part.start - whole.end, whole.start - part.end)
    outside = max(whole.start - part.start, 0) + max(part.end - whole.end, 0)
    if gap > GROWTH_SECONDS / 2 or not is_near(whole, part) or part.motion is Motion.SIDEWAYS:
        return False
    if part.duration > MOST * whole.duration and (merit(part) > merit(whole) or is_too_high(whole, part)):
        return False  # the longer reading has taken in letters that are not its own
    return (outside <= GROWTH_SECONDS or is_faint(part)) and link(part, whole) is Link.PART
