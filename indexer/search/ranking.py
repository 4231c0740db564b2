"""Matching captions -> one page of rows, with repeats folded."""

from typing import NamedTuple

import numpy as np

from indexer.model import Kind
from indexer.records import Appearance
from indexer.search.matching import Matches
from indexer.search.part import KIND_CODES
from indexer.search.postings import Numbers
from indexer.search.view import View


class Row(NamedTuple):
    near: bool
    appearances: tuple[Appearance, ...]


def page(
    view: View, matches: Matches, scores: Numbers | None, *, fold: bool, limit: int, offset: int
) -> tuple[list[Row], int]:
    """The rows asked for, and the number of all rows. Without scores they are in time order."""
    numbers, near = matches
    if not len(numbers):
        return [], 0
    leaders = _leaders(view, matches)
    repeat = leaders != np.arange(len(numbers))
    rows = np.flatnonzero(~repeat) if fold else np.arange(len(numbers))
    total = len(rows)
    stop = min(offset + limit, total) if limit else total
    if scores is not None:
        scene = view.values("kind", numbers) == KIND_CODES[Kind.SCENE]
        rows = _best(rows, (near.view(np.uint8) << 2 | scene.view(np.uint8) << 1 | repeat)[rows], scores[rows], stop)
    rows = rows[min(offset, total) : stop]

    on_page = np.zeros(len(numbers), bool)
    on_page[rows] = True
    members = np.flatnonzero(on_page[leaders]) if fold else rows
    appearances: dict[int, list[Appearance]] = {row: [] for row in rows.tolist()}
    columns = (view.values(name, numbers[members]).tolist() for name in ("id", "start", "end"))
    for row, *values in zip((leaders[members] if fold else members).tolist(), *columns, strict=True):
        appearances[row].append(Appearance(*values))
    return [Row(bool(near[row]), tuple(times)) for row, times in appearances.items()], total


def _leaders(view: View, matches: Matches) -> Numbers:
    """For each match, the first of the matches that it folds with."""
    numbers, near = matches
    groups = 2 * (numbers - view.values("since_first", numbers)) + near
    first = np.empty(2 * view.size, np.int32)
    first[groups] = len(numbers)
    np.minimum.at(first, groups, np.arange(len(numbers), dtype=np.int32))
    return first[groups]


def _best(rows: Numbers, tiers: Numbers, scores: Numbers, count: int) -> Numbers:
    """The first `count` by lowest tier, then highest score, then time order: all three packed in one number."""
    falling = (0x7FFF_FFFF - scores.view(np.int32)) >> 3  # positive floats sort as their bits do
    keys = tiers.astype(np.int64) << 60 | falling.astype(np.int64) << 32 | rows
    if count < len(keys):
        keys = np.partition(keys, count)[:count]
    return np.sort(keys) & 0xFFFF_FFFF
