import os
from collections import Counter
from typing import Annotated

import typer

from indexer.model import FileState
from indexer.records.stored import Video
from indexer.store.rows import FolderRow
from indexer.times.seconds import format_length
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
    from indexer.store.inventory import folder_rows, unfinished_paths
    from indexer.store.transactions import reading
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
    totals = f" ({states}), {format_length(length)} of video, {counted(captions, 'caption')}" if videos else ""
    note(counted(len(videos), "file") + totals)
    if quick := sum(map(_had_only_keyframes, videos)):
        note(f"{counted(quick, 'file')} had only the keyframes pass: `capdex index FOLDER` upgrades them")
    if old := sum(video.outdated for video in videos):
        note(f"{counted(old, 'file')} read by an older method: `capdex index --outdated FOLDER` reads such files again")
    with reading(db) as connection:
        if begun := list(filter(os.path.exists, unfinished_paths(connection))):
            note(f"{counted(len(begun), 'file')} begun and not finished: `capdex index` goes on with them")
        for path, folder in folder_rows(connection).items():
            note(_folder(path, folder))
    note_unreadable({video.path: video.unreadable for video in videos if video.unreadable})


def _folder(path: str, folder: FolderRow) -> str:
    remarks = [f"{name} {value}" for name, value in folder.settings.items()]
    remarks += [f"without {glob}" for glob in folder.excludes] + ["not there now"] * (not os.path.isdir(path))  # noqa: PTH112
    return f"`capdex index` reads {path}" + f" ({', '.join(remarks)})" * bool(remarks)


def _had_only_keyframes(video: Video) -> bool:
    return video.sampling == "keyframes" and video.duration > 0


def _remarks(video: Video) -> str | None:
    remarks = [
        video.reason,
        _had_only_keyframes(video) and "keyframes only",
        video.outdated and "read by an older method",
        video.unreadable and f"{counted(video.unreadable, 'line')} could not be read: for another script, use --lang",
    ]
    return "; ".join(map(str, filter(None, remarks))) or None


def _row(video: Video) -> tuple[object, ...]:
    remarks = _remarks(video)
    length = format_length(video.duration)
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
        "outdated": video.outdated,
        "aired": video.aired and video.aired.isoformat(),
        "fields": video.fields,
    }
