"""`capdex slides`."""

from pathlib import Path
from typing import Annotated

import typer

from indexer.archive import Archive
from indexer.errors import InputError, MediaError
from indexer.export import SLIDE_KINDS
from pipelines.cli import searching as shared
from pipelines.cli.options import DEFAULT_DB, Config, Db
from pipelines.cli.output import counted, note, plain


def run(
    video: shared.VideoArgument,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="A PDF. Default: the video's name.")
    ] = None,
    force: shared.Force = False,
    kinds: Annotated[
        list[str] | None, typer.Option("--kind", metavar="KINDS", help="The text of slides. Default: slide,title.")
    ] = None,
    start: shared.From = None,
    end: shared.To = None,
    db: Db = DEFAULT_DB,
    config: Config = None,
) -> None:
    """Write a lecture's slides as a PDF, each once and in its last state, and print the file's name."""
    from indexer.slides.pdf import write_pdf

    archive = Archive(db)
    known = archive.video(video)
    slides = archive.slides(known.id, shared.filters_from(kinds=kinds, start=start, end=end, usual_kinds=SLIDE_KINDS))
    if not slides:
        other_text = not kinds and any(caption.box for caption in archive.captions(known.id))
        raise shared.no_hit("No slide." + " The video has other text: try --kind all." * other_text)
    if known.is_missing:
        raise InputError(f"{known.path} is not there now")
    output = output or Path(f"{Path(known.path).stem}.pdf")
    try:
        write_pdf(known, slides, archive.captions(known.id), output, overwrite=force)
    except MediaError as error:
        raise InputError(f"{known.path}: {error}") from error
    note(counted(len(slides), "slide"))
    print(plain(output))
