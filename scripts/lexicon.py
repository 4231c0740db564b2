"""Writes indexer/ocr/trained/words.npz from wordfreq's lists. It needs the `train` extra."""

from collections import defaultdict
from math import log

import numpy as np
import regex
import wordfreq
from opencc import OpenCC

from indexer.ocr.lexicon import LANGUAGES, LEVELS, TABLE, key_of
from indexer.writing import is_unspaced

_WORDS = {"en": 70_000, "de": 45_000, "es": 35_000, "fr": 35_000, "it": 30_000, "pt": 30_000}  # the commonest are kept
_WORDS_OF_OTHERS = 15_000
_WORD = regex.compile(r"\p{Latin}+(?:'\p{Latin}+)?")


def _shares(language: str) -> list[tuple[str, float]]:
    """Words or characters, the commonest first, each with its share of all that is written."""
    words = wordfreq.get_frequency_dict(language[:2] if language.startswith("zh") else language)
    if not language.startswith(("zh", "ja")):
        return [pair for pair in words.items() if _WORD.fullmatch(pair[0])][: _WORDS.get(language, _WORDS_OF_OTHERS)]
    written = OpenCC("s2tw").convert if language == "zh-Hant" else str
    characters: dict[str, float] = defaultdict(float)
    for word, share in words.items():
        for character in filter(is_unspaced, written(word)):
            characters[character] += share
    total = sum(characters.values())
    return sorted(((each, share / total) for each, share in characters.items()), key=lambda pair: -pair[1])


def main() -> None:
    entries = []
    for number, language in enumerate(LANGUAGES):
        costs: dict[int, int] = {}
        for word, share in _shares(language):
            costs.setdefault(key_of(word), round(-log(share) * LEVELS))
        entries += [(key, number, cost) for key, cost in costs.items()]
    keys, languages, levels = np.array(sorted(entries)).T
    gaps = np.diff(keys, prepend=0).astype("<u4").view(np.uint8).reshape(-1, 4).T  # byte by byte, they pack smaller
    np.savez_compressed(TABLE, gaps=gaps.copy(), languages=languages.astype(np.uint8), costs=levels.astype(np.uint8))


if __name__ == "__main__":
    main()
