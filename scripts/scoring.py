"""Scores captions against a truth file, NAME.truth.json beside the video:

    {"seconds": 60, "fps": 25, "captions": [{"text": "...", "start": 1.5, "end": 4, "kind": "title", "edges": "cut"}]}

`edges` is "cut" for a caption that comes and goes from one frame to the next, "moving" for a ticker item or a credit,
and anything else for the rest.
"""

import json
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import astuple, dataclass
from pathlib import Path
from typing import Any

from indexer.writing import is_unspaced

EARLY_SECONDS, EARLY_SECONDS_MOVING = 1, 2  # by which a caption may start before its words show

Record = dict[str, Any]


@dataclass
class Tally:
    shown: int = 0  # words
    reported: int = 0
    found: int = 0
    cuts: int = 0  # captions
    exact: int = 0
    matched: int = 0
    right_kind: int = 0

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(*map(sum, zip(astuple(self), astuple(other), strict=True)))

    @property
    def f1(self) -> float:
        return 2 * self.found / (self.shown + self.reported) if self.shown + self.reported else 1


def truth_of(video: Path) -> Record | None:
    path = video.with_suffix(".truth.json")
    return json.loads(path.read_bytes()) if path.exists() else None


def score(truth: Record, captions: Sequence[Record]) -> Tally:
    """A word is found, once, by a caption that holds it and that starts while it shows or just before."""
    shown = truth["captions"]
    unfound, unused = ([words_of(caption["text"]) for caption in each] for each in (shown, captions))
    tally = Tally(*(sum(words.total() for words in each) for each in (unfound, unused)))
    pairs = sorted(
        (-(unfound[true] & unused[given]).total(), _timing_error(shown[true], caption), true, given)
        for true in range(len(shown))
        for given, caption in enumerate(captions)
        if leads_to(caption, shown[true])
    )
    best: dict[int, Record] = {}
    for _, _, true, given in pairs:
        if common := unfound[true] & unused[given]:
            unfound[true] -= common
            unused[given] -= common
            tally.found += common.total()
            best.setdefault(true, captions[given])
    tally.cuts = sum(caption["edges"] == "cut" for caption in shown)
    tally.matched = len(best)
    for true, caption in best.items():
        tally.right_kind += caption["kind"] == shown[true].get("kind")
        tally.exact += shown[true]["edges"] == "cut" and _timing_error(shown[true], caption) <= 1 / truth["fps"] + 0.002
    return tally


def _timing_error(true: Record, caption: Record) -> float:
    return max(abs(true[edge] - caption[edge]) for edge in ("start", "end"))


def leads_to(caption: Record, true: Record) -> bool:
    early = EARLY_SECONDS_MOVING if true["edges"] == "moving" else EARLY_SECONDS
    return bool(true["start"] - early <= caption["start"] < true["end"] and caption["end"] > true["start"])


def words_of(text: str) -> Counter[str]:
    """A character of a script without spaces counts as a word."""
    spaced = "".join(f" {each} " if is_unspaced(each) else each for each in unicodedata.normalize("NFKC", text))
    return Counter(re.findall(r"[^\W_]+", spaced.casefold()))
