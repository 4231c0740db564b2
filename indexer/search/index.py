"""Keeps the index of one archive, in the user's cache folder, in step with it.

A part says which videos it holds, each by a key that changes with the video's captions. It is used only for the keys
that the archive has now, so nothing else records what is current, and nothing can be out of date. Parts are written
under another name and then renamed, so an update may be killed at any moment.
"""

import hashlib
import os
import shutil
import threading
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from sqlite3 import Connection

from platformdirs import user_cache_path

from indexer.errors import InputError
from indexer.search.part import Part, seal, write_part
from indexer.search.view import View
from indexer.store import queries
from indexer.store.queries import Listing

PART_CAPTIONS = 350_000  # bounds the memory that writing a part takes, at about 400 MB
_GROWTH = 2  # a new part takes in those up to this many times its size, so there are few, and each is rewritten seldom


class SearchIndex:
    def __init__(self, archive: Path, on_update: Callable[[int], None]) -> None:
        self._on_update = on_update
        self._archive = os.fsencode(os.path.realpath(archive))
        self._folder = user_cache_path("capdex") / "search" / hashlib.sha256(self._archive).hexdigest()[:32]
        self._parts = self._folder / "parts"
        self._view: View | None = None
        self._lock = threading.Lock()

    def view(self, connection: Connection) -> View:
        """The index of exactly the state of the archive that `connection` sees."""
        revision = queries.revision(connection)
        with self._lock:
            view = self._view
            if not view or view.revision != revision or not all(_is_sound(part.folder) for part in view.numbering):
                videos = queries.listings(connection)
                try:
                    view = self._view = View(revision, videos, self._cover(connection, videos))
                except OSError as error:
                    raise InputError(
                        f"cannot keep the search index in {self._folder}: {error.strerror or error}. "
                        "On Linux, XDG_CACHE_HOME chooses another place"
                    ) from error
            return view

    def _cover(self, connection: Connection, videos: Sequence[Listing]) -> dict[str, Part]:
        """The part that holds each video with captions, written now if need be."""
        _make_private(self._folder.parent)
        wanted = {video.key: video for video in videos if video.captions}
        with suppress(OSError):  # another process may be replacing the parts; then wait for it
            homes = self._homes(wanted)
            nothing_to_tidy = {part.folder for part in _worth_keeping(homes, 0)} == set(self._parts.iterdir())
            if len(homes) == len(wanted) and nothing_to_tidy:
                return homes

        from filelock import FileLock  # slow to load, and most searches need no update

        self._prepare_folder()
        with FileLock(self._folder / "lock"):
            homes = self._homes(wanted)
            kept = _worth_keeping(homes, sum(video.captions for key, video in wanted.items() if key not in homes))
            homes = {key: part for key, part in homes.items() if part in kept}
            homeless = [video for key, video in wanted.items() if key not in homes]
            self._on_update(sum(video.captions for video in homeless))
            for batch in _batches(homeless):
                part = self._write(connection, batch)
                homes |= dict.fromkeys(part.videos, part)
            for unused in set(self._parts.iterdir()) - {part.folder for part in homes.values()}:
                shutil.rmtree(unused, ignore_errors=True)
        return homes

    def _homes(self, wanted: dict[str, Listing]) -> dict[str, Part]:
        already_open = {part.folder: part for part in self._view.numbering} if self._view else {}
        parts = []
        for folder in filter(_is_sound, self._parts.iterdir()):
            with suppress(Exception):  # whatever keeps a part from opening, it is written again
                parts.append(already_open.get(folder) or Part(folder))
        parts.sort(key=lambda part: (part.size, part.folder))  # of two with one video, the larger wins
        return {key: part for part in parts for key in part.videos if key in wanted}

    def _write(self, connection: Connection, videos: Sequence[Listing]) -> Part:
        draft = self._parts / "draft"
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir()
        write_part(draft, {video.key: queries.searched_captions(connection, video.id) for video in videos})
        return Part(draft.rename(self._parts / seal(draft)))

    def _prepare_folder(self) -> None:
        """Make this archive's folder, and delete those of archives that are gone."""
        self._parts.mkdir(parents=True, exist_ok=True)
        label = self._folder / "archive"
        if label.exists():
            return
        label.write_bytes(self._archive)
        for other in self._folder.parent.glob("*/archive"):
            with suppress(OSError):
                if (path := other.read_bytes()) and not os.path.lexists(path):
                    shutil.rmtree(other.parent)


def _is_sound(folder: Path) -> bool:
    try:
        return seal(folder) == folder.name
    except OSError:
        return False


def _make_private(folder: Path) -> None:
    """The index holds the archive's words, and Whoosh unpickles what it opens: nobody else may read or write here."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if os.name == "posix":
        if folder.stat().st_uid != os.geteuid():
            raise PermissionError("it belongs to another user")
        if folder.stat().st_mode & 0o077:
            folder.chmod(0o700)


def _worth_keeping(homes: dict[str, Part], new_captions: int) -> set[Part]:
    """The parts that are neither mostly out of date nor small beside the one about to be written."""
    in_use: Counter[Part] = Counter()
    for key, part in homes.items():
        in_use[part] += len(part.videos[key])
    kept = set()
    for part, captions in reversed(in_use.most_common()):
        if 2 * captions <= part.size or captions <= min(_GROWTH * new_captions, PART_CAPTIONS - new_captions):
            new_captions += captions
        else:
            kept.add(part)
    return kept


def _batches(videos: Sequence[Listing]) -> Iterator[list[Listing]]:
    batch: list[Listing] = []
    captions = 0
    for video in videos:
        if batch and captions + video.captions > PART_CAPTIONS:
            yield batch
            batch, captions = [], 0
        batch.append(video)
        captions += video.captions
    if batch:
        yield batch
