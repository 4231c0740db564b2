"""Reading and searching an archive: what the command line and the web page do, for Python."""

import os
from collections import Counter, deque
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from sqlite3 import Connection
from typing import TYPE_CHECKING, Self

from indexer.errors import InputError, NotFoundError
from indexer.export import SLIDE_KINDS, Format, HitFormat, edits, iiif, subtitles, tables
from indexer.model import FileState, Kind, TimeRange
from indexer.records.catalogue import Catalogued, Fields
from indexer.records.filters import Filters, VideoName
from indexer.records.hits import Hit, Order, Results, Stream
from indexer.records.stats import Grouping, Stat
from indexer.records.stored import Chapter, Correction, Overview, Review, StoredCaption, Video
from indexer.store import corrections, queries, review
from indexer.store.naming import chosen_videos, one_video, videos_containing
from indexer.store.transactions import editing, reading
from indexer.trends.tables import columns_from

if TYPE_CHECKING:
    from indexer.search.index import SearchIndex
    from indexer.search.searcher import Search
    from indexer.slides.finding import Slide
    from indexer.times.dates import DateOrder
    from indexer.trends.holdings import Holdings
    from indexer.trends.selection import Selection

__all__ = ["Archive", "NotFoundError"]

_EVERYTHING = Filters()
_CAPTIONS_A_TRANSACTION = 2000
_PRINTED_PRECISION = 1e-6  # seconds; a start time that was printed, and so rounded, still finds its caption


