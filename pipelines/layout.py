"""The text on screen at a moment, with its rows and indentation."""

from collections.abc import Iterable, Sequence
from functools import reduce
from pathlib import Path

from rapidfuzz import fuzz

from indexer.archive import Archive
from indexer.export.text import plain_lines
from indexer.model import Box
from indexer.records.filters import VideoName
from indexer.records.stored import Correction, StoredCaption
from indexer.settings import Settings
from indexer.slides.layout import Phrase, laid_out
from indexer.slides.reading import read_phrases
from indexer.slides.screens import Line, lines_of, share_place
from indexer.video.decoding.decode import frame_at
from pipelines.engines import load_detector, load_reader

_SAME_TEXT = 85  # likeness out of 100


def layout_at(archive: Archive, video: VideoName, time: float, settings: Settings | None = None) -> list[str]:
    """The rows of text at a moment. If the file is there, the frame is read anew and merged with stored captions."""
    known, captions, settings = archive.video(video), archive.at(video, time), settings or Settings()
    seen = []
    if known.width and not known.is_missing:
        seen = read_phrases(frame_at(Path(known.path), time), load_detector(settings), load_reader(settings))
    corrections = [change for change in archive.corrections(video) if change.start <= time < change.end]
    unseen = [row for caption in captions if not caption.box for row in plain_lines(caption.text)]
    return laid_out(_combined(seen, captions, corrections)) + unseen


def _combined(seen: list[Phrase], captions: Iterable[StoredCaption], corrections: Sequence[Correction]) -> list[Phrase]:
    hidden = [change.read_text for change in corrections if change.hidden]
    retyped = {change.id for change in corrections if change.text is not None}
    phrases = [phrase for phrase in seen if not any(_is_in(phrase.text, text) for text in hidden)]
    for caption in captions:
        if caption.id in retyped:
            phrases = _replaced(phrases, lines_of(caption))
        elif caption.box and not any(share_place(phrase.box, caption.box) for phrase in seen):
            phrases += (Phrase(line.text, line.box) for line in lines_of(caption))
        else:
            for line in lines_of(caption):
                under = [phrase for phrase in phrases if share_place(phrase.box, line.box)]
                if len(under) == 1 and _is_in(under[0].text, line.text):  # prefer the stored text, read at its clearest
                    phrases = _replaced(phrases, [line])
    return phrases


def _replaced(phrases: list[Phrase], lines: Sequence[Line]) -> list[Phrase]:
    """Each line takes the place of the phrases under it, and starts where they do."""
    kept = [phrase for phrase in phrases if not any(share_place(phrase.box, line.box) for line in lines)]
    for line in lines:
        under = [phrase.box for phrase in phrases if share_place(phrase.box, line.box)] or [line.box]
        kept.append(Phrase(line.text, reduce(Box.union, under)))
    return kept


def _is_in(part: str, text: str) -> bool:
    return any(fuzz.ratio(part, row, score_cutoff=_SAME_TEXT) for row in text.split("\n"))
