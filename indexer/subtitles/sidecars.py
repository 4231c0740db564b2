"""Subtitle files that lie beside a video."""

import re
import unicodedata
import warnings
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from indexer.errors import MediaError
from indexer.model import Caption, Source
from indexer.subtitles.cues import Cue, captions_of
from indexer.subtitles.markup import plain_ass, plain_html

SIDECAR_SUFFIXES = (".srt", ".vtt", ".ass", ".ssa")
MAX_MEGABYTES = 64  # a film's subtitles have 0.1, or 30 with fonts and animated signs
_PICTURE_SUFFIXES = (".jpg", ".jpeg", ".png", ".webp", ".gif", ".bmp", ".tif", ".tiff", ".avif")
_LABEL = re.compile(r"[^\W\d_][\w()\[\] -]*")  # en, pt-BR, English (SDH), forced; but not the 2 of film.2.srt
_MOST_LABELS = 3
_TIME = r"(?:(\d{1,4}):)?(\d\d?):(\d\d?)(?:[,.:](\d{1,3})\d*)?"
_TIMING = re.compile(rf"\s*{_TIME}\s*-+>\s*{_TIME}(?:\s.*)?")
_BROKEN_TIMING = re.compile(r"\s*-?\d+:\S*\s*-->")


def match_sidecars(videos: Iterable[str], names: Iterable[str]) -> dict[str, list[str]]:
    """Of one folder's file names, each video's sidecars: `film.srt`, `film.en.srt` or `film.mp4.srt`, in any case."""
    sidecars = [name for name in names if name.lower().endswith(SIDECAR_SUFFIXES)]
    owners: dict[str, list[str]] = defaultdict(list)
    for video in videos if sidecars else ():
        if not (key := _folded(video)).endswith(_PICTURE_SUFFIXES + SIDECAR_SUFFIXES):
            for stem in {key, key.rpartition(".")[0] or key}:
                owners[stem].append(video)
    matches: dict[str, list[str]] = defaultdict(list)
    for name in sidecars:
        stem = _folded(name).rpartition(".")[0]
        for _ in range(_MOST_LABELS):
            shorter, _dot, label = stem.rpartition(".")
            if stem in owners or not _LABEL.fullmatch(label):
                break
            stem = shorter
        for video in owners.get(stem, ()):
            matches[video].append(name)
    return dict(matches)


def read_sidecar(path: Path) -> list[Caption]:
    """The captions of an SRT, WebVTT or ASS file in UTF-8. Raises MediaError."""
    try:
        if not path.is_file() or path.stat().st_size > MAX_MEGABYTES << 20:
            raise MediaError(f"not a readable file of at most {MAX_MEGABYTES} MB")
        text = path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise MediaError(f"cannot read the file: {error.strerror}") from error
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise MediaError(f"line {line} is not UTF-8 text; save the file with the encoding UTF-8") from error
    if "\0" in text:
        raise MediaError("not UTF-8 text; save the file with the encoding UTF-8")
    cues = _ass_cues(text) if re.search(r"^\[(Script Info|Events)\]", text, re.M | re.I) else _arrow_cues(text)
    return captions_of(cues, Source.SIDECAR)


def _ass_cues(text: str) -> list[Cue]:
    import pysubs2

    try:
        with warnings.catch_warnings(action="ignore"):
            events = pysubs2.SSAFile.from_string(text, format_="ass")
    except (ValueError, KeyError, IndexError, pysubs2.Pysubs2Error) as error:
        raise MediaError(f"not a valid ASS file: {error}") from error
    return [Cue(e.start / 1000, e.end / 1000, plain_ass(e.text)) for e in events if not e.is_comment]


def _arrow_cues(text: str) -> list[Cue]:
    """SRT and WebVTT. Not through pysubs2, which takes WebVTT's notes, cue names and mistyped times for words."""
    webvtt = text.lstrip().startswith("WEBVTT")
    blocks: list[tuple[float, float, list[str]]] = []
    for number, line in enumerate(text.replace("\ufeff", "").split("\n"), 1):
        if timing := _TIMING.fullmatch(line):
            if blocks and blocks[-1][2] and blocks[-1][2][-1].strip().isdigit():
                blocks[-1][2].pop()  # the number of this cue
            blocks.append((_seconds(*timing.groups()[:4]), _seconds(*timing.groups()[4:]), []))
        elif _BROKEN_TIMING.match(line):
            raise MediaError(f"line {number} has a time that cannot be read: {line.strip()[:60]!r}")
        elif blocks:
            blocks[-1][2].append(line)
    if not blocks and text.strip() and not webvtt:
        raise MediaError("no subtitles in it: it is not SRT, WebVTT or ASS")
    # A WebVTT cue ends at an empty line; players show an SRT cue's text up to the next cue.
    return [
        Cue(start, end, plain_html("\n".join(lines[: lines.index("")] if webvtt and "" in lines else lines)))
        for start, end, lines in blocks
    ]


def _seconds(hours: str | None, minutes: str, seconds: str, fraction: str | None) -> float:
    return int(hours or 0) * 3600 + int(minutes) * 60 + float(f"{seconds}.{fraction or 0}")


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()
