"""What the commands that read captions share: their options, and how they show a caption."""

import inspect
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated, Any, TypeVar

import typer

from indexer.archive import Archive
from indexer.errors import InputError, MediaError
from indexer.model import Kind, Source
from indexer.records.filters import Filters, where_from
from indexer.records.hits import Order, Span
from indexer.records.stored import StoredCaption
from indexer.times.seconds import format_time, parse_time
from indexer.times.timecode import Timebase, is_timecode, time_within
from pipelines.cli.output import counted, note, plain

NO_HIT = 1  # an exit code
NO_FILTERS = Filters()
_NOTICEABLE_CAPTIONS = 30_000  # this many take about a second to index

Choice = TypeVar("Choice", Kind, Source)

Query = Annotated[list[str], typer.Argument(metavar="QUERY", help='Words, "phrases", prefix*, AND, OR, NOT, brackets.')]
VideoArgument = Annotated[str, typer.Argument(metavar="VIDEO", help="Its path, or its file name.")]
Time = Annotated[str, typer.Argument(metavar="TIME", help="As 83.5, 1:23.5, 1h2m3s or the timecode 01:00:10:05.")]
Videos = Annotated[
    list[str] | None, typer.Option("--video", "--folder", metavar="PATH", help="Only this video or folder. Repeatable.")
]
Kinds = Annotated[
    list[str] | None, typer.Option("--kind", metavar="KINDS", help=f"Only these, or all: {', '.join(Kind)}.")
]
NotKinds = Annotated[list[str] | None, typer.Option("--not-kind", metavar="KINDS", help="Leave these kinds out.")]
Sources = Annotated[
    list[str] | None, typer.Option("--source", metavar="SOURCES", help=f"Only these: {', '.join(Source)}.")
]
From = Annotated[str | None, typer.Option("--from", metavar="TIME", help="On screen at or after this time.")]
To = Annotated[str | None, typer.Option("--to", metavar="TIME", help="On screen at or before this time.")]
Confidence = Annotated[float, typer.Option("--min-confidence", metavar="0..1", help="Only readings this sure.")]
Where = Annotated[
    list[str] | None,
    typer.Option("--where", metavar="FIELD=VALUE", help="Only videos with this catalogue value. Repeatable."),
]
Since = Annotated[
    str | None, typer.Option("--since", metavar="DATE", help="Aired from then on: 2024, 2024-03 or 2024-03-12.")
]
Until = Annotated[str | None, typer.Option("--until", metavar="DATE", help="Aired up to the end of that date.")]
With = Annotated[
    str | None, typer.Option("--with", metavar="QUERY", help="Only while another caption that matches this shows.")
]
Exact = Annotated[bool, typer.Option("--exact", help="No near hits.")]
Ordering = Annotated[
    Order, typer.Option("--order", case_sensitive=False, help="time: by video, then start. aired: the earliest first.")
]
Fold = Annotated[bool, typer.Option("--fold/--no-fold", help="Count a video's repeats as one hit.")]
Force = Annotated[bool, typer.Option("--force", help="Replace the output file if it exists.")]


def filters_from(
    videos: Videos = None,
    kinds: Kinds = None,
    not_kinds: NotKinds = None,
    sources: Sources = None,
    start: From = None,
    end: To = None,
    min_confidence: Confidence = 0,
    where: Where = None,
    since: Since = None,
    until: Until = None,
    *,
    usual_kinds: frozenset[Kind] = frozenset(Kind),
) -> Filters:
    chosen = (_choices(Kind, kinds) or usual_kinds) - _choices(Kind, not_kinds)
    if not chosen:
        raise InputError("--not-kind leaves no kind to look for")
    return Filters(
        videos=videos or (),
        kinds=chosen if kinds or not_kinds else (),
        sources=_choices(Source, sources),
        start=start,
        end=end,
        min_confidence=min_confidence,
        where=where_from(where or ()),
        since=since,
        until=until,
    )


def with_filter_options(run: Callable[..., None]) -> Callable[..., None]:
    """Gives a command the options of `filters_from` in place of its parameter `filters`. Typer has no option groups."""
    options = [p for p in inspect.signature(filters_from).parameters.values() if p.kind != p.KEYWORD_ONLY]
    own = inspect.signature(run).parameters.values()
    parameters = [option for p in own for option in (options if p.name == "filters" else [p])]

    def command(**values: Any) -> None:
        filters = filters_from(*(values.pop(option.name, option.default) for option in options))
        run(filters=filters, **values)

    command.__doc__, command.__annotations__ = run.__doc__, {p.name: p.annotation for p in parameters}
    vars(command)["__signature__"] = inspect.Signature(parameters)
    return command


