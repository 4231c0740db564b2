"""Puts the steps of a search in order."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from pathlib import Path
from sqlite3 import Connection

from indexer.naming import chosen_videos
from indexer.records import Filters, Grouping, Hit, Order, Results, Stat
from indexer.search.index import SearchIndex
from indexer.search.matching import Matcher, Matches
from indexer.search.phrases import highlights
from indexer.search.query import Query, parse
from indexer.search.ranking import page
from indexer.search.stats import tally
from indexer.search.view import View
from indexer.store import queries


@dataclass(frozen=True, slots=True)
class Found:
    """All that a query matched. It is valid while `connection` is open."""

    connection: Connection
    view: View
    query: Query
    video_ids: Collection[int] | None
    matcher: Matcher
    matches: Matches

    def results(self, order: Order, *, fold: bool, limit: int, offset: int) -> Results:
        scores = self.matcher.scores(self.query, self.matches.numbers) if order == Order.RELEVANCE else None
        rows, total = page(self.view, self.matches, scores, fold=fold, limit=limit, offset=offset)
        by_id = queries.captions_by_id(self.connection, [row.appearances[0].caption_id for row in rows])
        shown = [(by_id[row.appearances[0].caption_id], row) for row in rows]
        spans = {}
        for near in {row.near for row in rows}:
            texts = list({caption.text for caption, row in shown if row.near == near})
            spans[near] = dict(zip(texts, highlights(self.query, texts, near=near), strict=True))
        hits = (Hit(caption, row.near, spans[row.near][caption.text], row.appearances) for caption, row in shown)
        return Results(tuple(hits), total, len(self.matches.numbers))

    def stats(self, by: Grouping) -> list[Stat]:
        return tally(self.view, self.matches, self.video_ids, by)


class Searcher:
    def __init__(self, archive: Path, on_update: Callable[[int], None]) -> None:
        self.index = SearchIndex(archive, on_update)

    def find(
        self, connection: Connection, text: str, filters: Filters, together_with: str | None, exact: bool
    ) -> Found:
        query, other = parse(text), None if together_with is None else parse(together_with)
        video_ids = chosen_videos(connection, filters.videos)
        view = self.index.view(connection)
        matcher = Matcher(view, exact=exact)
        return Found(connection, view, query, video_ids, matcher, matcher.matches(query, filters, video_ids, other))
