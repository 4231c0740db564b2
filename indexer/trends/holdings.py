"""The videos of one state of an archive, as arrays. A video's *place* is its index, in the order of paths."""

import json
import os
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from indexer.errors import InputError
from indexer.records.catalogue import Fields
from indexer.records.filters import FIELD_PREFIX
from indexer.store.queries import Listing
from indexer.times.periods import PERIODS, without_zone
from indexer.writing import comparable

Numbers = NDArray[Any]
FILE = "file"  # the field that every video has: its file's name


@dataclass
class Column:
    values: Sequence[str | None]  # sorted; None stands for no value
    codes: Numbers  # for each video, the number of its value

    @cached_property
    def comparable(self) -> list[str]:
        return [comparable(value or "") for value in self.values]


class Holdings:
    """The videos' fields, dates and lengths. Each is computed on first use, so a plain search pays for none."""

    def __init__(self, videos: Sequence[Listing]) -> None:
        self.videos = videos
        self._columns: dict[str, Column] = {}

    @cached_property
    def ids(self) -> Numbers:
        return np.array([video.id for video in self.videos], int)

    @cached_property
    def places_by_key(self) -> dict[bytes, int]:
        """The places of the videos that have captions, by the keys of their documents in the search index."""
        return {video.key: place for place, video in enumerate(self.videos) if video.captions}

    @cached_property
    def durations(self) -> Numbers:
        return np.array([video.duration for video in self.videos], float)

    @cached_property
    def unread(self) -> dict[int, Numbers]:
        """For each video's place, an array with the start and end of each stretch that could not be read."""
        return {n: np.array(json.loads(video.unread)) for n, video in enumerate(self.videos) if video.unread != "[]"}

    @property
    def has_dates(self) -> bool:
        return any(self._aired)

    @cached_property
    def clocks(self) -> Numbers:
        """When each video aired, in seconds by its own clock (see `clock_of`); NaN if that is unknown."""
        if self.videos and not self.has_dates:
            raise InputError("no video has a date yet: give them the field `aired` with `capdex catalogue`")
        return np.array([clock_of(aired) if aired else np.nan for aired in self._aired])

    @cached_property
    def zones(self) -> Numbers:
        """Seconds by which each video's clock is ahead of UTC; NaN if it has no zone."""
        return np.array([zone_of(aired) if aired else np.nan for aired in self._aired])

    @cached_property
    def instants(self) -> Numbers:
        """When each video aired, in Unix time, for sorting. No zone counts as UTC, and no date as infinity."""
        return np.where(np.isnan(self.clocks), np.inf, self.clocks - np.nan_to_num(self.zones))

    def field_named(self, typed: str) -> str | None:
        """The field that a typed name means. Case is ignored, and a space, hyphen and underscore are alike."""
        typed = typed.removeprefix(FIELD_PREFIX)
        alike = (name for name in self.names if _simplified(name) == _simplified(typed))
        return typed if typed in self.names else next(alike, None)

    def values(self, name: str) -> list[str | None]:
        """Each video's value of one of `names`."""
        if name != FILE:
            return [fields.get(name) for fields in self._fields]
        pairs = zip(self.videos, self._fields, strict=True)
        return [fields.get(FILE, video.path.rpartition(os.sep)[2]) for video, fields in pairs]

    def column(self, typed: str) -> Column:
        """A field. Values that differ only in case are one value, spelled as most videos have it."""
        if (name := self.field_named(typed)) is None:
            if _simplified(typed) in ("aired", *PERIODS):
                raise InputError("choose dates with --since and --until, and group them by day, week, month or year")
            raise InputError(f"no video has a field {typed!r}; the fields are {', '.join(self.names)}")
        if name not in self._columns:
            values = self.values(name)
            usual = {comparable(value): value for value, _ in Counter(values).most_common()[::-1] if value}
            self._columns[name] = column_of([usual[comparable(value)] if value else None for value in values])
        return self._columns[name]

    def summary(self) -> Fields:
        counts = {}
        for name in self.names[:-1]:
            column = self.column(name)
            videos = np.bincount(column.codes).tolist()
            counts[name] = {value: count for value, count in zip(column.values, videos, strict=True) if value}
        days = [aired.date() for aired in self._aired if aired]
        return Fields(counts, min(days, default=None), max(days, default=None))

    @cached_property
    def _fields(self) -> list[dict[str, str]]:
        return json.loads(f"[{','.join(video.fields for video in self.videos)}]")

    @cached_property
    def names(self) -> list[str]:
        """The names of the fields, with `file` last."""
        return [*sorted(set().union(*self._fields) - {FILE}), FILE]

    @cached_property
    def _aired(self) -> list[datetime | None]:
        return [datetime.fromisoformat(video.aired) if video.aired else None for video in self.videos]


def column_of(values: Sequence[str | None]) -> Column:
    distinct = sorted(set(values), key=lambda value: (value is None, comparable(value or ""), value))
    codes = {value: code for code, value in enumerate(distinct)}
    return Column(distinct, np.array([codes[value] for value in values], int))


def clock_of(moment: datetime) -> float:
    """Seconds from 1970 to the date and time as they are written, whatever their zone."""
    return (without_zone(moment) - datetime(1970, 1, 1)).total_seconds()


def zone_of(moment: datetime) -> float:
    return np.nan if (offset := moment.utcoffset()) is None else offset.total_seconds()


def _simplified(name: str) -> str:
    return re.sub(r"[\s_-]+", " ", comparable(name)).strip()
