"""The parts of the index, seen as the captions of one state of the archive."""

from collections.abc import Iterator, Sequence

import numpy as np

from indexer.search.part import Part
from indexer.search.postings import Numbers, joined
from indexer.store.queries import Listing

_FEW = 20_000  # values; picking more one by one is slower than putting a whole column in order, which is then kept


class View:
    """Captions are numbered by path and then by time, so no result depends on how the parts came about."""

    def __init__(self, revision: str, videos: Sequence[Listing], homes: dict[str, Part]) -> None:
        self.revision = revision
        self.videos = videos
        self._parts = list(set(homes.values()))
        self._columns: dict[str, Numbers] = {}
        self._spans = [homes[video.key].videos[video.key] if video.captions else range(0) for video in videos]
        sizes = np.array([len(span) for span in self._spans], np.int64)
        self.size = int(sizes.sum())
        self.video_of = np.repeat(np.arange(len(videos), dtype=np.int32), sizes)

        # For each video: which part has it, and a caption's number here less its number there.
        part_numbers = {part: number for number, part in enumerate(self._parts)}
        self._homes = np.array([part_numbers[homes[video.key]] if video.captions else -1 for video in videos])
        self._shifts = np.cumsum(sizes) - [span.stop for span in self._spans]

        # Each part's captions by their number here. Those that the archive no longer has get the number `size`.
        self.numbering = {part: np.full(part.size, self.size, np.int32) for part in self._parts}
        for (part, span), shift in zip(self._pieces(), self._shifts[sizes > 0].tolist(), strict=True):
            self.numbering[part][span] = np.arange(span.start + shift, span.stop + shift, dtype=np.int32)

    def values(self, column: str, numbers: Numbers) -> Numbers:
        """What a column holds for the captions with these numbers."""
        if column not in self._columns and len(numbers) < _FEW and self._parts:
            videos = self.video_of[numbers]
            homes, numbers_there = self._homes[videos], numbers - self._shifts[videos]
            values = np.empty(len(numbers), self._parts[0].columns[column].dtype)
            for home, part in enumerate(self._parts):
                values[homes == home] = part.columns[column][numbers_there[homes == home]]
            return values
        if column not in self._columns:
            self._columns[column] = joined(part.columns[column][span] for part, span in self._pieces())
        return self._columns[column][numbers]

    def _pieces(self) -> Iterator[tuple[Part, slice]]:
        """Where the captions of each video that has any are."""
        for home, span in zip(self._homes.tolist(), self._spans, strict=True):
            if span:
                yield self._parts[home], slice(span.start, span.stop)
