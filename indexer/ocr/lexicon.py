"""How likely a spelling is, by lists of common words, and of Chinese and Japanese characters.

scripts/lexicon.py writes the table. It holds a hash of each word, and not the word.
"""

from collections.abc import Iterable
from functools import cache, lru_cache, partial
from math import inf, log
from zlib import crc32

import numpy as np
import regex

from indexer.ocr.features import Floats
from indexer.ocr.sequences import TRAINED, Sequences, unaccented, unpacked_keys
from indexer.ocr.spaces import WordOdds
from indexer.writing import is_unspaced

TABLE = TRAINED / "words.npz"
LEVELS = 8  # of a stored cost, to one unit of natural logarithm
# How often each language is expected, before any word of a line is known.
_SHARES = {"en": 50, "es": 8, "fr": 6, "de": 6, "pt": 5, "it": 4}
_SHARES |= dict.fromkeys("ca cs da fi fil hu id is lt lv nb nl pl ro sh sk sl sv tr".split(), 1)  # noqa: SIM905
_SHARES |= {"zh": 10, "zh-Hant": 4, "ja": 5}  # these list characters, not words
LANGUAGES = tuple(_SHARES)

_WEIGHT = 0.4  # against the picture's 1: names and rare words must stay as they are drawn
_RAREST = 3e-7  # the share of a Chinese or Japanese character that no list has
_BORROWED = 0.01  # the share of a line's words that are from another language
# Natural logarithms of chances and odds:
_USUAL_COST = 3.0  # of a letter. Without this allowance, dropping a letter would always pay
_USUAL_CHARACTER_COST = 8.0  # the same for Chinese and Japanese
_UNLISTED = -5.0  # a word, such as a name, that no list has
_ACCENT = -3.5  # each accent in such a word
_ODD_CASE = -5.0  # a word such as iPhone, which is not in small letters, in capitals or capitalised
_GLUED = -3.0  # a digit that touches a letter
_LATIN = regex.compile(r"\p{Latin}")
_TOKEN = regex.compile(r"\p{Latin}+(?:'\p{Latin}+)?|.")
_GLUE = regex.compile(r"(?=\d\p{Latin}|\p{Latin}\d)")


def key_of(word: str) -> int:
    return crc32(word.casefold().encode())


class Lexicon:
    def __init__(self, sequences: Sequences) -> None:
        with np.load(TABLE) as table:
            self._keys = unpacked_keys(table["gaps"])
            self._languages, self._costs = table["languages"], table["costs"]
        self._sequences = sequences
        self._prior = np.array(list(_SHARES.values()), np.float32) / sum(_SHARES.values())
        self._shares = lru_cache(maxsize=1 << 14)(self._look_up)

    def odds_among(self, texts: Iterable[str]) -> WordOdds:
        """Judges spellings in a line that has these words, which show its language."""
        chances = self._prior
        for word in _TOKEN.findall(" ".join(texts)):
            if (shares := self._shares(word)) is not None:
                chances = chances * (shares + _BORROWED * (shares @ self._prior))
                chances /= chances.sum()
        languages = (chances + _BORROWED * self._prior).astype(np.float32)
        return cache(partial(self._log_odds, languages=languages))

    def lists(self, text: str) -> bool:
        """Whether the text has words, and each is in some list."""
        words = [token for token in _TOKEN.findall(text) if token[0].isalnum()]
        return bool(words) and all(self._shares(word) is not None for word in words)

    def _log_odds(self, text: str, languages: Floats) -> float:
        """How much likelier one or a few words are than the usual text of their length."""
        text = text.replace("’", "'")
        odds = _GLUED * len(_GLUE.findall(text))
        for token in _TOKEN.findall(text):
            if _LATIN.match(token):
                odds += self._log_chance(token, languages) + _USUAL_COST * len(token)
            elif is_unspaced(token) and token.isalpha():
                shares = self._shares(token)
                odds += log(_RAREST + (0 if shares is None else shares @ languages)) + _USUAL_CHARACTER_COST
        return _WEIGHT * odds

    def _log_chance(self, word: str, languages: Floats) -> float:
        shares = self._shares(word)
        accents = sum(not letter.isascii() for letter in word)
        unlisted = _UNLISTED + _ACCENT * accents - self._sequences.cost_of_words(unaccented(word))
        is_usual = word.isupper() or all(part[1:] == part[1:].lower() for part in word.split("'"))
        listed = -inf if shares is None else log(shares @ languages)
        return float(np.logaddexp(listed, unlisted)) + (0 if is_usual else _ODD_CASE)

    def _look_up(self, word: str) -> Floats | None:
        """The word's share of all that is written in each language."""
        key = np.uint32(key_of(word))
        found = slice(self._keys.searchsorted(key), self._keys.searchsorted(key, "right"))
        if found.start == found.stop:
            return None
        shares = np.zeros(len(LANGUAGES), np.float32)
        shares[self._languages[found]] = np.exp(self._costs[found] / -LEVELS)
        return shares
