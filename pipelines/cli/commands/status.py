import os
from collections import Counter
from typing import Annotated

import typer

from indexer.model import FileState
from indexer.records import Video
from indexer.times import format_time
from pipelines.cli.options import DEFAULT_DB, Config, Db, Json
from pipelines.cli.output import counted, note, print_json, print_table


def run(
    db: Db = DEFAULT_DB,
    config: Config = None,
    state: Annotated[
        list[FileState] | None, typer.Option(case_sensitive=False, help="Only files in this state; may be repeated.")
    ] = None,
    json: Json = False,
) -> None:
    """List each file of the archive, with its state and the reason for it."""
    from indexer.archive import Archive
    from indexer.store.connection import reading
    from indexer.store.inventory import unfinished_paths
    from pipelines.cli.progress import note_unreadable

    with Archive(db) as archive:
        videos = archive.videos(states=state or ())
    if json:
        print_json(map(_object, videos))
        return
    if videos:
        print_table([("STATE", "LENGTH", "CAPTIONS", "VIDEO"), *map(_row, videos)], right=(1, 2))
    states = ", ".join(f"{n:,} {name}" for name, n in Counter(video.state for video in videos).most_common())
    length, captions = sum(video.duration for video in videos), sum(video.captions for video in videos)
    totals = f" ({states}), {format_time(round(length), 0)} of video, {counted(captions, 'caption')}" if videos else ""
    note(counted(len(videos), "file") + totals)
    if quick := sum(map(_had_only_keyframes, videos)):
        note(f"{counted(quick, 'file')} had only the keyframes pass: a normal `capdex index` upgrades them")
    with reading(db) as connection:
        if begun := list(filter(os.path.exists, unfinished_paths(connection))):
            note(f"{counted(len(begun), 'file')} begun and not finished: `capdex index` goes on with them")
    note_unreadable({video.path: video.unreadable for video in videos})


def _had_only_keyframes(video: Video) -> bool:
    return video.sampling == "keyframes" and video.duration > 0


def _remarks(video: Video) -> str | None:
    remarks = [
        video.reason,
        _had_only_keyframes(video) and "keyframes only",
        video.unreadable and f"{counted(video.unreadable, 'line')} could not be read: for another script, use --lang",
    ]
    return "; ".join(str(remark) for remark in remarks if remark) or None


def _row(video: Video) -> tuple[object, ...]:
    remarks = _remarks(video)
    length = format_time(round(video.duration), 0)
    return video.state, length, video.captions, video.path + f"  ({remarks})" * bool(remarks)


def _object(video: Video) -> dict[str, object]:
    return {
        "video": video.path,
        "state": video.state,
        "reason": _remarks(video),
        "duration": round(video.duration, 3),
        "captions": video.captions,
        "unread": [[round(edge, 3) for edge in span] for span in video.unread],
        "unreadable": video.unreadable,
        "sampling": video.sampling,
    }
