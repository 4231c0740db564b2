"""Captions and hits -> the text of a file."""

from enum import StrEnum

from indexer.model import Kind

SUBTITLE_KINDS = frozenset(Kind) - {Kind.LOGO, Kind.CLOCK, Kind.TICKER, Kind.SCENE}
SLIDE_KINDS = frozenset({Kind.SLIDE, Kind.TITLE})


class Format(StrEnum):
    JSONL = "jsonl"
    CSV = "csv"
    SRT = "srt"
    VTT = "vtt"
    CHAPTERS = "chapters"
    IIIF = "iiif"

    @property
    def usual_kinds(self) -> frozenset[Kind]:
        if self == Format.CHAPTERS:
            return SLIDE_KINDS
        return SUBTITLE_KINDS if self in (Format.SRT, Format.VTT) else frozenset(Kind)

    @property
    def suffix(self) -> str:
        return {Format.CHAPTERS: ".chapters.vtt", Format.IIIF: ".json"}.get(self, f".{self}")


class HitFormat(StrEnum):
    CSV = "csv"
    EDL = "edl"
    OTIO = "otio"
