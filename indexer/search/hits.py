"""Rows -> hits, with their captions from the archive and the matching words marked."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from itertools import islice
from sqlite3 import Connection

import numpy as np

from indexer.records.hits import Appearance, Excerpt, Hit, Span
from indexer.records.stored import jump_time
from indexer.search.matching import Matches, hit_ends
from indexer.search.phrases import Run
from indexer.search.view import Numbers, View
from indexer.search.words import token_spans
from indexer.store import queries


def hits(
    connection: Connection, view: View, matches: Matches, runs: Collection[Run], rows: Numbers, folded: dict[int, int]
) -> Iterator[Hit]:
    """Make a hit of each match in `rows`. `folded` maps each repeat to the row that it is folded into."""
    members = sorted([*rows.tolist(), *folded])
    shown = matches._replace(numbers=matches.numbers[members])
    columns = [view[name][shown.numbers].tolist() for name in ("moment", "id", "start")]
    times = defaultdict(list)
    for member, moment, *when in zip(members, *columns, hit_ends(view, shown).tolist(), strict=True):
        times[folded.get(member, member)].append((Appearance(*when), jump_time(moment)))

    numbers = matches.numbers[rows]
    bounds = (np.searchsorted(matches.others[0], numbers, side).tolist() for side in ("left", "right"))
    groups = [[n, *sorted(set(matches.others[1, a:b]))] for n, a, b in zip(numbers.tolist(), *bounds, strict=True)]
    in_groups = np.concatenate(groups)
    ids = view["id"][in_groups].tolist()
    captions = queries.captions_by_id(connection, ids)
    videos = queries.videos(connection, list({caption.video_id for caption in captions.values()}))
    missing = {video.id for video in videos if video.is_missing}
    marked = zip(map(captions.__getitem__, ids), _stretches(view, runs, in_groups), strict=True)
    for row, near, group in zip(rows.tolist(), matches.near[rows].tolist(), groups, strict=True):
        first, *others = (Excerpt(one, _spans(one.text, found, near)) for one, found in islice(marked, len(group)))
        appearances, jump_times = zip(*times[row], strict=True)
        gone = first.caption.video_id in missing
        yield Hit(first.caption, near, first.spans, appearances, jump_times, tuple(others), gone)


def _stretches(view: View, runs: Collection[Run], numbers: Numbers) -> list[list[tuple[int, Run]]]:
    """For each caption, the runs that touch it, each with the index of the word at which the run starts.

    The index is negative for a run that starts in an earlier caption.
    """
    firsts, found = view.first_positions(numbers), [list[tuple[int, Run]]() for _ in numbers]
    for run in runs:
        edges = firsts - np.minimum(firsts, run.width - 1), firsts + view["length"][numbers]
        lows, highs = (np.searchsorted(run.starts, edge) for edge in edges)
        for at in np.flatnonzero(highs > lows).tolist():
            found[at] += [(start - int(firsts[at]), run) for start in run.starts[lows[at] : highs[at]].tolist()]
    return found


def _spans(text: str, stretches: list[tuple[int, Run]], near: bool) -> tuple[Span, ...]:
    words, spans = token_spans(text), list[Span]()
    for start, end in sorted((start, start + run.width) for start, run in stretches if near or not run.near):
        if some := words[max(start, 0) : end]:
            span = Span(some[0].start, some[-1].end)
            if spans and span.start <= spans[-1].end:
                span = Span(spans[-1].start, max(spans.pop().end, span.end))
            spans.append(span)
    return tuple(spans)
