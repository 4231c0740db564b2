"""Puts the steps of a search in order."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from sqlite3 import Connection

import numpy as np

from indexer.errors import InputError
from indexer.naming import chosen_videos
from indexer.records import Appearance, Excerpt, Filters, Grouping, Hit, Order, Span, Stat, Stream, jump_time
from indexer.search import ranking
from indexer.search.index import SearchIndex
from indexer.search.matching import Matcher, Matches, hit_ends
from indexer.search.query import Query, holds, parse, quoted_capitals, wanted
from indexer.search.stats import tally
from indexer.search.view import Numbers
from indexer.search.words import token_spans, tokens
from indexer.store import queries

_BATCH = 2000  # rows that are in memory at once
_TRIES = 4  # words to leave out of a query, or to keep alone, in search of one to suggest


class Search:
    """One query's matches. It is valid while `connection` is open."""

    def __init__(
        self, index: SearchIndex, connection: Connection, filters: Filters, together_with: str | None, exact: bool
    ) -> None:
        self._connection, self._filters, self._together_with = connection, filters, together_with
        self._videos = chosen_videos(connection, filters.videos)
        self._view = index.view(connection)
        self._matcher = Matcher(self._view, exact=exact)
        self._is_missing = cache(lambda video_id: queries.videos(connection, [video_id])[0].is_missing)

    def stream(self, text: str, order: Order, *, fold: bool, limit: int, offset: int) -> Stream:
        matches = self._matches(query := self._parsed(text))
        again, leaders = ranking.repeats(self._view, matches)
        total = len(matches.numbers) - fold * len(again)

        def hits() -> Iterator[Hit]:
            scores = self._matcher.scores(query, matches.numbers) if order == Order.RELEVANCE else None
            count = min(offset + limit, total) if limit else total
            rows = ranking.best(self._view, matches, scores, again, fold=fold, count=count)[offset:]
            for batch in np.split(rows, range(_BATCH, len(rows), _BATCH)):
                folded = np.isin(leaders, batch) & fold
                yield from self._hits(query, matches, batch, again[folded], leaders[folded])

        return Stream(hits() if offset < total else iter(()), total, len(matches.numbers), text)

    def stats(self, text: str, by: Grouping) -> list[Stat]:
        return tally(self._view, self._matches(self._parsed(text)), self._filters, self._videos, by)

    def completed(self, text: str) -> str:
        """With an open phrase closed, and with a star if its last word has no exact hit but starts words that have."""
        close = '"' * (self._has_exact(text) is None and self._has_exact(f'{text}"') is not None)
        if (last := re.search(r'(?<![^\s("])(?!-|(AND|OR|NOT)$)[^\s("]*\w$', text)) is not None:
            for typed, end in (last[0], ""), (text, close):
                if not self._has_exact(typed + end) and self._has_exact(f"{typed}*{end}"):
                    return f"{text}*{close}"
        return text + close

    def _has_exact(self, text: str) -> bool | None:
        """None if the text is no query."""
        with suppress(InputError):
            return self._matcher.has_exact(self._parsed(text))
        return None

    def suggestion(self, text: str) -> str | None:
        tries = (other for other in self._rewordings(text) if other != text and self._has_exact(other))
        return next((other for other in tries if not self._matches(self._parsed(other)).near.all()), None)

    def _rewordings(self, text: str) -> Iterator[str]:
        def respelled(word: re.Match[str]) -> str:
            known = word[0] in ("AND", "OR", "NOT") or len(typed := tokens(word[0])) != 1 or frequency(typed[0])
            return (
                word[0] if known else max(self._view.vocabulary.respellings(typed[0]), key=frequency, default=word[0])
            )

        frequency = self._view.frequency
        yield re.sub(r"\b(and|or|not)\b", lambda word: word[0].upper(), text)
        yield (mended := re.sub(r"\w++(?![*'’])", respelled, text))
        yield f"{text}*"
        words = re.sub(r'["“”()]|\b(AND|OR)\b|(\bNOT |(?<= )-)\S+', " ", mended).split()
        yield " ".join(words)
        words = [word for word in words if all(map(frequency, tokens(word))) or word.endswith("*")]
        by_use = sorted(words, key=lambda word: min(map(frequency, tokens(word)), default=0))
        yield from (" ".join(word for word in words if word != dropped) for dropped in ["", *by_use[::-1][:_TRIES]])
        yield from by_use[:_TRIES]

    def _parsed(self, text: str) -> Query:
        """Operators in a headline are words: if they make no query, or would list all else, or the archive has them."""
        if (quoted := quoted_capitals(text)) == text:
            return parse(text)
        try:
            query = parse(text)
        except InputError:
            return parse(quoted)
        is_headline = holds(query, lambda *_: np.False_) or ("NOT" in text and self._matcher.has_exact(parse(quoted)))
        return parse(quoted) if is_headline else query

    def _matches(self, query: Query) -> Matches:
        other = None if self._together_with is None else self._parsed(self._together_with)
        return self._matcher.matches(query, self._filters, self._videos, other)

    def _hits(self, query: Query, matches: Matches, rows: Numbers, again: Numbers, leaders: Numbers) -> Iterator[Hit]:
        view, members = self._view, np.sort(np.r_[rows, again])
        some = Matches(matches.numbers[members], matches.near[members], matches.others)
        leader_of = dict(zip(again.tolist(), leaders.tolist(), strict=True))
        columns = members, view["id"][some.numbers], view["start"][some.numbers], hit_ends(view, some)
        times = defaultdict(list)
        for member, *when, moment in zip(*(c.tolist() for c in (*columns, view["moment"][some.numbers])), strict=True):
            times[leader_of.get(member, member)].append((Appearance(*when), jump_time(moment)))

        numbers, near = matches.numbers[rows], matches.near[rows].tolist()
        bounds = (np.searchsorted(matches.others[0], numbers, side).tolist() for side in ("left", "right"))
        groups = [
            [n, *sorted(set(matches.others[1, a:b].tolist()))]
            for n, a, b in zip(numbers.tolist(), *bounds, strict=True)
        ]
        excerpts = {
            level: self._excerpts(
                query, np.array([n for g, at in zip(groups, near, strict=True) if at == level for n in g]), level
            )
            for level in set(near)
        }
        for row, group, level in zip(rows.tolist(), groups, near, strict=True):
            (caption, spans), *others = (excerpts[level][number] for number in group)
            appearances, jump_times = zip(*times[row], strict=True)
            yield Hit(caption, level, spans, appearances, jump_times, tuple(others), self._is_missing(caption.video_id))

    def _excerpts(self, query: Query, numbers: Numbers, near: bool) -> dict[int, Excerpt]:
        """The captions with these numbers, each with the stretches of it that match."""
        firsts, ids = self._view.first_positions(numbers), self._view["id"][numbers].tolist()
        marked = defaultdict[int, list[tuple[int, int]]](
            list
        )  # for each caption, the first and last words of stretches
        for run in {run for phrase in wanted(query) for run in self._matcher.runs(phrase, near)}:
            edges = firsts - np.minimum(firsts, run.width - 1), firsts + self._view["length"][numbers]
            lows, highs = (np.searchsorted(run.starts, edge) for edge in edges)
            for at in np.flatnonzero(highs > lows).tolist():
                starts = (start - int(firsts[at]) for start in run.starts[lows[at] : highs[at]].tolist())
                marked[at] += [(max(start, 0), start + run.width - 1) for start in starts]
        captions, excerpts = queries.captions_by_id(self._connection, ids), {}
        for at, number in enumerate(numbers.tolist()):
            words, spans = token_spans(captions[ids[at]].text), list[Span]()
            for first, last in sorted(marked[at]) if words else ():
                span = Span(words[first].start, words[min(last, len(words) - 1)].end)
                if spans and span.start <= spans[-1].end:
                    span = Span(spans[-1].start, max(spans.pop().end, span.end))
                spans.append(span)
            excerpts[number] = Excerpt(captions[ids[at]], tuple(spans))
        return excerpts
