"""The forms of a word, which depend on its language, and the languages that captions may be in."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial, reduce
from operator import and_

from Stemmer import Stemmer

from indexer.search.words import tokens

# A set of these is a byte, with a bit for each. The other languages are known by their script.
_LATIN = ("en", "es", "fr", "de", "it", "pt", "nl", "sv")
_OTHERS = {"ru": "[а-я]", "el": "[α-ω]", "ar": "[ء-ي]", "fa": "[\u0620-\u06ff]", "hi": "[\u0900-\u097f]"}
_ACCENTED_ENDINGS = {"fr": ("ees?$", "e"), "pt": ("oes$", "ao")}  # stemmers know these only with their accents
ANY_LANGUAGE = 255
_MIN_STOP_WORDS = 10  # fewer do not tell a video's language
_PARTICLES = "ו?[הבלמשכ]?ה?|[وف]?[بلك]?(?:ا?ل)?"  # Hebrew and Arabic write "and", "in" and "the" onto the next word


def stemmers(word: str) -> Iterator[tuple[int, Callable[[str], str]]]:
    """Each way to take the stem of such a word, with the languages that it suits. A stemmer serves one thread."""
    if word.isascii():
        yield from ((1 << bit, partial(_stem, Stemmer(code, 0), code)) for bit, code in enumerate(_LATIN))
    elif re.match("[א-ي]", word):
        yield ANY_LANGUAGE, partial(re.sub, f"^(?:{_PARTICLES})(?={word})|(?<={word})(?:ים|ות)$", "")
    yield from ((ANY_LANGUAGE, Stemmer(code, 0).stemWord) for code, first in _OTHERS.items() if re.match(first, word))


def _stem(stemmer: Stemmer, code: str, word: str) -> str:
    return stemmer.stemWord(re.sub(*_ACCENTED_ENDINGS[code], word) if code in _ACCENTED_ENDINGS else word)


def languages(captions: Sequence[Sequence[str]]) -> list[int]:
    """For each caption of a video, the video's languages, and if its stop words fit none of those, theirs too."""
    known = _stop_words()
    found = [list(filter(None, map(known.get, words))) for words in captions]
    counts = Counter(bits for some in found for bits in some)
    votes = [sum(count for bits, count in counts.items() if bits >> bit & 1) for bit in range(len(_LATIN))]
    usual = sum(1 << bit for bit, vote in enumerate(votes) if 2 * vote >= max(votes) or max(votes) < _MIN_STOP_WORDS)
    return [usual if own & usual else usual | own for own in (reduce(and_, some, ANY_LANGUAGE) for some in found)]


@cache
def _stop_words() -> dict[str, int]:
    from whoosh.lang.stopwords import stoplists

    known: defaultdict[str, int] = defaultdict(int)
    for bit, code in enumerate(_LATIN):
        for word in tokens(" ".join(stoplists[code])):
            known[word] |= 1 << bit
    return known
