"""A video as a Whoosh document: its words in the field `text`, and a column for each fact about its captions.

A subtitle's words stand right after those of the one before, so a phrase can run on. After any other caption one
position is left free.
"""

import re
from array import array
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from whoosh.analysis import Filter, Token, Tokenizer
from whoosh.fields import COLUMN, ID, FieldType, Schema
from whoosh.formats import Positions

from indexer.model import Kind, Source
from indexer.search.forms import languages
from indexer.search.words import index_terms, is_unspaced, term, token_spans, tokens
from indexer.store.queries import Listing, SearchedCaption

KIND_CODES = {kind: code for code, kind in enumerate(Kind)}
SOURCE_CODES = {source: code for code, source in enumerate(Source)}
SHORT_PREFIX = 2  # letters; a prefix this short starts too many terms to gather at search time
SIZES = np.dtype([("key", "S64"), ("captions", "i8"), ("positions", "i8")])  # the column `sizes` has one for a video
# The other columns have a value for each caption. In the last two, the captions are in the order of their words.
COLUMNS = {
    **{"id": "i8", "start": "f8", "end": "f8", "moment": "f8", "confidence": "f8", "kind": "u1", "source": "u1"},
    **{"languages": "u1", "length": "u2", "position": "u4", "since_first": "i4", "width": "u4", "shift": "i4"},
}
_BREAK = "\f"
_CUE_GAP = (-0.5, 3.0)  # seconds from the end of a subtitle to the start of one that may go on with its sentence
_SIGNS = re.compile(r"[+%$<>=]|[^\0-\x7f‘’“”]")  # with accents, what `tokens` drops but tells captions apart


class Words(Tokenizer):
    def __call__(self, value: str, mode: str = "", chars: bool = False, **_: Any) -> Iterator[Token]:
        token, spans = Token(positions=True, chars=chars, mode=mode, pos=0), iter(token_spans(value) if chars else ())
        for passage in value.split(_BREAK):
            for token.text in tokens(passage):
                if chars:
                    token.startchar, token.endchar = next(spans)
                yield token
                token.pos += 1
            token.pos += 1


class Spellings(Filter):
    def __call__(self, stream: Iterator[Token]) -> Iterator[Token]:
        for token in stream:
            if token.text.isalnum():
                yield token
            else:
                terms = index_terms(token.text) if token.mode == "index" else [term(token.text)]
                for token.text in terms:
                    yield token


class PackedPositions(Positions):
    """Positions as 32-bit integers, which NumPy takes as they are."""

    def word_values(self, value: str, analyzer: Any, **_: Any) -> Iterator[tuple[str, int, float, bytes]]:
        return ((word, len(at), len(at), self.encode(at)) for word, at in self.gathered(value).items())

    def gathered(self, value: str) -> dict[str, list[int]]:
        return _analysed(value)

    def encode(self, positions: list[int]) -> bytes:
        return array("I", positions).tobytes()

    def decode_positions(self, value: bytes) -> list[int]:
        return array("I", value).tolist()

    def decode_frequency(self, value: bytes) -> int:
        return len(value) // 4


class PackedPrefixes(PackedPositions):
    def gathered(self, value: str) -> dict[str, list[int]]:
        prefixes: defaultdict[str, list[int]] = defaultdict(list)
        for word, positions in _analysed(value).items():
            for length in range(0 if is_unspaced(word) else min(len(word), SHORT_PREFIX)):
                prefixes[word[: length + 1]] += positions
        return {prefix: sorted(positions) for prefix, positions in prefixes.items()}


_ANALYZER = Words() | Spellings()
SCHEMA = Schema(
    video=ID(stored=True),  # its id in the archive
    text=FieldType(PackedPositions(), _ANALYZER, multitoken_query="phrase"),
    prefixes=FieldType(PackedPrefixes(), _ANALYZER),
    **{name: COLUMN() for name in ("sizes", *COLUMNS)},
)


@lru_cache(maxsize=1)  # two fields ask for the same text
def _analysed(text: str) -> dict[str, list[int]]:
    positions = defaultdict(list)
    for token in _ANALYZER(text, mode="index"):
        positions[token.text].append(token.pos)
    return positions


def document(video: Listing, captions: Sequence[SearchedCaption]) -> dict[str, Any]:
    """The fields of a video, from its captions in time order."""
    words = [tokens(caption.text) for caption in captions]
    passages = _passages(captions)
    order = np.array([number for passage in passages for number in passage], int)
    lengths = np.array([len(some) for some in words], int)
    widths = (lengths + np.isin(range(len(captions)), [passage[-1] for passage in passages]))[order]
    first: dict[object, int] = {}  # where each wording first showed; scene text never repeats an overlay
    wordings = (
        (*some, *_SIGNS.findall(caption.text.casefold()), caption.kind == Kind.SCENE)
        for caption, some in zip(captions, words, strict=True)
    )
    columns: dict[str, Any] = {name: [getattr(c, name) for c in captions] for name in SearchedCaption._fields}
    columns |= {
        "kind": [KIND_CODES[kind] for kind in columns["kind"]],
        "source": [SOURCE_CODES[source] for source in columns["source"]],
        "languages": languages(words),
        "length": lengths.clip(max=0xFFFF),
        "position": (np.cumsum(widths) - widths)[np.argsort(order)],
        "since_first": [number - first.setdefault(wording, number) for number, wording in enumerate(wordings)],
        "width": widths,
        "shift": order - np.arange(len(order)),
    }
    text = _BREAK.join(" ".join(captions[n].text.replace(_BREAK, " ") for n in passage) for passage in passages)
    sizes = np.array((video.key, len(captions), widths.sum()), SIZES).tobytes()
    packed = {name: np.array(columns[name], dtype).tobytes() for name, dtype in COLUMNS.items()}
    return {"video": str(video.id), "text": text, "prefixes": text, "sizes": sizes, **packed}


def _passages(captions: Sequence[SearchedCaption]) -> list[list[int]]:
    """The captions' numbers, in runs that read on. Two tracks that show at once each keep to their own run."""
    passages: list[list[int]] = []
    waiting: defaultdict[Source, deque[list[int]]] = defaultdict(deque)
    for number, caption in enumerate(captions):
        queue = waiting[caption.source] if caption.kind == Kind.SUBTITLE else deque()
        while queue and caption.start - captions[queue[0][-1]].end > _CUE_GAP[1]:
            queue.popleft()
        if queue and caption.start - captions[queue[0][-1]].end >= _CUE_GAP[0]:
            queue.rotate(-1)
        else:
            passages.append([])
            queue.append(passages[-1])
        queue[-1].append(number)
    return passages
