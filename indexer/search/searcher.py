"""Puts the steps of a search in order."""

from collections.abc import Iterator, Sequence
from sqlite3 import Connection

import numpy as np

from indexer.records.filters import Filters
from indexer.records.hits import Hit, Order, Stream
from indexer.records.stats import Stat
from indexer.search import ranking
from indexer.search.hits import hits
from indexer.search.index import SearchIndex
from indexer.search.matching import Matcher, Matches, hit_ends
from indexer.search.query import Query, wanted
from indexer.search.rewording import completed, has_exact, meant, rewordings
from indexer.trends.groups import tally
from indexer.trends.selection import select
from indexer.trends.stretches import Showings

_BATCH = 2000  # rows that are in memory at once


class Search:
    """One search with its filters. It is valid while `connection` is open."""

    def __init__(
        self, index: SearchIndex, connection: Connection, filters: Filters, together_with: str | None, exact: bool
    ) -> None:
        self._connection, self._filters = connection, filters
        self._view = index.view(connection)
        self._selection = select(connection, self._view.holdings, filters)
        self._matcher = Matcher(self._view, exact=exact)
        self._other = None if together_with is None else meant(together_with, self._matcher)

    def stream(self, text: str, order: Order, *, fold: bool, limit: int, offset: int) -> Stream:
        query, matches = self._found(text)
        again, leaders = ranking.repeats(self._view, matches)
        total = len(matches.numbers) - fold * len(again)
        count = min(offset + limit, total) if limit else total
        if offset >= total:
            return Stream(iter(()), total, len(matches.numbers), text)
        if order == Order.AIRED:
            rows = ranking.earliest(self._view, matches, again, fold=fold, count=count)[offset:]
        else:
            scores = self._matcher.scores(query, matches.numbers) if order == Order.RELEVANCE else None
            rows = ranking.best(self._view, matches, scores, again, fold=fold, count=count)[offset:]

        def in_batches() -> Iterator[Hit]:
            runs = {run for phrase in wanted(query) for run in self._matcher.runs(phrase, near=True)}
            for batch in np.split(rows, range(_BATCH, len(rows), _BATCH)):
                joining = np.isin(leaders, batch, kind="table") & fold
                folded = dict(zip(again[joining].tolist(), leaders[joining].tolist(), strict=True))
                yield from hits(self._connection, self._view, matches, runs, batch, folded)

        return Stream(in_batches(), total, len(matches.numbers), text)

    def stats(self, texts: Sequence[str], by: Sequence[str]) -> list[Stat]:
        showings = {text: self._showings(self._found(text)[1]) for text in texts}
        return tally(self._view.holdings, self._selection, showings, by, self._filters.kinds)

    def completed(self, text: str) -> str:
        return completed(text, self._matcher)

    def suggestion(self, text: str) -> str | None:
        tries = (other for other in rewordings(text, self._view) if has_exact(other, self._matcher))
        return next((other for other in tries if not self._found(other)[1].near.all()), None)

    def _found(self, text: str) -> tuple[Query, Matches]:
        query = meant(text, self._matcher)
        return query, self._matcher.matches(query, self._filters, self._selection, self._other)

    def _showings(self, matches: Matches) -> Showings:
        view, numbers = self._view, matches.numbers
        times = view["start"][numbers], hit_ends(view, matches)
        return Showings(view.places_of(numbers), *times, matches.near, view["kind"][numbers])
