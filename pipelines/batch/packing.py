"""Holds very many captions in little memory, on their way from a worker to the archive."""

import pickle
import zlib
from collections.abc import Iterable, Iterator
from itertools import islice

from indexer.model import Caption
from pipelines.batch.worker import OnProgress

_CAPTIONS_A_CHUNK = 2000


class PackedCaptions:
    def __init__(self) -> None:
        self._chunks: list[bytes] = []
        self._count = 0

    def extend(self, captions: Iterable[Caption], on_progress: OnProgress) -> None:
        remaining = iter(captions)
        while chunk := list(islice(remaining, _CAPTIONS_A_CHUNK)):
            self._chunks.append(zlib.compress(pickle.dumps(chunk), 1))
            self._count += len(chunk)
            on_progress(self._count)

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[Caption]:
        for chunk in self._chunks:
            yield from pickle.loads(zlib.decompress(chunk))
