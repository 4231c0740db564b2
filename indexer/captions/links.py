"""Decides whether two pieces show the same text. It aligns graphemes, so signs, marks and vowels all count."""

import unicodedata
from collections.abc import Sequence
from difflib import Match, SequenceMatcher
from enum import Enum
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz import fuzz
from rapidfuzz.distance import Editop, Levenshtein

from indexer.model import Box, Change, Motion, Piece, Reading, Word
from indexer.track.places import in_corner
from indexer.track.tolerances import (
    BRIEF_SECONDS,
    CRISP,
    FAINT,
    HOLD_SECONDS,
    LEGIBLE_PIXELS,
    MOST,
    SLACK,
    is_same_row,
    overlap,
)
from indexer.writing import graphemes, is_right_to_left, letters_of

SURE = 0.9  # the confidence of a word that is taken as read
_CERTAIN = 0.97  # the confidence that a very brief line or a logo needs to count as sure
_MISREAD = 0.3  # the share of a line that may differ between two doubtful readings of it
_SHARED_AREA = 0.3  # of the smaller box; the boxes of two neighbouring rows share less
_SHARED_CHARACTERS = 12  # two views of a ticker that share this many in a row show one item


class Link(Enum):
    SAME = "same"
    PART = "part"  # the first is what showed of the second while it was typed, wiped or covered
    DIFFERENT = "different"


class _Spelling(NamedTuple):
    marks: tuple[str, ...]  # graphemes, in one case and without spaces
    doubted: tuple[bool, ...]

    def cut(self, start: int, end: int) -> "_Spelling":
        return _Spelling(self.marks[start:end], self.doubted[start:end])


def link(one: Piece, other: Piece) -> Link:
    """How two pieces are related, by their place and their text. The time between them is left to the caller."""
    earlier, later = sorted((one, other), key=lambda piece: piece.start)
    mine, theirs = one.box_at(later.start), other.box_at(later.start)
    if not _in_one_place(one, other, mine, theirs):
        return Link.DIFFERENT
    if one.motion is other.motion is Motion.SIDEWAYS:
        expected = len(later.text) * mine.intersection(theirs).width / max(later.box_at(later.start).width, 1)
        is_shared = shared_text(one.text, other.text).size >= min(expected / 2, _SHARED_CHARACTERS)
        if one.reading.foreign or other.reading.foreign:
            is_shared = overlap(mine, theirs)
        return Link.SAME if is_shared else Link.DIFFERENT
    # Two captions do not stand in one place at one time, so a difference between them then is a misreading.
    at_once = earlier.end - later.start > min(one.duration, other.duration, BRIEF_SECONDS) / 2
    if at_once and is_caption_over_sign(one, other):
        return Link.DIFFERENT
    first, second = (_spelling(each.reading, at_once or is_unclear(each)) for each in (one, other))
    if one.reading.foreign and other.reading.foreign:
        is_unbroken = at_once or Change.AT_ONCE not in (earlier.went, later.came)
        return Link.SAME if is_unbroken and mine.covered_by(theirs) > MOST < theirs.covered_by(mine) else Link.DIFFERENT
    if Motion.SIDEWAYS not in (one.motion, other.motion) and _agree(first, second):
        return Link.SAME
    if at_once or _is_step(one, other):
        return Link.PART if _is_glimpse_of(first, second) else Link.DIFFERENT
    return Link.PART if _is_part(one, first, mine, second, theirs) else Link.DIFFERENT


def _is_step(part: Piece, whole: Piece) -> bool:
    """Whether `part` showed only for a moment, and was not a caption that cut in and out by itself."""
    leads_to_it = abs(whole.start - part.end) < HOLD_SECONDS and whole.text.startswith(part.text)
    return part.duration < BRIEF_SECONDS and (leads_to_it or not part.came is part.went is Change.AT_ONCE)


def is_unclear(piece: Piece) -> bool:
    """Whether a piece was too brief, faint, small or unsteady for any reading of it to be sure."""
    is_glimpse = piece.duration < BRIEF_SECONDS and piece.reading.confidence < _CERTAIN
    # No caption is this brief unless it cut in and out, and one or two views leave the background in the picture.
    is_glimpse |= piece.duration < 3 * HOLD_SECONDS and not piece.came is piece.went is Change.AT_ONCE
    is_blurred = piece.motion is not Motion.STILL or piece.box.thickness < LEGIBLE_PIXELS
    # A logo in a corner is often drawn, and half transparent.
    is_doubted = piece.reading.confidence < (_CERTAIN if in_corner(piece.box, piece.frame) else MOST)
    return is_glimpse or is_blurred or is_doubted or is_faint(piece)


def is_caption_over_sign(one: Piece, other: Piece) -> bool:
    """Whether one of two lines that touch is crisp and the other faint."""
    fainter, stronger = sorted(each.style.contrast for each in (one, other))
    return fainter < FAINT and stronger > CRISP and one.box.intersection(other.box).area > 0


def is_faint(piece: Piece) -> bool:
    """Whether the picture behind it can hide it, as it does a watermark."""
    return piece.style.contrast < FAINT and piece.style.plain < 1


