"""How much a query is on screen, by video, folder, field or period."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum


class Grouping(StrEnum):
    VIDEO = "video"
    FOLDER = "folder"


@dataclass(frozen=True, slots=True)
class Stat:
    """How much a query is on screen in a video, folder or other group. Near hits are counted apart from exact ones."""

    path: str  # empty unless it is a video's or folder's
    video_id: int | None
    appearances: int
    seconds: float  # captions that overlap count once
    near_appearances: int
    near_seconds: float  # what near hits add to `seconds`
    indexed_seconds: float
    group: Mapping[str, str | None] = field(default_factory=dict, hash=False)  # None for no value, or no date
    query: str = ""

    @property
    def share(self) -> float | None:
        """The share of the indexed time in which an exact hit shows, from 0 to 1. None if no time was indexed."""
        return self.seconds / self.indexed_seconds if self.indexed_seconds else None
