"""Captions of one video as SubRip and WebVTT, whose players must not take their text for markup."""

import html
import re
from collections.abc import Iterable, Iterator

from indexer.export.text import plain_lines
from indexer.records.stored import Chapter, StoredCaption

# SubRip has no escapes. An invisible word joiner breaks what would be a tag, an override or a cue's arrow.
_SRT_MARKUP = re.compile(r"<(?=[^<>]*>|[/a-zA-Z])|\{(?=\\|\w:)|\\(?=[Nnh])|--(?=>)")
_WORD_JOINER = "\u2060"


def captions_as_srt(captions: Iterable[StoredCaption]) -> Iterator[str]:
    for number, caption in enumerate(captions, 1):
        text = _SRT_MARKUP.sub(rf"\g<0>{_WORD_JOINER}", _cue_text(caption.text))
        yield f"{number}\n{_cue_times(caption, ',')}\n{text}\n\n"


def captions_as_vtt(captions: Iterable[StoredCaption]) -> Iterator[str]:
    return _vtt((caption, caption.text) for caption in captions)


def chapters_as_vtt(chapters: Iterable[Chapter]) -> Iterator[str]:
    return _vtt((chapter, chapter.title) for chapter in chapters)


def _vtt(cues: Iterable[tuple[StoredCaption | Chapter, str]]) -> Iterator[str]:
    yield "WEBVTT\n\n"
    for cue, text in cues:
        yield f"{_cue_times(cue, '.')}\n{html.escape(_cue_text(text), quote=False)}\n\n"


def _cue_text(text: str) -> str:
    return "\n".join(line for line in plain_lines(text) if line.strip())  # an empty line would end the cue


def _cue_times(cue: StoredCaption | Chapter, point: str) -> str:
    start = round(max(cue.start, 0) * 1000)
    return " --> ".join(
        f"{ms // 3_600_000:02}:{ms // 60_000 % 60:02}:{ms // 1000 % 60:02}{point}{ms % 1000:03}"
        for ms in (start, max(round(cue.end * 1000), start + 1))
    )
