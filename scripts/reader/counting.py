"""Counts the sequences of signs in the word lists, for indexer/ocr/sequences.py."""

from collections import Counter, defaultdict
from itertools import pairwise
from math import log
from pathlib import Path
from random import Random

import numpy as np

from indexer.ocr.alphabets import Script
from indexer.ocr.sequences import LEVELS, ORDER, key_of, unaccented
from indexer.ocr.spelling import spelled
from scripts.reader import texts

_TOKENS = 300_000  # that a language's list is scaled to
_LEAST = 4  # a rarer sequence is left out
_SMOOTHING = 3  # weight of the shorter sequence, for each different sign that follows the longer


def write_sequences(target: Path) -> None:
    counts = _counts()
    totals: dict[str, float] = defaultdict(float)
    for sequence, count in counts.items():
        totals[sequence[:-1]] += count
    followers = Counter(sequence[:-1] for sequence in counts)
    # A line is of one script, so a word's first sign has only that script's signs for rivals.
    totals[""], totals[" "] = (total / len(texts.LANGUAGES) for total in (totals[""], totals[" "]))
    chances: dict[str, float] = {}
    for sequence in sorted((s for s in counts if counts[s] >= _LEAST or len(s) == 1), key=len):
        prior = _SMOOTHING * followers[sequence[:-1]]
        chance = (counts[sequence] + prior * chances.get(sequence[1:], 0)) / (totals[sequence[:-1]] + prior)
        chances[sequence] = min(chance, 0.2 if len(sequence) == 1 else 1)
    costs = {key_of(sequence): min(round(-log(chance) * LEVELS), 255) for sequence, chance in chances.items()}
    keys = sorted(costs)
    gaps = np.diff(keys, prepend=0).astype(np.uint32)
    np.savez_compressed(target, gaps=gaps, costs=np.array([costs[key] for key in keys], np.uint8))


def _counts() -> dict[str, float]:
    counts: dict[str, float] = defaultdict(float)
    for script, languages in texts.LANGUAGES.items():
        if script not in (Script.HAN, Script.UNKNOWN):
            for language, share in Counter(languages.split()).items():
                tokens = _TOKENS * (share / 6 if script is Script.LATIN else share**0.5)  # Latin is PP-OCR's to spell
                for word, weight in _weighted_words(script, language).items():
                    signs = f" {unaccented(word) if script is Script.LATIN else spelled(word)} "
                    signs = signs[:: -1 if script in (Script.ARABIC, Script.HEBREW) else 1]
                    count = weight * tokens
                    for end in range(2, len(signs) + 1):
                        counts[signs[max(end - ORDER, 0) : end]] += count
    for length in range(ORDER, 1, -1):
        for sequence in [sequence for sequence in counts if len(sequence) == length]:
            counts[sequence[1:]] += counts[sequence]
    return counts


def _weighted_words(script: Script, language: str) -> dict[str, float]:
    """Weights sum to 1. Korean and Thai join several of the list's entries between two spaces."""
    if script in (Script.HANGUL, Script.THAI):
        rng = Random(0)
        joined = Counter(texts.joined(script, language, rng) for _ in range(_TOKENS // 3))
        return {word: count / (_TOKENS // 3) for word, count in joined.items()}
    words, sums = texts.word_list(script, language)
    return {word: (upper - lower) / sums[-1] for word, (lower, upper) in zip(words, pairwise([0, *sums]), strict=True)}
