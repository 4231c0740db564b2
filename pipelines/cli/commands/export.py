"""`capdex export`."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from indexer.archive import Archive
from indexer.errors import InputError
from indexer.export import Format
from indexer.export.files import check_is_free, file_names, new_file
from pipelines.cli import searching as shared
from pipelines.cli.options import DEFAULT_DB, Config, Db
from pipelines.cli.output import counted, note, plain, write_file_text

_FILE_SUFFIXES = (".jsonl", ".csv", ".srt", ".vtt", ".json", ".txt")  # any other --output is a folder


def run(
    video: Annotated[str | None, typer.Argument(metavar="[VIDEO]", help="A video or folder. Default: all.")] = None,
    file_format: Annotated[
        Format, typer.Option("--format", case_sensitive=False, help="What to print.")
    ] = Format.JSONL,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="PATH", help="A file, or a folder for one of each video."),
    ] = None,
    force: shared.Force = False,
    canvas: Annotated[str | None, typer.Option(metavar="URL", help="For iiif: the id of the video's canvas.")] = None,
    kind: shared.Kinds = None,
    not_kind: shared.NotKinds = None,
    source: shared.Sources = None,
    start: shared.From = None,
    end: shared.To = None,
    min_confidence: shared.Confidence = 0,
    where: shared.Where = None,
    since: shared.Since = None,
    until: shared.Until = None,
    unreadable: Annotated[
        bool, typer.Option("--unreadable", help="List the writing that was seen but could not be read.")
    ] = False,
    db: Db = DEFAULT_DB,
    config: Config = None,
) -> None:
    """Print captions as JSON Lines, CSV, subtitles, chapters or IIIF annotations.

    Subtitles leave out logos, clocks, tickers and scene text, unless --kind says otherwise.
    """
    videos = None if video is None else [video]
    usual_kinds = file_format.usual_kinds
    filters = shared.filters_from(
        videos, kind, not_kind, source, start, end, min_confidence, where, since, until, usual_kinds=usual_kinds
    )
    archive = Archive(db)
    export = partial(archive.export, file_format=file_format, filters=filters, unreadable=unreadable, canvas=canvas)
    if output is None:
        write_file_text(export(None))
    elif not output.is_dir() and output.suffix.lower() in _FILE_SUFFIXES:
        _write(output, export(None), file_format, force)
    elif canvas is not None:
        raise InputError(f"a canvas is one video's: give --output a file name that ends in {file_format.suffix}")
    else:
        wanted = replace(filters, kinds=filters.kinds or usual_kinds)
        paths = archive.paths(filters)
        with_text = {caption.video_id for caption in archive.captions(None, wanted, unreadable=unreadable)}
        files = {n: output / name for n, name in file_names(paths, file_format.suffix).items() if n in with_text}
        for file in files.values():
            check_is_free(file, force)
        for video_id, file in files.items():
            file.parent.mkdir(parents=True, exist_ok=True)
            _write(file, export(video_id), file_format, force)
        if len(files) < len(paths):
            note(f"No file for {counted(len(paths) - len(files), 'video')} without such captions.")


def _write(output: Path, pieces: Iterable[str], file_format: Format, force: bool) -> None:
    with new_file(output, ["." + file_format.suffix.rpartition(".")[2]], [], force) as file:
        file.writelines(piece.encode() for piece in pieces)
    print(plain(output))
