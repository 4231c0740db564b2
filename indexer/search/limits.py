"""The filters' time range in each video, since a timecode is another time in each."""

from collections.abc import Collection
from sqlite3 import Connection
from typing import Any

import numpy as np

from indexer.records import Filters
from indexer.search.view import Numbers, View
from indexer.store import queries


class TimeLimits:
    def __init__(self, view: View, connection: Connection, filters: Filters, videos: Collection[int] | None) -> None:
        self._view, self._filters = view, filters
        self.are_set = filters.start is not None or filters.end is not None
        if filters.has_timecode:
            ids = view.video_ids.tolist()
            spans = filters.times_in(queries.videos(connection, ids if videos is None else list(videos)))
            self._by_place = np.array([spans.get(video_id, (np.inf, -np.inf)) for video_id in ids]).reshape(-1, 2).T

    def of(self, numbers: Numbers) -> tuple[Any, Any]:
        """The earliest and the latest second for each of these captions, or for all."""
        if self._filters.has_timecode:
            starts, ends = self._by_place[:, self._view.places[self._view.document_of[numbers]]]
            return starts, ends
        return self._filters.times()
