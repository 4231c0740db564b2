"""Captions and hits as JSON objects, and rows as CSV."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from types import SimpleNamespace
from typing import Any

from indexer.export.text import json_line, plain_lines
from indexer.model import Box
from indexer.records.hits import Hit
from indexer.records.stored import StoredCaption

_CSV_HEADER = (
    *("video", "start", "end", "text", "kind", *Box._fields, "confidence", "source"),
    *("id", "moment", "aired", "timecode_in", "timecode_out"),
)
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
        "aired": caption.aired and caption.aired.isoformat(timespec="milliseconds").replace(".000", ""),
        "timecode_in": caption.timecode_in,
        "timecode_out": caption.timecode_out,
        "fields": dict(caption.fields),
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


def captions_as_jsonl(captions: Iterable[StoredCaption]) -> Iterator[str]:
    return (json_line(caption_object(caption)) + "\n" for caption in captions)


def captions_as_csv(captions: Iterable[StoredCaption], fields: Sequence[str]) -> Iterator[str]:
    return csv_lines(_with_fields(_CSV_HEADER, fields), (_csv_row(caption, fields) for caption in captions))


def hits_as_csv(hits: Iterable[Hit], fields: Sequence[str]) -> Iterator[str]:
    """A hit over several captions is one row, with their text and the end of the whole."""

    def row(hit: Hit) -> list[object]:
        whole = replace(hit.caption, end=hit.appearances[0].end, text=hit.text)
        return _csv_row(whole, fields, str(hit.near).lower(), whole.link)

    return csv_lines(_with_fields((*_CSV_HEADER, "near", "link"), fields), map(row, hits))


def _with_fields(header: Sequence[str], fields: Sequence[str]) -> list[str]:
    return [*header, *(f"fields.{name}" if name in header else name for name in fields)]


def _csv_row(caption: StoredCaption, fields: Sequence[str], *more: object) -> list[object]:
    cells = caption_object(caption) | (caption.box._asdict() if caption.box else {})
    return [*map(cells.get, _CSV_HEADER), *more, *map(caption.fields.get, fields)]


def csv_lines(header: Sequence[str], rows: Iterable[Iterable[object]]) -> Iterator[str]:
    writer = csv.writer(SimpleNamespace(write=str))  # `writerow` returns what `write` does: here, the line itself
    for row in chain([header], rows):
        yield writer.writerow([_text_cell(cell) if isinstance(cell, str) else cell for cell in row])


def _text_cell(text: str) -> str:
    """A leading apostrophe keeps a spreadsheet from running the cell as a formula."""
    cell = text if text.isprintable() else "\n".join(plain_lines(text))
    return f"'{cell}" if cell.lstrip().startswith(_FORMULA_SIGNS) else cell
