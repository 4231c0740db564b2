"""Whether two lines show the same text in the same place, or one a part of the other."""

import re
import unicodedata
from difflib import Match, SequenceMatcher
from itertools import permutations

from rapidfuzz import fuzz
from rapidfuzz.distance import Levenshtein

from indexer.model import GLIMPSE_SECONDS, Box, Line, Motion
from indexer.writing import letters_of

_TWINS = str.maketrans("il|0", "111o")
_MAX_MISREAD_SHARE = 0.25
_MAX_MISREAD_LETTERS = 3
_FRAGMENT_SCORE = 75  # of 100
_TYPING_SECONDS = 0.45  # a centred line that grows faster than this is being typed


def box_at(line: Line, time: float) -> Box:
    """Where a line was at a moment, or at the nearer end of its time."""
    if line.route is None:
        return line.box
    share = min(max((time - line.start) / max(line.duration, 1e-6), 0), 1)
    return Box(*(round(first + share * (last - first)) for first, last in zip(*line.route, strict=True)))


def same_place(earlier: Line, later: Line) -> bool:
    one, other = box_at(earlier, later.start), box_at(later, later.start)
    if max(one.thickness, other.thickness) > 3 * min(one.thickness, other.thickness):
        return False
    if Motion.ROLL in (earlier.traits.motion, later.traits.motion):
        one = one.grown(0, 0.4 * one.height)
    elif Motion.WANDER in (earlier.traits.motion, later.traits.motion):
        reach = one.thickness * min(0.5 + 2 * abs(later.start - earlier.end), 3)
        one = one.grown(reach, reach)
    return max(one.covered_by(other), other.covered_by(one)) > 0.4


def same_text(one: Line, other: Line) -> bool:
    """Equal but for what a reader confuses; or nearly so, if it was unsure. Other numbers are other text."""
    a, b = letters_of(one.text), letters_of(other.text)
    if a == b:
        return True
    if len(a) > 2 and _plain(a) == _plain(b):
        return True
    numbers = [re.findall(r"\d", text) for text in (a, b)]
    if numbers[0] != numbers[1] and all(numbers):
        return False
    edits = Levenshtein.editops(a, b)
    if not (one.doubts or other.doubts):
        return one.traits.interrupted and len(edits) == 1 and len(a) > 12
    return len(edits) <= min(_MAX_MISREAD_SHARE * max(len(a), len(b)), _MAX_MISREAD_LETTERS) and all(
        edit.tag != "replace" or a[edit.src_pos] in one.doubts or b[edit.dest_pos] in other.doubts for edit in edits
    )


def is_other_view(one: Line, other: Line) -> bool:
    """Whether two lines agree where they overlap, as two glimpses of a sign do."""
    a, b = letters_of(one.text), letters_of(other.text)
    same_numbers = any(x in y for x, y in permutations(re.sub(r"\D", "", text) for text in (a, b)))
    if not (same_numbers and is_similar(one, other)):
        return False
    in_a, in_b, size = shared_text(a, b)
    return bool(one.doubts or other.doubts) or max(min(in_a, in_b), min(len(a) - in_a, len(b) - in_b) - size) <= 1


def is_similar(one: Line, other: Line) -> bool:
    a, b = letters_of(one.text), letters_of(other.text)
    return min(len(a), len(b)) > 3 and fuzz.partial_ratio(a, b) >= _FRAGMENT_SCORE


def shared_text(one: str, other: str) -> Match:
    """Where two texts overlap: the start in each, and the length."""
    return SequenceMatcher(None, one, other, autojunk=False).find_longest_match()


def spliced(one: str, other: str) -> str:
    """All that two overlapping views of a text show."""
    a, b, size = shared_text(one, other)
    return max(one[:a], other[:b], key=len) + one[a : a + size] + max(one[a + size :], other[b + size :], key=len)


def is_fragment(part: Line, whole: Line) -> bool:
    """Whether `part` is what showed of `whole` while it was typed, wiped, faded or covered."""
    piece, text = letters_of(part.text), letters_of(whole.text)
    if len(piece) > len(text) or (len(piece) == len(text) and not part.doubts):
        return False
    # What is read with confidence differs only in the letters at its ends, which may be half there.
    if not (part.doubts or whole.doubts or _plain(piece[1:-1]) in _plain(text)):
        return False
    match = fuzz.partial_ratio_alignment(piece, text)
    needed = _FRAGMENT_SCORE if len(piece) > 2 else 50 if part.duration < GLIMPSE_SECONDS else 100
    if match is None or match.score < needed:
        return False
    time = min(max(part.start, whole.start), part.end)
    inner, outer = box_at(part, time), box_at(whole, time)
    if whole.traits.motion is Motion.CRAWL:
        return inner.covered_by(whole.box) > 0.5
    inner = inner.grown(0, min(outer.height - inner.height, 0) / 2)  # a box may be loose
    if inner.covered_by(outer.grown(outer.thickness / 2, outer.thickness / 4)) < 0.8:
        return False
    if part.traits.motion is not Motion.STILL or part.duration <= _TYPING_SECONDS or outer.height > outer.width:
        return True
    # A shorter caption that is centred on the same spot has its letters elsewhere.
    if match.dest_start == 0 and inner.left - outer.left > 0.6 * outer.height:
        return False
    return not (match.dest_end == len(text) and outer.right - inner.right > 0.9 * outer.height)


def _plain(letters: str) -> str:
    """Without the differences that a reader confuses: accents, l and 1, o and 0."""
    return "".join(unicodedata.normalize("NFD", letter)[0] for letter in letters).translate(_TWINS)
