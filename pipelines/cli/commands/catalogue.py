from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from indexer.times.dates import DateOrder
from pipelines.cli.options import DEFAULT_DB, Config, Db
from pipelines.cli.output import counted, note, print_table

if TYPE_CHECKING:
    from indexer.archive import Archive
    from indexer.records.catalogue import Catalogued

_EXAMPLES = 3


def run(
    file: Annotated[
        Path | None, typer.Argument(metavar="FILE.csv", help="One column names the file; the others are its fields.")
    ] = None,
    db: Db = DEFAULT_DB,
    config: Config = None,
    from_names: Annotated[
        str | None, typer.Option(metavar="PATTERN", help="Fields from file names, like '{channel}_{aired}'.")
    ] = None,
    forget: Annotated[str | None, typer.Option(metavar="PATTERN", help="Drop a pattern and its fields.")] = None,
    aired: Annotated[
        list[str] | None, typer.Option(metavar="COLUMN", help="The column of dates; again for a column of times.")
    ] = None,
    dates: Annotated[DateOrder | None, typer.Option(case_sensitive=False, help="How to read 03/04/2024.")] = None,
    encoding: Annotated[str | None, typer.Option(metavar="NAME", help="The code page, like cp1252.")] = None,
) -> None:
    """Give videos fields such as channel, title and the date when they aired. Alone, it lists the fields."""
    from indexer.archive import Archive
    from indexer.catalogue.patterns import compiled
    from indexer.store.connection import is_blank

    if file is None and (aired or dates):
        raise typer.BadParameter("--aired and --dates are for a CSV file; in a pattern, write {aired:%d-%m-%Y}")
    if from_names is not None and compiled(from_names) and file is None and is_blank(db):
        from indexer.store.writer import Writer

        Writer(db).close()
        note(f"Made the archive {db}")
    with Archive(db) as archive:
        if forget is not None:
            archive.forget_name_pattern(forget)
            note(f"Forgot the pattern {forget}")
        if file is not None:
            _report(archive.load_catalogue(file, aired=aired or (), dates=dates, encoding=encoding), "no row names")
        if from_names is not None:
            _report(archive.add_name_pattern(from_names), "the pattern does not fit")
            note("Files that are indexed later get their fields from it too")
        if file is None and from_names is None and forget is None:
            _list_fields(archive)


def _report(result: "Catalogued", why_left_out: str) -> None:
    for line, name, rivals in result.unmatched:
        why = f"could be any of {rivals:,} files; give more of its path" if rivals else "matches no file"
        note(f"line {line}: {name or 'the row'} {why}")
    note(f"{counted(result.videos, 'file')} got the fields {', '.join(result.fields)}")
    if result.encoding and not result.encoding.lower().startswith(("utf", "ascii")):
        note(f"Read as {result.encoding}; if `capdex catalogue` shows wrong letters, load it again with --encoding")
    if result.unmatched:
        note(f"{counted(len(result.unmatched), 'row')} matched nothing")
    if result.left_out:
        note(f"{counted(len(result.left_out), 'file')} left out: {why_left_out} {_some(result.left_out)}")
    if "aired" not in result.fields and (dated := [name for name in result.fields if "date" in name]):
        note(f"Only the field aired is read as a date: rename {dated[0]}, or give --aired '{dated[0]}' with a CSV file")


def _list_fields(archive: "Archive") -> None:
    videos = archive.videos()
    values: dict[str, Counter[str]] = {}
    for video in videos:
        for name, value in video.fields.items():
            values.setdefault(name, Counter())[value] += 1
    rows = [
        (name, f"{seen.total():,}", _some([value for value, _ in seen.most_common()])) for name, seen in values.items()
    ]
    if days := sorted(video.aired.date() for video in videos if video.aired):
        rows.append(("aired", f"{len(days):,}", f"{days[0]} to {days[-1]}"))
    if rows:
        print_table([("FIELD", "FILES", "VALUES"), *sorted(rows)], right=[1])
    else:
        note("No file has fields yet: give a CSV file, or --from-names '{channel}_{aired}'")
    for pattern in archive.name_patterns():
        note(f"Name pattern: {pattern}")


def _some(values: Sequence[str]) -> str:
    return ", ".join(values[:_EXAMPLES]) + ", ..." * (len(values) > _EXAMPLES)
