"""What loading a catalogue did, and the fields that an archive has."""

from dataclasses import dataclass
from datetime import date
from typing import NamedTuple


class UnmatchedRow(NamedTuple):
    line: int
    name: str
    rivals: int  # how many videos it could be; 0 if it names none


@dataclass(frozen=True, slots=True)
class Catalogued:
    """What a catalogue or a name pattern did."""

    videos: int  # how many got fields
    fields: tuple[str, ...]
    left_out: tuple[str, ...]  # the paths of the other videos
    unmatched: tuple[UnmatchedRow, ...] = ()
    encoding: str | None = None  # that the CSV file was read in


@dataclass(frozen=True, slots=True)
class Fields:
    """What the catalogue offers to filter and group by."""

    values: dict[str, dict[str, int]]  # for each field, the number of videos with each value
    first_aired: date | None  # None if no video has a date
    last_aired: date | None