def shared_text(one: str, other: str) -> Match:
    """Where two texts overlap: the start in each, and the length."""
    return SequenceMatcher(None, one, other, autojunk=False).find_longest_match()


def spliced(one: Reading, other: Reading) -> Reading:
    """All that two overlapping views of a text show."""
    a, b, size = shared_text(one.text, other.text)
    before = max(one.text[:a], other.text[:b], key=len)
    after = max(one.text[a + size :], other.text[b + size :], key=len)
    known = {word.text: word for word in one.words + other.words}
    texts = (before + one.text[a : a + size] + after).split()
    return Reading(tuple(known.get(text) or Word(text, 0, 0, SURE) for text in texts), one.foreign and other.foreign)


def _in_one_place(one: Piece, other: Piece, mine: Box, theirs: Box) -> bool:
    if Motion.WANDER in (one.motion, other.motion):
        return overlap(mine.grown(mine.width, mine.height), theirs)
    if Motion.SIDEWAYS in (one.motion, other.motion):
        return is_same_row(mine, theirs) and mine.grown(mine.height, 0).intersection(theirs).area > 0
    if Motion.ROLL in (one.motion, other.motion):
        return overlap(mine.grown(0, mine.height), theirs)
    return max(mine.covered_by(theirs), theirs.covered_by(mine)) > _SHARED_AREA


@lru_cache(maxsize=4096)
def _spelling(reading: Reading, is_doubtful: bool) -> _Spelling:
    marks, doubted = [], []
    for word in reading.words:
        spelled = graphemes(word.text)
        for index, mark in enumerate(spelled):
            by_reader = word.confidence < SURE if word.doubts is None else mark in word.doubts
            # A different digit, sign or decimal point changes the meaning. It may differ only if the reader doubted it.
            doubted.append(by_reader or (is_doubtful and not _is_in_number(spelled, index)))
            marks.append(unicodedata.normalize("NFKC", mark).casefold())
    return _Spelling(tuple(marks), tuple(doubted))


def _agree(one: _Spelling, other: _Spelling) -> bool:
    """Whether two spellings differ only a little, and only where one of them is in doubt."""

    def is_excused(edit: Editop) -> bool:
        if edit.tag == "replace":
            return one.doubted[edit.src_pos] or other.doubted[edit.dest_pos]
        (longer, at), (shorter, gap) = ((one, edit.src_pos), (other, edit.dest_pos))[
            :: 1 if edit.tag == "delete" else -1
        ]
        was_missed = any(shorter.doubted[max(gap - 1, 0) : gap + 1]) and not _is_in_number(longer.marks, at)
        return longer.doubted[at] or was_missed

    edits = Levenshtein.editops(one.marks, other.marks)
    return len(edits) <= _MISREAD * max(len(one.marks), len(other.marks)) and all(map(is_excused, edits))


def _is_in_number(marks: Sequence[str], index: int) -> bool:
    """Whether a grapheme is a digit, a sign or a decimal point."""
    return not marks[index].isalpha() and any(map(str.isdigit, marks[index : index + 2]))


def _around(part: _Spelling, whole: _Spelling) -> tuple[str, str] | None:
    """What `whole` has before and after `part`; None if it does not hold it."""
    match = fuzz.partial_ratio_alignment(part.marks, whole.marks) if 0 < len(part.marks) < len(whole.marks) else None
    if match is None or not _agree(part, whole.cut(match.dest_start, match.dest_end)):
        return None
    return "".join(whole.marks[: match.dest_start]), "".join(whole.marks[match.dest_end :])


def _is_glimpse_of(part: _Spelling, whole: _Spelling) -> bool:
    """Whether `whole` holds `part`, leaving out a letter at one end of `part` that may be only half there."""
    trimmed = (part.cut(0, -1), part.cut(1, len(part.marks))) if len(part.marks) > 2 else (part,)
    return len(part.marks) < len(whole.marks) and any(_around(each, whole) for each in trimmed)


def _is_part(piece: Piece, part: _Spelling, inner: Box, whole: _Spelling, outer: Box) -> bool:
    """Whether a line that showed long enough to read is part of a longer one. Not if it lacks only signs or digits."""
    if (rest := _around(part, whole)) is None:
        return is_faint(piece) and not any(map(str.isdigit, part.marks)) and _is_glimpse_of(part, whole)
    before, after = rest
    cuts_number = ((before[-1:] + part.marks[0]).isdigit() and before) or (
        (part.marks[-1] + after[:1]).isdigit() and after
    )
    if cuts_number or not letters_of(before + after):
        return False
    if is_unclear(piece):
        return True
    if piece.came is piece.went is Change.AT_ONCE or len(letters_of(before + after)) < 2:
        return False
    # A shorter caption that is centred on the same spot has its letters elsewhere.
    left, right = rest[::-1] if is_right_to_left(piece.text) else rest
    slack = 2 * SLACK * outer.thickness
    return bool((left or inner.left - outer.left < slack) and (right or outer.right - inner.right < slack))
