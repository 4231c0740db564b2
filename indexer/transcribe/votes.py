"""Chooses among several readings of one line."""

from collections import defaultdict
from collections.abc import Sequence

from rapidfuzz.distance import Levenshtein

from indexer.model import Reading, Word

_DOUBT_POWER = 8


def weight(confidence: float) -> float:
    """What a reading counts for in a vote: one sure reading outweighs several doubtful ones."""
    return confidence**_DOUBT_POWER


def vote(readings: Sequence[Reading]) -> Reading:
    """The reading nearest to the others, with each word replaced by the one that the others favour."""
    base = max(
        readings,
        key=lambda reading: sum(
            Levenshtein.normalized_similarity(reading.text, other.text) * weight(other.confidence) for other in readings
        ),
    )
    ballots: list[dict[str, list[Word]]] = [defaultdict(list) for _ in base.words]
    for reading in readings:
        texts = [word.text for word in base.words], [word.text for word in reading.words]
        for block in Levenshtein.opcodes(*texts):
            if block.src_end - block.src_start == block.dest_end - block.dest_start:
                words = reading.words[block.dest_start : block.dest_end]
                for ballot, word in zip(ballots[block.src_start : block.src_end], words, strict=True):
                    ballot[word.text].append(word)
    winners = (
        max(ballot.values(), key=lambda same: sum(weight(word.confidence) for word in same)) for ballot in ballots
    )
    foreign = sum(reading.foreign for reading in readings) > len(readings) / 2
    return Reading(tuple(max(same, key=lambda word: word.confidence) for same in winners), foreign, base.rivals)