def searched_archive(db: Path) -> Archive:
    def explain_the_wait(captions: int) -> None:
        if captions >= _NOTICEABLE_CAPTIONS:
            note(f"Adding {captions:,} captions to the search index; this happens once.")

    return Archive(db, on_update=explain_the_wait)


def no_hit(message: str = "No hit.") -> typer.Exit:
    note(message)
    return typer.Exit(NO_HIT)


def nothing_found(archive: Archive, query: str, filters: Filters, together_with: str | None, exact: bool) -> typer.Exit:
    """Say that there is no hit, and what would give one. Returns the exit to raise."""
    if (filters.where or filters.since or filters.until) and not archive.paths(filters):
        return no_hit("No hit: no video has those fields and dates.")
    if filters != NO_FILTERS or together_with is not None or exact:
        without = archive.search(query, limit=1)
        if without.total:
            return no_hit(f"No hit. The same query without options has {counted(without.total, 'hit')}.")
    suggestion = archive.suggest(query, filters, together_with=together_with, exact=exact)
    return no_hit(f"No hit. Try: {suggestion}" if suggestion else "No hit.")


def numbered_hit(
    db: Path, query: str, number: int, filters: Filters, together_with: str | None, exact: bool, **options: Any
) -> StoredCaption:
    """The caption of the hit that `search` lists under this number. The hit is also described on standard error."""
    archive = searched_archive(db)
    results = archive.search(
        query, filters, together_with=together_with, exact=exact, limit=1, offset=number - 1, **options
    )
    if not results.total:
        raise nothing_found(archive, query, filters, together_with, exact)
    if not results.hits:
        raise no_hit(f"Only {counted(results.total, 'hit')}.")
    [hit] = results.hits
    if hit.missing:
        raise InputError(f"the hit is in {hit.caption.video}, which is not there now")
    text = " / ".join(one_line(caption.text) for caption, _ in hit.excerpts)
    note(f"{short_path(hit.caption.video)}  {format_time(hit.caption.start)}{' (near)' * hit.near}  {text}")
    return hit.caption


def video_file(db: Path, name: str) -> Path:
    """The path of a file on disk, indexed or not, or else of the archive's video with this name."""
    return Path(name).absolute() if Path(name).is_file() else Path(Archive(db).video(name).path)


def moment_in(db: Path, name: str, typed: str) -> tuple[Path, float]:
    """The file of a video, and the seconds of a time or timecode in it."""
    path = video_file(db, name)
    if not path.is_file():
        raise InputError(f"{path} is not there now")
    if not is_timecode(typed):
        return path, parse_time(typed)
    from indexer.settings import Settings
    from indexer.video.decoding.timecodes import read_timebase
    from indexer.video.probe import probe

    try:
        duration = probe(path, Settings(), allow_sound=True).duration
    except MediaError as error:
        raise InputError(f"{path}: {error}") from error
    return path, time_within(typed, read_timebase(path), duration or 0)


def shown_times(start: float, end: float, timebase: Timebase | None) -> str:
    """`0:01.00-0:02.00`, and then `[10:00:01:00-10:00:02:00]` if the file has a timecode."""
    times = f"{format_time(start)}-{format_time(end)}"
    return f"{times} [{timebase.timecode(start)}-{timebase.timecode(end)}]" if timebase and timebase.start else times


def short_path(path: str) -> str:
    """Relative, if it is inside the current folder."""
    return path.removeprefix(f"{Path.cwd()}/")


def one_line(text: str, spans: Sequence[Span] = (), marks: tuple[str, str] = ("", "")) -> str:
    """A caption's text for the terminal, with `marks` around each span."""
    edges = [0, *(edge for span in spans for edge in span), len(text)]
    pieces = (plain(text[edges[n] : edges[n + 1]].replace("\n", " / ")) for n in range(len(edges) - 1))
    return "".join(piece.join(marks) if n % 2 else piece for n, piece in enumerate(pieces))


def _choices(known: type[Choice], typed: list[str] | None) -> frozenset[Choice]:
    """The chosen values, from a repeated option or from names with commas between them."""
    names = {name.strip().lower().replace("-", "_").replace(" ", "_") for name in ",".join(typed or ()).split(",")}
    if unknown := names - set(known) - {"all", ""}:
        raise InputError(f"unknown {known.__name__.lower()} {min(unknown)!r}; choose from {', '.join(known)}")
    return frozenset(choice for choice in known if choice in names or "all" in names)
