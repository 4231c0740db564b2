"""Infers movement in a pass over keyframes only: text that stands elsewhere in the next keyframe has moved there."""

from dataclasses import replace

from indexer.captions.links import Link, link, shared_text, spliced
from indexer.model import Motion, Piece
from indexer.track.tolerances import is_same_row

_LEAST_SHARED = 5  # characters


def with_motion_inferred(pieces: list[Piece]) -> list[Piece]:
    result = [piece for piece in pieces if not piece.sampled]
    # By the time at which they end: each line as far as it has been joined, and its latest sighting.
    ending: dict[float, list[tuple[Piece, Piece]]] = {}
    for piece in sorted((piece for piece in pieces if piece.sampled), key=lambda piece: piece.start):
        joined, earlier = piece, ending.get(round(piece.start, 2), [])
        for whole, latest in earlier:
            if motion := _motion_between(latest, piece):
                earlier.remove((whole, latest))
                joined = _joined(whole, piece, motion)
                break
        ending.setdefault(round(piece.end, 2), []).append((joined, piece))
    return result + [whole for pairs in ending.values() for whole, _ in pairs]


def _motion_between(before: Piece, after: Piece) -> Motion | None:
    one, other = before.box, after.box
    if not (before.text and after.text):
        return None
    if not is_same_row(one, other):
        is_in_column = abs(one.center[0] - other.center[0]) < one.height and not one.intersection(other).area
        return Motion.ROLL if is_in_column and link(replace(before, box=other), after) is Link.SAME else None
    in_before, in_after, size = shared_text(before.text, after.text)
    shift = one.left + one.width * in_before / len(before.text) - other.left - other.width * in_after / len(after.text)
    # Two views of one ticker item overlap from an end of each, except for a letter that is half in the picture.
    apart = max(min(in_before, in_after), min(len(before.text) - in_before, len(after.text) - in_after) - size)
    return Motion.SIDEWAYS if size >= _LEAST_SHARED and abs(shift) > 2 * one.height and apart <= 2 else None


def _joined(whole: Piece, piece: Piece, motion: Motion) -> Piece:
    best = max(whole, piece, key=lambda each: (len(each.text), each.reading.confidence))
    return replace(
        best,
        start=whole.start,
        end=piece.end,
        motion=motion,
        route=(whole.box_at(whole.start), piece.box),
        reading=spliced(whole.reading, piece.reading) if motion is Motion.SIDEWAYS else best.reading,
    )
