"""Captions -> the text of a file."""

from collections.abc import Iterable, Iterator
from enum import StrEnum

from indexer.export.subtitles import captions_as_srt, captions_as_vtt
from indexer.export.tables import captions_as_csv, captions_as_jsonl
from indexer.model import Kind
from indexer.records import StoredCaption

SUBTITLE_KINDS = frozenset(Kind) - {Kind.LOGO, Kind.CLOCK, Kind.TICKER, Kind.SCENE}


class Format(StrEnum):
    JSONL = "jsonl"
    CSV = "csv"
    SRT = "srt"
    VTT = "vtt"

    @property
    def is_subtitles(self) -> bool:
        return self in (Format.SRT, Format.VTT)


_WRITERS = {
    Format.JSONL: captions_as_jsonl,
    Format.CSV: captions_as_csv,
    Format.SRT: captions_as_srt,
    Format.VTT: captions_as_vtt,
}


def render(captions: Iterable[StoredCaption], file_format: Format) -> Iterator[str]:
    """The file in pieces, to be written as UTF-8 with line ends unchanged."""
    return _WRITERS[file_format](captions)
