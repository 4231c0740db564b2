"""A video as a Whoosh document: its words in the field `text`, and a column for each fact about its captions.

A subtitle's words directly follow those of the subtitle before it, so a phrase can run from one into the next. Such a
chain is a passage. Any other caption is a passage by itself, and one position is left free between passages.
"""

import re
from array import array
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from functools import lru_cache, partial
from typing import Any

import numpy as np
from whoosh.analysis import Filter, Token, Tokenizer
from whoosh.fields import COLUMN, ID, FieldType, Schema
from whoosh.formats import Positions

from indexer.model import Kind, Source
from indexer.search.forms import Languages
from indexer.search.words import index_terms, is_single_character, term, token_spans, tokens
from indexer.store.queries import Listing, SearchedCaption

KIND_CODES = {kind: code for code, kind in enumerate(Kind)}
SOURCE_CODES = {source: code for code, source in enumerate(Source)}
SHORT_PREFIX = 2  # letters; prefixes up to this length have too many words to gather, so they are indexed themselves
# The column `sizes` has one of these for each video.
SIZES = np.dtype([("key", "S64"), ("captions", "i8"), ("positions", "i8")])
# The other columns have a value for each caption, in time order. `since_first` counts back to the first caption with
# the same words. `width` and `shift` are in the order of positions instead: how many positions a caption takes, and
# what to add to its place in that order to get its number.
COLUMNS = {
    **{"id": "i8", "start": "f8", "end": "f8", "moment": "f8", "confidence": "f8", "kind": "u1", "source": "u1"},
    **{"languages": "u1", "length": "u2", "position": "u4", "since_first": "i4", "width": "u4", "shift": "i4"},
}
_BREAK = "\f"
_CUE_GAP = (-0.5, 3.0)  # seconds from the end of a subtitle to the start of one that may go on with its sentence
_SIGNS = re.compile(r"[+%$<>=]|[^\0-\x7f‘’“”]")  # signs and accents, which `tokens` drops but which tell captions apart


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
        return ((word, len(at), len(at), at.tobytes()) for word, at in _analysed(value).items())

    def decode_positions(self, value: bytes) -> list[int]:
        return array("I", value).tolist()

    def decode_frequency(self, value: bytes) -> int:
        return len(value) // 4


class PackedPrefixes(PackedPositions):
    def word_values(self, value: str, analyzer: Any, **_: Any) -> Iterator[tuple[str, int, float, bytes]]:
        prefixes = defaultdict[str, Any](partial(array, "I"))
        for word, positions in _analysed(value).items():
            for prefix in () if is_single_character(word) else {word[:1], word[:SHORT_PREFIX]}:
                prefixes[prefix] += positions
        return ((prefix, len(at), len(at), array("I", sorted(at)).tobytes()) for prefix, at in prefixes.items())


_ANALYZER = Words() | Spellings()
SCHEMA = Schema(
    video=ID(stored=True),  # its id in the archive
    text=FieldType(PackedPositions(), _ANALYZER, multitoken_query="phrase"),
    prefixes=FieldType(PackedPrefixes(), _ANALYZER),
    **{name: COLUMN() for name in ("sizes", *COLUMNS)},
)


@lru_cache(maxsize=1)  # two fields ask for the same text
def _analysed(text: str) -> dict[str, Any]:
    positions = defaultdict[str, Any](partial(array, "I"))
    for token in _ANALYZER(text, mode="index"):
        positions[token.text].append(token.pos)
    return positions


def document(video: Listing, captions: Iterable[SearchedCaption]) -> dict[str, Any]:
    """The fields of a video's document, from its captions in time order."""
    texts, languages = list[str](), Languages()

    def rows() -> Iterator[tuple[Any, ...]]:
        for passage, (*facts, text, kind, source) in _in_passages(captions):
            texts.append(text.replace(_BREAK, " "))
            words = tokens(text)
            # Scene text never folds with an overlay.
            wording = hash((*words, *_SIGNS.findall(text.casefold()), kind == Kind.SCENE))
            yield *facts, KIND_CODES[kind], SOURCE_CODES[source], languages.add(words), len(words), wording, passage

    table = np.fromiter(rows(), [*list(COLUMNS.items())[:8], ("words", "i4"), ("wording", "i8"), ("passage", "i4")])
    order, numbers = np.argsort(table["passage"], kind="stable"), np.arange(len(table))
    is_last = np.diff(table["passage"][order], append=-1) != 0
    widths = table["words"][order] + is_last
    _, firsts, wordings = np.unique(table["wording"], return_index=True, return_inverse=True)
    columns = {name: table[name] for name in list(COLUMNS)[:7]} | {
        "languages": languages.of_captions(table["languages"]),
        "length": table["words"].clip(max=0xFFFF),
        "position": (np.cumsum(widths) - widths)[np.argsort(order)],
        "since_first": numbers - firsts[wordings],
        "width": widths,
        "shift": order - numbers,
    }
    text = "".join(
        piece for n, last in zip(order, is_last, strict=True) for piece in (texts[n], _BREAK if last else " ")
    )
    sizes = np.array((video.key, len(table), widths.sum()), SIZES).tobytes()
    packed = {name: values.astype(COLUMNS[name]).tobytes() for name, values in columns.items()}
    return {"video": str(video.id), "text": text, "prefixes": text, "sizes": sizes, **packed}


def _in_passages(captions: Iterable[SearchedCaption]) -> Iterator[tuple[int, SearchedCaption]]:
    """Each caption, with the number of the first caption of its passage.

    Where two subtitle tracks show at once, their cues go to two passages in turns.
    """
    waiting = defaultdict[Source, deque[tuple[int, float]]](deque)  # passages that may go on, with their ends
    for number, caption in enumerate(captions):
        queue = waiting[caption.source] if caption.kind == Kind.SUBTITLE else deque()
        while queue and caption.start - queue[0][1] > _CUE_GAP[1]:
            queue.popleft()
        passage = queue.popleft()[0] if queue and caption.start - queue[0][1] >= _CUE_GAP[0] else number
        queue.append((passage, caption.end))
        yield passage, caption
