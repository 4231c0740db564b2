"""Phrases with their boxes -> plain text with their rows, columns and indentation."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from rich.cells import cell_len

from indexer.export.text import plain
from indexer.model import Box

_SAME_EDGE = 0.6  # left edges this many character widths apart are still one column
_EMPTY_ROW_STEP = 1.6  # a step between rows of this many usual steps has an empty row in it
_BEARING = 0.2  # of a character's width: the white at the two ends of a line
_SAME_WIDTH = 0.03  # in a monospaced font, the widths measured on different lines agree to this share
_MOST_EMPTY_ROWS = 2


class Phrase(NamedTuple):
    """Words with no wide gap between them."""

    text: str
    box: Box

    @property
    def character_width(self) -> float:
        return max(self.box.width / (max(cell_len(self.text), 1) - _BEARING), 1)


def laid_out(phrases: Iterable[Phrase]) -> list[str]:
    shown = [Phrase(plain(text.strip()), box) for text, box in phrases if text.strip()]
    return list(_written(_in_rows(shown), _columns(shown))) if shown else []


def _columns(phrases: Sequence[Phrase]) -> dict[int, int]:
    """The column of each left edge, on the grid of the font that most of the text agrees on."""
    widths = np.array([phrase.character_width for phrase in phrases])
    lengths = np.array([len(phrase.text) for phrase in phrases])
    agree = np.abs(widths[:, None] / widths - 1) < _SAME_WIDTH
    on_grid = agree[np.argmax(agree @ lengths)]
    width = np.average(widths[on_grid], weights=lengths[on_grid] ** 2)
    lefts = np.array([phrase.box.left for phrase in phrases])
    shift = np.angle(np.exp(2j * np.pi * lefts[on_grid] / width).sum()) / (2 * np.pi)
    # Letters start at different places within their cells, so edges that lie close together are one.
    edges = np.sort(lefts)
    columns = {
        left: round(np.median(group) / width - shift)
        for group in _groups(edges.tolist(), _SAME_EDGE * width)
        for left in group
    }
    first = min(columns.values())
    return {left: column - first for left, column in columns.items()}


def _groups(ascending: Iterable[int], reach: float) -> list[list[int]]:
    groups: list[list[int]] = []
    for value in ascending:
        if not groups or value - groups[-1][0] > reach:
            groups.append([])
        groups[-1].append(value)
    return groups


def _in_rows(phrases: Iterable[Phrase]) -> list[list[Phrase]]:
    """The rows from the top down. The phrases are split at the widest vertical gap until each group is level."""
    rows, waiting = [], [sorted(phrases, key=lambda phrase: phrase.box.center[1])]
    while waiting:
        part = waiting.pop()
        steps = np.diff([phrase.box.center[1] for phrase in part])
        if steps.sum() <= np.median([phrase.box.height for phrase in part]) / 2:
            rows.append(part)
        else:
            widest = int(steps.argmax()) + 1
            waiting += part[widest:], part[:widest]
    return rows


def _written(rows: Sequence[list[Phrase]], columns: dict[int, int]) -> Iterator[str]:
    steps = np.diff([np.median([phrase.box.center[1] for phrase in row]) for row in rows]).tolist()
    usual = sorted(steps)[(len(steps) - 1) // 2] if steps else 1
    for row, step in zip(rows, [usual, *steps], strict=True):
        yield from [""] * min(int(step / usual + 1 - _EMPTY_ROW_STEP), _MOST_EMPTY_ROWS)
        text = ""
        for phrase in sorted(row, key=lambda phrase: phrase.box.left):
            text += " " * max(columns[phrase.box.left] - cell_len(text), bool(text)) + phrase.text
        yield text
