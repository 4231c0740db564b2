"""Counts the sequences of signs in the word lists, and writes the table that indexer/ocr/sequences.py reads."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import pairwise
from math import log
from pathlib import Path
from random import Random

import numpy as np

from indexer.ocr.alphabets import RIGHT_TO_LEFT_SCRIPTS, Script
from indexer.ocr.sequences import LEVELS, ORDER, place_of, unaccented
from indexer.ocr.spelling import spelled
from scripts.reader import texts

_TOKENS = 300_000  # each language's list is scaled to this many words
_SMOOTHING = 3  # Witten and Bell's weight of the shorter sequence, for each different sign that follows the longer
_LEAST_GAIN = 1.5  # a sequence is kept if it makes the words likelier by this much, in natural logarithms
_COMMONEST_SIGN = 0.2  # the highest chance of a sign on its own


def write_sequences(target: Path) -> None:
    counts = _counts()
    chances, charges = _model(counts)
    halves: dict[str, dict[int, str]] = defaultdict(dict)
    for sequence in sorted(chances, key=counts.__getitem__):  # where two share a key, the commoner stays
        half, key = place_of(sequence)
        halves[half][key] = sequence
    arrays = {}
    for half, sequences in halves.items():
        keys = sorted(sequences)
        arrays[f"{half}_gaps"] = np.diff(keys, prepend=0).astype("<u4").view(np.uint8).reshape(-1, 4).T.copy()
        arrays[f"{half}_costs"] = _as_bytes(chances[sequences[key]] for key in keys)
        arrays[f"{half}_charges"] = _as_bytes(charges.get(sequences[key], 1) for key in keys)
    np.savez_compressed(target, allow_pickle=False, **arrays)


def _as_bytes(chances: Iterable[float]) -> np.ndarray:
    return (-np.log(list(chances)) * LEVELS).round().clip(0, 255).astype(np.uint8)


def _model(counts: dict[str, float]) -> tuple[dict[str, float], dict[str, float]]:
    """For the sequences worth keeping: the chance of the last sign, and the chance left for signs not listed after."""
    totals: dict[str, float] = defaultdict(float)
    priors: dict[str, float] = defaultdict(float)
    for sequence, count in counts.items():
        totals[sequence[:-1]] += count
        priors[sequence[:-1]] += _SMOOTHING * min(count, 1)
    # A line is of one script, so a word's first sign has only that script's signs for rivals.
    totals[""], totals[" "] = (total / len(texts.LANGUAGES) for total in (totals[""], totals[" "]))
    chances: dict[str, float] = {}
    kept: set[str] = set()
    for sequence in sorted(counts, key=len):
        before, count, shorter = sequence[:-1], counts[sequence], chances.get(sequence[1:], 0)
        chance = (count + priors[before] * shorter) / (totals[before] + priors[before])
        chances[sequence] = chance = min(chance, 1 if before else _COMMONEST_SIGN)
        if not before or count * abs(log(chance / shorter)) >= _LEAST_GAIN:
            kept.update((sequence, before or sequence))
    listed: dict[str, float] = defaultdict(float)
    for sequence in sorted(kept):
        listed[sequence[:-1]] += counts[sequence]
    charges = {
        before: (max(totals[before] - count, 0) + priors[before]) / (totals[before] + priors[before])
        for before, count in listed.items()
    }
    return {sequence: chances[sequence] for sequence in sorted(kept)}, charges


def _counts() -> dict[str, float]:
    counts: dict[str, float] = defaultdict(float)
    for script, languages in texts.LANGUAGES.items():
        if script not in (Script.HAN, Script.UNKNOWN):
            for language, share in Counter(languages.split()).items():
                tokens = _TOKENS * (share / 12 if script is Script.LATIN else share**0.5)  # Latin is PP-OCR's to spell
                for word, weight in _weighted_words(script, language).items():
                    signs = f" {unaccented(word) if script is Script.LATIN else spelled(word)} "
                    signs = signs[:: -1 if script in RIGHT_TO_LEFT_SCRIPTS else 1]
                    count = weight * tokens
                    for end in range(2, len(signs) + 1):
                        counts[signs[max(end - ORDER, 0) : end]] += count
    for length in range(ORDER, 1, -1):
        for sequence in [sequence for sequence in counts if len(sequence) == length]:
            counts[sequence[1:]] += counts[sequence]
    return counts


def _weighted_words(script: Script, language: str) -> dict[str, float]:
    """The weights sum to 1. Korean and Thai write several of the list's entries between two spaces."""
    if script in (Script.HANGUL, Script.THAI):
        rng = Random(0)
        joined = Counter(texts.joined(script, language, rng) for _ in range(_TOKENS))
        return {word: count / _TOKENS for word, count in joined.items()}
    words, sums = texts.word_list(script, language)
    return {word: (upper - lower) / sums[-1] for word, (lower, upper) in zip(words, pairwise([0, *sums]), strict=True)}
