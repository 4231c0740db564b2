"""Decides what is kept of an earlier reading, so that a run never loses captions."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from indexer.model import Caption, Source, TimeRange
from indexer.store.rows import VideoRow

_NEARLY_ALL = 0.95  # a new encoding of a video reads a few words differently


def as_earlier_reading(record: VideoRow) -> VideoRow:
    """The record of a file that another has replaced. It gets a path that is not on disk, so no wrong file plays."""
    name = f"{record.path} (earlier {(record.digest or record.fingerprint)[:8]})"
    return replace(record, path=name, former_path=record.path)


def holds_nearly_all(new: Iterable[Caption], old: Iterable[Caption]) -> bool:
    """Whether the new captions have nearly all the text of the old ones.

    It compares pairs of neighbouring words, since any two programmes share most single words. Each pair counts once, so
    a repeated logo cannot decide.
    """
    import numpy as np

    wanted = np.unique(np.fromiter(_word_pairs(old), np.int64))
    if not wanted.size:
        return True
    found = np.intersect1d(wanted, np.fromiter(_word_pairs(new), np.int64))
    return found.size >= _NEARLY_ALL * wanted.size


def seen_in(unread: Sequence[TimeRange], old: Iterable[Caption], new: Iterable[Caption]) -> Iterator[Caption]:
    """What an earlier reading of the same file saw in the stretches that the new one could not read."""
    times: dict[str, list[TimeRange]] = defaultdict(list)
    for caption in new:
        times[caption.text].append(TimeRange(caption.start, caption.end))
    for caption in old:
        if caption.source == Source.SCREEN and _meets(caption, unread) and not _meets(caption, times[caption.text]):
            yield caption


def not_repeated(sources: Collection[Source], old: Iterable[Caption], new: Iterable[Caption]) -> Iterator[Caption]:
    """The earlier captions from these sources, without those that were read again."""
    again = {hash((caption.start, caption.text)) for caption in new}
    return (c for c in old if c.source in sources and hash((c.start, c.text)) not in again)


def _meets(caption: Caption, spans: Iterable[TimeRange]) -> bool:
    return any(caption.start < end and start < caption.end for start, end in spans)


def _word_pairs(captions: Iterable[Caption]) -> Iterator[int]:
    """The pairs of neighbouring words, as hashes to save memory. Unreadable writing is represented by its time."""
    for caption in captions:
        words = re.findall(r"\w+", caption.text.casefold()) or [caption.text or str(round(caption.start))]
        yield from map(hash, pairwise(words) if len(words) > 1 else words)
