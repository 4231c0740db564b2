"""The forms of a word, which depend on its language, and the languages that captions may be in."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import cache, partial, reduce
from operator import and_
from typing import Any

from Stemmer import Stemmer

from indexer.search.words import tokens

# The languages in Latin script. A set of them is stored as a byte, with a bit for each. The others are known by their
# script.
_LATIN = ("en", "es", "fr", "de", "it", "pt", "nl", "sv")
_OTHERS = {"ru": "[а-я]", "el": "[α-ω]", "ar": "[ء-ي]", "fa": "[\u0620-\u06ff]", "hi": "[\u0900-\u097f]"}
_ACCENTED_ENDINGS = {"fr": ("ees?$", "e"), "pt": ("oes$", "ao")}  # stemmers know these only with their accents
ANY_LANGUAGE = 255
_MIN_STOP_WORDS = 10  # fewer do not tell a video's language
_PARTICLES = "ו?[הבלמשכ]?ה?|[وف]?[بلك]?(?:ا?ل)?"  # Hebrew and Arabic write "and", "in" and "the" onto the next word


def stemmers(word: str) -> Iterator[tuple[int, Callable[[str], str]]]:
    """Each stemmer that suits the word's script, with its set of languages. A stemmer must stay in one thread."""
    if word.isascii():
        yield from ((1 << bit, partial(_stem, Stemmer(code, 0), code)) for bit, code in enumerate(_LATIN))
    elif re.match("[א-ي]", word):
        yield ANY_LANGUAGE, partial(re.sub, f"^(?:{_PARTICLES})(?={word})|(?<={word})(?:ים|ות)$", "")
    yield from ((ANY_LANGUAGE, Stemmer(code, 0).stemWord) for code, first in _OTHERS.items() if re.match(first, word))


def _stem(stemmer: Stemmer, code: str, word: str) -> str:
    return stemmer.stemWord(re.sub(*_ACCENTED_ENDINGS[code], word) if code in _ACCENTED_ENDINGS else word)


class Languages:
    """Tells the languages of a video's captions by their stop words."""

    def __init__(self) -> None:
        self._counts = Counter[int]()

    def add(self, words: list[str]) -> int:
        """Count a caption's stop words. Returns the set of languages that have all of them."""
        self._counts.update(found := list(filter(None, map(_stop_words().get, words))))
        return reduce(and_, found, ANY_LANGUAGE)

    def of_captions(self, own: Any) -> Any:
        """Each caption's languages, from an array of what `add` returned.

        A caption gets the video's languages. If its own stop words fit none of those, it gets its own as well.
        """
        votes = [sum(count for bits, count in self._counts.items() if bits >> bit & 1) for bit in range(len(_LATIN))]
        usual = sum(1 << bit for bit, n in enumerate(votes) if 2 * n >= max(votes) or max(votes) < _MIN_STOP_WORDS)
        return usual | own * (own & usual == 0)


@cache
def _stop_words() -> dict[str, int]:
    from whoosh.lang.stopwords import stoplists

    known: defaultdict[str, int] = defaultdict(int)
    for bit, code in enumerate(_LATIN):
        for word in tokens(" ".join(stoplists[code])):
            known[word] |= 1 << bit
    return known
