"""Folders of pictures with word boxes, in ICDAR's format, and their seeded split."""

import hashlib
import re
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from indexer.errors import InputError
from indexer.model import Box
from indexer.pictures.files import SUFFIXES

IGNORED_WORD = "###"
MAX_WORDS = 5000  # in one picture; a dense page has a fifth of that

_NUMBER = r'(?:" *)?(-?\d{1,6}(?:\.\d*)?)"?'
_GAP = r"(?:\s*[,;]\s*|\s+)"
_ROW = re.compile(rf"{_GAP.join([_NUMBER] * 4)}(?:{_GAP}(.*))?")
_FOUR_MORE_NUMBERS = re.compile(rf"-?\d+(?:{_GAP}-?\d+){{3}}(?:{_GAP}|$)")


class Part(StrEnum):
    ALL = "all"
    TRAINING = "training"
    VALIDATION = "validation"
    DEVELOPMENT = "development"  # training and validation
    HELD_OUT = "held-out"


# Each picture gets a number between 0 and 1 from its name. These are the ranges of the parts.
_SHARES = {
    Part.ALL: (0, 1),
    Part.TRAINING: (0, 0.5),
    Part.VALIDATION: (0.5, 0.75),
    Part.DEVELOPMENT: (0, 0.75),
    Part.HELD_OUT: (0.75, 1),
}


@dataclass(frozen=True, slots=True)
class Sample:
    picture: Path
    words: tuple[Box, ...]
    ignored: tuple[Box, ...] = ()


def load_samples(folder: Path, part: Part = Part.ALL) -> list[Sample]:
    """Each picture in or under `folder` with its truth: `NAME.png` goes with `gt_NAME.txt` or `NAME.txt`."""
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder")
    files = sorted(path for path in folder.rglob("*") if not path.name.startswith("."))
    truths: dict[str, list[Path]] = {}
    for path in files:
        if path.suffix.lower() == ".txt":
            truths.setdefault(path.stem.lower().removeprefix("gt_"), []).append(path)
    samples = []
    for picture in (path for path in files if path.suffix.lower() in SUFFIXES):
        named = truths.get(picture.stem.lower(), [])
        found = [path for path in named if path.parent == picture.parent] or named
        if not found:
            raise InputError(f"{picture} has no truth file gt_{picture.stem}.txt (an empty one says: no text)")
        if len(found) > 1:
            raise InputError(f"{picture} has two truth files: {found[0]} and {found[1]}")
        samples.append(Sample(picture, *read_truth(found[0])))
    if not samples:
        raise InputError(f"{folder} holds no pictures")
    if not (chosen := in_part(samples, part)):
        raise InputError(f"none of the {len(samples)} pictures in {folder} falls in the {part} part")
    return chosen


def in_part(samples: Iterable[Sample], part: Part) -> list[Sample]:
    """A picture's part depends on its name alone, so it stays the same when other pictures are added or removed."""
    low, high = _SHARES[part]
    return [sample for sample in samples if low <= _draw(sample.picture.stem) < high]


def _draw(name: str) -> float:
    return int.from_bytes(hashlib.sha256(name.encode(errors="replace")).digest()[:4]) / 2**32


def read_truth(path: Path) -> tuple[tuple[Box, ...], tuple[Box, ...]]:
    """The words' boxes and the boxes to ignore, from rows of `left, top, right, bottom, "word"`, all inclusive."""
    try:
        text = path.read_text(encoding="utf-8-sig", errors="replace")  # the words themselves are not used
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    if "\0" in text:
        raise InputError(f"{path} is not UTF-8 text: save it as UTF-8")
    words: list[Box] = []
    ignored: list[Box] = []
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip(" \t,;"):
            continue
        row = _ROW.fullmatch(line.strip())
        if not row:
            raise InputError(f'{path}, line {number}: expected left, top, right, bottom, "word" but got {line[:60]!r}')
        word = row[5] or ""
        if _FOUR_MORE_NUMBERS.match(word):
            raise InputError(f"{path}, line {number}: eight numbers are corners; give left, top, right, bottom")
        left, top, right, bottom = (round(float(edge)) for edge in row.groups()[:4])
        if right < left or bottom < top:
            raise InputError(f"{path}, line {number}: the box ends before it starts; give left, top, right, bottom")
        (ignored if word.strip("\"' \t,;") == IGNORED_WORD else words).append(Box(left, top, right + 1, bottom + 1))
    if len(words) + len(ignored) > MAX_WORDS:
        raise InputError(f"{path} has more than {MAX_WORDS} boxes")
    return tuple(words), tuple(ignored)
