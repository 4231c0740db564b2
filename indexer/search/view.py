"""The parts of the index, seen as the captions of one state of the archive."""

from collections.abc import Sequence

import numpy as np

from indexer.search.part import Part
from indexer.search.postings import Numbers, joined
from indexer.store.queries import Listing


class View:
    """Captions are numbered by path and then by time, so no result depends on how the parts came about."""

    def __init__(self, revision: str, videos: Sequence[Listing], homes: dict[str, Part]) -> None:
        self.revision = revision
        self.videos = videos
        self._pieces = [(homes[video.key], homes[video.key].videos[video.key]) for video in videos if video.captions]
        sizes = [len(homes[video.key].videos[video.key]) if video.captions else 0 for video in videos]
        self.size = sum(sizes)
        self.video_of = np.repeat(np.arange(len(videos), dtype=np.int32), sizes)
        self._columns: dict[str, Numbers] = {}

        # Each part's captions by their number here. Those that the archive no longer has get the number `size`.
        self.numbering = {part: np.full(part.size, self.size, np.int32) for part in set(homes.values())}
        first = 0
        for part, span in self._pieces:
            self.numbering[part][span.start : span.stop] = np.arange(first, first + len(span), dtype=np.int32)
            first += len(span)

    def column(self, name: str) -> Numbers:
        if name not in self._columns:
            self._columns[name] = joined(part.columns[name][span.start : span.stop] for part, span in self._pieces)
        return self._columns[name]
