"""Writes indexer/ocr/trained/words.npz from wordfreq's lists. It needs the `train` extra."""

from math import log

import numpy as np
import regex
import wordfreq

from indexer.ocr.lexicon import LANGUAGES, LEVELS, TABLE, key_of

_WORDS = {"en": 70_000, "de": 45_000, "es": 35_000, "fr": 35_000, "it": 30_000, "pt": 30_000}  # the commonest are kept
_WORDS_OF_OTHERS = 15_000
_WORD = regex.compile(r"\p{Latin}+(?:'\p{Latin}+)?")


def main() -> None:
    entries = []
    for number, language in enumerate(LANGUAGES):
        listed = [pair for pair in wordfreq.get_frequency_dict(language).items() if _WORD.fullmatch(pair[0])]
        costs: dict[int, int] = {}
        for word, share in listed[: _WORDS.get(language, _WORDS_OF_OTHERS)]:
            costs.setdefault(key_of(word), round(-log(share) * LEVELS))
        entries += [(key, number, cost) for key, cost in costs.items()]
    keys, languages, levels = np.array(sorted(entries)).T
    gaps = np.diff(keys, prepend=0).astype("<u4").view(np.uint8).reshape(-1, 4).T  # byte by byte, they pack smaller
    np.savez_compressed(TABLE, gaps=gaps.copy(), languages=languages.astype(np.uint8), costs=levels.astype(np.uint8))


if __name__ == "__main__":
    main()
