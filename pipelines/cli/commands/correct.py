from dataclasses import asdict
from typing import Annotated

import typer

from indexer.model import Kind
from indexer.records.stored import Correction
from indexer.times.seconds import format_time
from pipelines.cli.options import DEFAULT_DB, Config, Db, Json
from pipelines.cli.output import counted, note, print_json, print_table


def run(
    caption_id: Annotated[
        int | None, typer.Argument(metavar="ID", help="A caption's id, from `search --json` or an export.")
    ] = None,
    db: Db = DEFAULT_DB,
    config: Config = None,
    text: Annotated[str | None, typer.Option("--text", metavar="TEXT", help="What it really says.")] = None,
    kind: Annotated[Kind | None, typer.Option(case_sensitive=False, help="What it really is.")] = None,
    hide: Annotated[bool, typer.Option("--hide", help="Leave it out of searches and exports.")] = False,
    undo: Annotated[bool, typer.Option("--undo", help="Make it what was read again.")] = False,
    json: Json = False,
) -> None:
    """Change a caption's text or kind, or hide it, for good. Alone, it lists the corrections."""
    from indexer.archive import Archive

    changes = text is not None or kind is not None or hide
    if caption_id is None and (changes or undo):
        raise typer.BadParameter("give the id of the caption; `capdex search --json` shows it", param_hint="ID")
    if caption_id is not None and changes == undo:
        raise typer.BadParameter("give --text, --kind or --hide; or else --undo")
    with Archive(db) as archive:
        if caption_id is None:
            corrections = archive.corrections()
        elif undo:
            corrections = [archive.undo(caption_id)]
        else:
            corrections = [archive.correct(caption_id, text=text, kind=kind, hide=hide)]
    if json:
        print_json(map(asdict, corrections))
    elif undo:
        note(f"Undid the correction of {caption_id}: {_change(corrections[0])}")
    elif corrections:
        print_table([("ID", "TIME", "VIDEO", "CORRECTION"), *map(_row, corrections)], right=(0, 1))
    if caption_id is None and not json:
        unmatched = sum(not correction.matched for correction in corrections)
        note(counted(len(corrections), "correction") + f", {unmatched:,} unmatched" * bool(unmatched))


def _row(correction: Correction) -> tuple[object, ...]:
    state = "" if correction.matched else "  (unmatched: the latest reading has no such caption)"
    return correction.id, format_time(correction.start), correction.video, _change(correction) + state


def _change(correction: Correction) -> str:
    parts = [
        (correction.read_text or "(unreadable)") + (f" -> {correction.text}" if correction.text else ""),
        f"{correction.read_kind} -> {correction.kind}" if correction.kind else "",
        "hidden" if correction.hidden else "",
    ]
    return "; ".join(filter(None, parts)).replace("\n", " / ")