class Archive:
    """One instance serves many threads. Each call sees one state of the file, also while it is being indexed."""

    def __init__(
        self, path: str | os.PathLike[str] = "capdex.db", *, on_update: Callable[[int], None] = lambda _: None
    ) -> None:
        """`on_update` is called before the search index is updated, with the number of captions to be added."""
        self._on_update = on_update
        self._holdings: tuple[str, Holdings | None] = "", None  # the last ones used, with their revision
        with reading(Path(path)):  # raises if the file is not an archive
            self.path = Path(path).absolute()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Let go of the search index. The archive's own file is open only during a call."""
        vars(self).pop("_index", None)

    def search(
        self,
        query: str,
        filters: Filters = _EVERYTHING,
        *,
        together_with: str | None = None,
        exact: bool = False,
        order: Order = Order.RELEVANCE,
        fold: bool = True,
        limit: int = 20,
        offset: int = 0,
        complete: bool = False,
    ) -> Results:
        """A page of hits; `limit=0` gives all. `fold` makes one row of the repeats within a video.

        With `complete`, a last word that has no exact hit is taken for the start of a word, as while typing.
        """
        with self.stream(
            query,
            filters,
            together_with=together_with,
            exact=exact,
            order=order,
            fold=fold,
            limit=limit,
            offset=offset,
            complete=complete,
        ) as stream:
            return Results(tuple(stream.hits), *stream[1:])

    @contextmanager
    def stream(
        self,
        query: str,
        filters: Filters = _EVERYTHING,
        *,
        together_with: str | None = None,
        exact: bool = False,
        order: Order = Order.RELEVANCE,
        fold: bool = True,
        limit: int = 0,
        offset: int = 0,
        complete: bool = False,
    ) -> Iterator[Stream]:
        """`search` for any number of hits in little memory. Read them inside the `with` block."""
        _check_page(limit, offset)
        with self._search(filters, together_with, exact) as search:
            text = search.completed(query) if complete else query
            yield search.stream(text, Order(order), fold=fold, limit=limit, offset=offset)

    def suggest(
        self, query: str, filters: Filters = _EVERYTHING, *, together_with: str | None = None, exact: bool = False
    ) -> str | None:
        """Suggest a similar query that has hits with the same filters. Meant for a query that has none."""
        with self._search(filters, together_with, exact) as search:
            return search.suggestion(query)

    def stats(
        self,
        query: str,
        filters: Filters = _EVERYTHING,
        *,
        together_with: str | None = None,
        exact: bool = False,
        by: str | Iterable[str] = Grouping.VIDEO,
        versus: str | Iterable[str] = (),
        complete: bool = False,
    ) -> list[Stat]:
        """Time on screen, grouped `by` fields, `video`, `folder`, `kind`, `day`, `week`, `month` or `year`.

        Every group with indexed time has a row for `query` and for each of `versus`, in the order of the groups. When
        grouping by video alone or by folder alone, only groups with a hit have rows, and those with the most seconds
        (exact and near together) come first.
        """
        columns, texts = columns_from(by), [query, *([versus] if isinstance(versus, str) else versus)]
        with self._search(filters, together_with, exact) as search:
            return search.stats([search.completed(text) if complete else text for text in texts], columns)

    def indexed_seconds(self, filters: Filters = _EVERYTHING) -> float:
        """The seconds of video that were read, among those that a search with these filters covers."""
        from indexer.trends.stretches import Stretches

        return float(Stretches(*self._selected(filters), by_day=False).seconds_read.sum())

    def fields(self) -> Fields:
        """The catalogue's fields with their values, and the first and the last day on which a video starts."""
        return self._selected(_EVERYTHING)[0].summary()

    def refresh(self) -> None:
        """Bring the search index up to date now, so that the next search need not."""
        with reading(self.path) as connection:
            self._index.view(connection)

    def at(self, video: VideoName, time: float | str) -> list[StoredCaption]:
        """What is on screen at that second, or at a typed time or timecode, from the top down."""
        moment = (self.video(video).seconds(time) if isinstance(time, str) else time) + _PRINTED_PRECISION
        with reading(self.path) as connection:
            shown = queries.captions_of(
                connection, *one_video(connection, video), TimeRange(moment, moment), _EVERYTHING
            )
            return sorted(shown, key=lambda caption: (0, caption.box.top, caption.box.left) if caption.box else (1,))

    def captions(
        self, video: VideoName | None = None, filters: Filters = _EVERYTHING, *, unreadable: bool = False
    ) -> Iterator[StoredCaption]:
        """The captions of one video, or else of `filters.videos`, or else of all videos, by path and time.

        With `unreadable`, it gives the writing that was seen but could not be read instead.
        """
        videos = self._within(filters, video)
        if unreadable:
            with reading(self.path) as connection:
                having = queries.ids_with_unreadable(connection)
            videos = [each for each in videos if each[0] in having]
        return self._captions(videos, filters, unreadable)

    def slides(self, video: VideoName, filters: Filters = _EVERYTHING) -> list["Slide"]:
        """Each slide once, in order of first showing."""
        from indexer.slides.finding import find_slides

        return find_slides(self.captions(video, replace(filters, kinds=filters.kinds or SLIDE_KINDS)))

    def chapters(self, video: VideoName, filters: Filters = _EVERYTHING) -> list[Chapter]:
        """A chapter for each showing of a slide, named by the slide's title."""
        from indexer.slides.finding import chapters_of

        return chapters_of(self.slides(video, filters))

    def export(
        self,
        video: VideoName | None,
        file_format: Format,
        filters: Filters = _EVERYTHING,
        *,
        unreadable: bool = False,
        canvas: str | None = None,
    ) -> Iterator[str]:
        """The text of a file, in pieces, to be written as UTF-8 with line ends unchanged.

        Unless kinds are given, it has the format's `usual_kinds`. `canvas` is the id of the video's IIIF canvas.
        """
        file_format = Format(file_format)
        filters = replace(filters, kinds=filters.kinds or file_format.usual_kinds)
        if canvas is not None and file_format != Format.IIIF:
            raise InputError("a canvas is only for the format iiif")
        if file_format == Format.JSONL:
            return tables.captions_as_jsonl(self.captions(video, filters, unreadable=unreadable))
        if file_format == Format.CSV:
            return tables.captions_as_csv(self.captions(video, filters, unreadable=unreadable), self._field_names())
        if unreadable:
            raise InputError(f"unreadable captions have no text for {file_format}: list them as jsonl or csv")
        if video is None:
            videos = self.paths(filters)
            if len(videos) != 1:
                advice = ", or a folder for the files with --output" if videos else ""
                raise InputError(f"{file_format} is for one video, and there are {len(videos):,}: name one{advice}")
            [video] = videos
        if file_format == Format.CHAPTERS:
            return subtitles.chapters_as_vtt(self.chapters(video, filters))
        captions = self.captions(video, filters)
        if file_format == Format.IIIF:
            return iiif.captions_as_iiif(captions, self.video(video), canvas)
        return subtitles.captions_as_srt(captions) if file_format == Format.SRT else subtitles.captions_as_vtt(captions)

    def export_hits(self, hits: Iterable[Hit], file_format: HitFormat, *, title: str = "capdex") -> Iterator[str]:
        """The text of a file with a row or a cut for each hit, in pieces. `title` names the sequence of cuts."""
        if HitFormat(file_format) == HitFormat.CSV:
            return tables.hits_as_csv(hits, self._field_names())
        hits = list(hits)
        with reading(self.path) as connection:
            videos = queries.videos(connection, list({hit.caption.video_id for hit in hits}))
        events = edits.events_of(hits, {video.id: video for video in videos})
        return (edits.events_as_edl if file_format == HitFormat.EDL else edits.events_as_otio)(events, title)

    def paths(self, filters: Filters = _EVERYTHING) -> dict[int, str]:
        """The paths of the videos that the filters choose, by id and in order of path."""
        return {video_id: path for video_id, path, _ in self._within(filters)}

    def caption(self, caption_id: int) -> StoredCaption:
        with reading(self.path) as connection:
            if found := queries.captions_by_id(connection, [caption_id]):
                return found[caption_id]
        raise NotFoundError(f"the archive has no caption with the id {caption_id}")

    def picture(self, caption_id: int) -> bytes | None:
        """A small JPEG of the caption, if there is one."""
        with reading(self.path) as connection:
            return queries.picture(connection, caption_id)

    def correct(
        self, caption_id: int, *, text: str | None = None, kind: Kind | None = None, hide: bool = False
    ) -> Correction:
        """Change a caption for good, on top of any earlier change. Text that is given has a confidence of 1."""
        with editing(self.path) as connection:
            return corrections.correct(connection, caption_id, text, kind, hide=hide)

    def undo(self, caption_id: int) -> Correction:
        """Restore a caption to what was read. Returns the correction that was removed."""
        with editing(self.path) as connection:
            return corrections.undo(connection, caption_id)

    def corrections(self, video: VideoName | None = None) -> list[Correction]:
        """The corrections by path and time, including those that match no caption now."""
        with reading(self.path) as connection:
            return corrections.listed(connection, None if video is None else one_video(connection, video)[0])

    def review(
        self,
        *,
        containing: str = "",
        kinds: Collection[Kind] = (),
        unreadable: bool = False,
        after: int | None = None,
        limit: int = 20,
    ) -> Review:
        """The captions that nobody has corrected or confirmed, the least sure first; or else the `unreadable` ones.

        Correcting a caption takes it off the list. So the next page starts `after` a caption's id, not at an offset.
        """
        from indexer.search.review import least_sure_ids

        if limit < 1:
            raise InputError("the limit must be at least 1")
        with reading(self.path) as connection:
            videos = videos_containing(connection, containing) if containing else None
            wanted = videos, kinds or list(Kind), review.place_of(connection, after), limit + 1
            if unreadable:
                ids, total = review.unreadable_ids(connection, *wanted)
            else:
                ids, total = least_sure_ids(self._index.view(connection), *wanted)
            captions = queries.captions_by_id(connection, ids[:limit])
        return Review([captions[caption_id] for caption_id in ids[:limit]], total, len(ids) > limit)

    def load_catalogue(
        self,
        file: str | os.PathLike[str],
        *,
        aired: Sequence[str] = (),
        dates: "DateOrder | None" = None,
        encoding: str | None = None,
    ) -> Catalogued:
        """Give videos the fields in a CSV file. `aired` names the date and time columns, if no heading is "aired"."""
        from indexer.catalogue.loading import load_catalogue
        from indexer.times.dates import DateOrder

        columns = [aired] if isinstance(aired, str) else aired
        return load_catalogue(self.path, Path(file), columns, DateOrder(dates) if dates else None, encoding)

    def add_name_pattern(self, pattern: str) -> Catalogued:
        """Give videos, now and later, the fields in their names, by a pattern such as `{channel}_{aired}`."""
        from indexer.catalogue.loading import add_pattern

        return add_pattern(self.path, pattern)

    def forget_name_pattern(self, pattern: str) -> None:
        from indexer.store.fields import forget_pattern

        with editing(self.path) as connection:
            forget_pattern(connection, pattern)

    def name_patterns(self) -> list[str]:
        """The name patterns in the order in which they are tried: the latest first."""
        from indexer.store.fields import patterns

        with reading(self.path) as connection:
            return patterns(connection)

    def video(self, video: VideoName) -> Video:
        with reading(self.path) as connection:
            return queries.videos(connection, [one_video(connection, video)[0]], check_disk=True)[0]

    def videos(
        self, *, states: Collection[FileState] = (), containing: str = "", limit: int = 0, offset: int = 0
    ) -> list[Video]:
        """The files by path: all, or those in one of `states` and with `containing` in their path or fields."""
        _check_page(limit, offset)
        with reading(self.path) as connection:
            ids = _listed(connection, states, containing)[offset : offset + limit if limit else None]
            return queries.videos(connection, ids, check_disk=True)

    def count_videos(self, *, states: Collection[FileState] = (), containing: str = "") -> int:
        with reading(self.path) as connection:
            return len(_listed(connection, states, containing))

    def overview(self) -> Overview:
        with reading(self.path) as connection:
            counts = Counter(queries.states(connection).values())
            return Overview({state: counts[state] for state in FileState}, *queries.totals(connection))

    @cached_property
    def _index(self) -> "SearchIndex":
        from indexer.search.index import SearchIndex  # loads NumPy and Whoosh, which only searching needs

        return SearchIndex(self.path, self._on_update)

    @contextmanager
    def _search(self, filters: Filters, together_with: str | None, exact: bool) -> Iterator["Search"]:
        from indexer.search.searcher import Search

        with reading(self.path) as connection:
            yield Search(self._index, connection, filters, together_with, exact)

    def _field_names(self) -> list[str]:
        with reading(self.path) as connection:
            return queries.field_names(connection)

    def _selected(self, filters: Filters) -> tuple["Holdings", "Selection"]:
        from indexer.trends.holdings import Holdings
        from indexer.trends.selection import select

        with reading(self.path) as connection:
            revision, (held_revision, holdings) = queries.revision(connection), self._holdings
            if holdings is None or held_revision != revision:
                holdings = Holdings(queries.listings(connection))
                self._holdings = revision, holdings
            return holdings, select(connection, holdings, filters)

    def _within(self, filters: Filters, video: VideoName | None = None) -> list[tuple[int, str, TimeRange]]:
        """The id, path and chosen time range of one video, or else of each video that the filters choose."""
        with reading(self.path) as connection:
            if video is not None:
                filters = replace(filters, videos=[one_video(connection, video)[0]])
            # These filters need no fields.
            if not (filters.where or filters.since or filters.until or filters.has_timecode):
                paths = chosen_videos(connection, filters.videos) or queries.paths(connection)
                return [(video_id, path, filters.times()) for video_id, path in paths.items()]
        holdings, selection = self._selected(filters)
        places = selection.chosen.nonzero()[0]
        spans = map(TimeRange, selection.starts[places].tolist(), selection.ends[places].tolist())
        videos = (holdings.videos[place] for place in places.tolist())
        return [(video.id, video.path, span) for video, span in zip(videos, spans, strict=True)]

    def _captions(
        self, videos: list[tuple[int, str, TimeRange]], filters: Filters, unreadable: bool
    ) -> Iterator[StoredCaption]:
        """Reads a few whole videos in each transaction, so that a slow consumer does not keep one open."""
        waiting = deque(videos)
        while waiting:
            captions: list[StoredCaption] = []
            with reading(self.path) as connection:
                while waiting and len(captions) < _CAPTIONS_A_TRANSACTION:
                    captions += queries.captions_of(connection, *waiting.popleft(), filters, unreadable=unreadable)
            yield from captions


def _listed(connection: Connection, states: Collection[FileState], containing: str) -> list[int]:
    ids = videos_containing(connection, containing)
    if not states:
        return ids
    now = queries.states(connection)
    return [video_id for video_id in ids if now[video_id] in states]


def _check_page(limit: int, offset: int) -> None:
    if limit < 0 or offset < 0:
        raise InputError("the limit and the offset cannot be negative")
