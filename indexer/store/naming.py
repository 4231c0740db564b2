"""Which videos of an archive a name means, as people type it."""

import os
from collections.abc import Callable, Collection, Iterator
from pathlib import Path
from sqlite3 import Connection

from indexer.errors import InputError, NotFoundError
from indexer.records.filters import VideoName
from indexer.store import queries
from indexer.writing import comparable

_LISTED = 5  # candidates named when a name is ambiguous


def one_video(connection: Connection, name: VideoName) -> tuple[int, str]:
    return _find(connection, name, folders=False).popitem()


def chosen_videos(connection: Connection, names: Collection[VideoName]) -> dict[int, str] | None:
    """Paths by id, in order of path, of the named videos and those in the named folders. None if there is no name."""
    found = {video_id: path for name in names for video_id, path in _find(connection, name, folders=True).items()}
    return dict(sorted(found.items(), key=lambda item: os.fsencode(item[1]))) if names else None


def videos_containing(connection: Connection, text: str) -> list[int]:
    """Ids, in order of path, of the videos with this text in their path or in a field's value."""
    if not text:
        return queries.ids(connection)
    part, values = comparable(text), queries.field_values(connection)
    return [n for n, path in queries.paths(connection).items() if part in comparable(f"{path}\n{values.get(n, '')}")]


def _find(connection: Connection, name: VideoName, *, folders: bool) -> dict[int, str]:
    if isinstance(name, int):
        if (path := queries.path_of(connection, name)) is None:
            raise NotFoundError(f"the archive has no video with the id {name}")
        return {name: path}
    typed = os.path.expanduser(name)  # noqa: PTH111 (Path raises for an unknown ~user)
    if not typed or "\0" in typed:
        raise NotFoundError(f"{typed!r} is not the name of a video")
    full_paths = os.path.abspath(typed), os.path.realpath(typed)  # noqa: PTH100 (links stay as they are)
    for path in full_paths:
        if (video_id := queries.id_at_path(connection, path)) is not None:
            return {video_id: path}
    for form, candidates in _candidates(connection, typed, full_paths):
        formed = {video_id: form(path) for video_id, path in candidates.items()}
        for is_folder, fits in _readings(form(typed), tuple(map(form, full_paths))):
            found = {video_id: candidates[video_id] for video_id, path in formed.items() if fits(path)}
            if found and not is_folder:
                return _unambiguous(connection, typed, found)
            if found and folders:
                return found
    what = "video or folder" if folders else "video"
    raise NotFoundError(f"the archive has no {what} {typed}; `capdex status` lists what it has")


def _candidates(
    connection: Connection, typed: str, full_paths: tuple[str, str]
) -> Iterator[tuple[Callable[[str], str], dict[int, str]]]:
    """The paths to try, each set with its way to compare: first those that contain the exact name, then all."""
    name = Path(typed).name
    yield str, queries.paths(connection, containing=name if name == Path(full_paths[1]).name else "")
    yield comparable, queries.paths(connection)


def _readings(typed: str, full_paths: tuple[str, ...]) -> Iterator[tuple[bool, Callable[[str], bool]]]:
    """Ways to match a path, the most literal first. Each says whether it takes the name to be a folder's."""
    inside = tuple(path.rstrip(os.sep) + os.sep for path in full_paths)
    yield False, lambda path: path in full_paths
    yield True, lambda path: path.startswith(inside)
    if not Path(typed).is_absolute():
        tail = os.sep + os.path.normpath(typed)
        yield False, lambda path: path.endswith(tail)
        yield True, lambda path: tail + os.sep in path
        yield False, lambda path: path.rpartition(".")[0].endswith(tail)


def _unambiguous(connection: Connection, typed: str, found: dict[int, str]) -> dict[int, str]:
    if len(found) > 1:
        listed = ", ".join(list(found.values())[:_LISTED]) + (", ..." if len(found) > _LISTED else "")
        raise InputError(f"{typed} could be any of {len(found):,} videos; give more of its path: {listed}")
    [video] = queries.videos(connection, list(found))
    if os.path.isfile(typed) and Path(typed).stat().st_size != video.size:  # noqa: PTH113 (Path raises for a long name)
        raise NotFoundError(f"{typed} is not in the archive; {video.path} is, but that is another file")
    return found
