"""Subtitle files that lie beside a video."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import TextIO

from indexer.errors import MediaError
from indexer.model import Caption, Source
from indexer.subtitles.ass import ass_cues
from indexer.subtitles.cues import Cue, captions_of
from indexer.subtitles.rolling import unrolled
from indexer.subtitles.srt import srt_cues

MAX_MEGABYTES = 64  # a film's subtitles have 0.1, or 30 with fonts and animated signs
_PIECE = 1 << 16  # characters that are read at a time


def read_sidecar(path: Path) -> list[Caption]:
    """The captions of a subtitle file, whose format and encoding are judged by its content. Raises MediaError."""
    try:
        if not path.is_file() or path.stat().st_size > MAX_MEGABYTES << 20:
            raise MediaError(f"not a readable file of at most {MAX_MEGABYTES} MB")
        with path.open(encoding=_encoding_of(path.read_bytes()), newline="") as file:
            cues = list(_cues(file))
    except OSError as error:
        raise MediaError(f"cannot read the file: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise MediaError(f"its {error.encoding} text is damaged or cut off") from error
    return captions_of(unrolled(cues), Source.SIDECAR)


def _encoding_of(data: bytes) -> str:
    import chardet

    if encoding := chardet.detect(data, max_bytes=len(data) + 1, prefer_superset=True, compat_names=False)["encoding"]:
        return encoding
    raise MediaError("not a text file")


def _cues(file: TextIO) -> Iterable[Cue]:
    from indexer.subtitles.scc import scc_cues
    from indexer.subtitles.ttml import ttml_cues

    head = file.read(_PIECE).replace("\ufeff", "").lstrip()
    if re.match(r"<(\?xml|!--|!DOCTYPE tt|(\w+:)?tt\b)", head):
        return ttml_cues(chain([head], iter(lambda: file.read(_PIECE), "")))
    file.seek(0)
    if re.match("Scenarist", head, re.I):
        return scc_cues(_lines(file))
    if re.search(r"(?<![^\r\n])[ \t]*+\[(Script Info|Events)\]", head, re.I):
        return ass_cues(_lines(file))
    return srt_cues(_lines(file), webvtt=head.upper().startswith("WEBVTT"))


def _lines(file: TextIO) -> Iterator[str]:
    before = ""
    for line in file:
        if not (line == "\r\n" and before.endswith("\r")):  # CR CR LF comes of converting line ends twice
            yield line.rstrip("\r\n").replace("\ufeff", "")
        before = line
