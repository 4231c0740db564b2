"""Captions and hits as JSON objects, and rows as CSV."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from indexer.export.text import json_line, plain_lines
from indexer.model import Box
from indexer.records import Grouping, Hit, Stat, StoredCaption

_CSV_HEADER = ("video", "start", "end", "text", "kind", *Box._fields, "confidence", "source", "id", "moment")
_STAT_FIGURES = ("appearances", "seconds", "near_appearances", "near_seconds", "hours_indexed")
_FORMULA_SIGNS = ("=", "+", "-", "@")


def caption_object(caption: StoredCaption) -> dict[str, Any]:
    return {
        "video": caption.video,
        "start": round(caption.start, 6),
        "end": round(caption.end, 6),
        "text": caption.text,
        "kind": caption.kind,
        "box": caption.box,
        "confidence": round(caption.confidence, 4),
        "source": caption.source,
        "id": caption.id,
        "moment": round(caption.moment, 6),
    }


def hit_object(hit: Hit) -> dict[str, Any]:
    return caption_object(hit.caption) | {
        "near": hit.near,
        "spans": hit.spans,
        "times": [[round(start, 6), round(end, 6)] for _, start, end in hit.appearances],
        "jump_times": hit.jump_times,
        "others": [caption_object(caption) | {"spans": spans} for caption, spans in hit.others],
        "missing": hit.missing,
        "link": hit.caption.link,
        "command": hit.caption.command,
    }


def stat_object(stat: Stat, by: Grouping) -> dict[str, Any]:
    hours = round(stat.indexed_seconds / 3600, 6)
    figures = stat.appearances, stat.seconds, stat.near_appearances, stat.near_seconds, hours
    return {by: stat.path, **dict(zip(_STAT_FIGURES, figures, strict=True))}


def stats_as_csv(stats: Iterable[Stat], by: Grouping) -> Iterator[str]:
    return csv_lines((by, *_STAT_FIGURES), (stat_object(stat, by).values() for stat in stats))


def captions_as_jsonl(captions: Iterable[StoredCaption]) -> Iterator[str]:
    return (json_line(caption_object(caption)) + "\n" for caption in captions)


def captions_as_csv(captions: Iterable[StoredCaption]) -> Iterator[str]:
    return csv_lines(_CSV_HEADER, map(_csv_row, captions))


def _csv_row(caption: StoredCaption) -> list[object]:
    cells = caption_object(caption) | (caption.box._asdict() if caption.box else {})
    return [cells.get(column) for column in _CSV_HEADER]


def csv_lines(header: Sequence[str], rows: Iterable[Iterable[object]]) -> Iterator[str]:
    yield ",".join(header) + "\r\n"
    for row in rows:
        line = io.StringIO()
        csv.writer(line).writerow(_text_cell(cell) if isinstance(cell, str) else cell for cell in row)
        yield line.getvalue()


def _text_cell(text: str) -> str:
    """A leading apostrophe keeps a spreadsheet from running the cell as a formula."""
    cell = "\n".join(plain_lines(text))
    return f"'{cell}" if cell.lstrip().startswith(_FORMULA_SIGNS) else cell
