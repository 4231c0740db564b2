"""Keeps the Whoosh index of one archive, in the user's cache folder, in step with it.

Each document has a key that changes with its video's captions. The index is used only when its keys are exactly those
that the archive has now, so it cannot give stale hits.

Each Whoosh segment has a seal: an empty file that is named by a digest of the sizes and times of the segment's files.
Any write to them changes the digest. A segment without its seal is dropped, and its videos are indexed again.
"""

import hashlib
import os
import shutil
import threading
import time
import unicodedata
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import accumulate, groupby
from pathlib import Path
from sqlite3 import Connection
from typing import Any

from platformdirs import user_cache_path
from whoosh.codec.whoosh3 import W3Codec
from whoosh.index import create_in, open_dir

from indexer.errors import InputError
from indexer.search.document import SCHEMA, document
from indexer.search.near import Vocabulary
from indexer.search.view import View
from indexer.store import queries
from indexer.store.queries import Listing
from indexer.trends.holdings import Holdings

COMMIT_CAPTIONS = 1_000_000  # captions in one commit, and so the most work that is lost if an update is killed
_QUICK_CAPTIONS = 2000  # this many are indexed in a third of a second, so a correction shows at once
_MANY_SEGMENTS = 10  # each slows a search, and holds files open
_LAYOUT = f"2 {unicodedata.unidata_version}"  # a change in `document`, `words` or `Kind` needs a new number
_CLOCK_STEP_SECONDS = 2  # the coarsest file times that any file system keeps


class SearchIndex:
    def __init__(self, archive: Path, on_update: Callable[[int], None]) -> None:
        self._on_update = on_update
        self._archive = os.fsencode(os.path.realpath(archive))
        self._home = user_cache_path("capdex") / "search" / hashlib.sha256(self._archive).hexdigest()[:32]
        self._folder = self._home / "index"
        self._view: View | None = None
        self._lock = threading.Lock()

    def view(self, connection: Connection) -> View:
        """The index of exactly the state of the archive that `connection` sees."""
        revision = queries.revision(connection)
        with self._lock:
            view = self._view
            if not (view and view.revision == revision and self._sound(view.segments) == view.segments):
                try:
                    view = self._view = self._current(connection, revision, Holdings(queries.listings(connection)))
                except OSError as error:
                    raise InputError(
                        f"cannot keep the search index in {self._home}: {error.strerror or error}. "
                        "On Linux, XDG_CACHE_HOME chooses another place"
                    ) from error
            return view

    def _current(self, connection: Connection, revision: str, holdings: Holdings) -> View:
        _make_private(self._home.parent)
        if (view := self._opened(revision, holdings)) and not view.stale and not view.lacking:
            return view

        from filelock import FileLock  # slow to load, and most searches need no update

        self._home.mkdir(exist_ok=True)
        with FileLock(self._home / "lock"):
            # Opened again, since another process may have done the update while this one waited for the lock.
            if not (view := self._opened(revision, holdings, drop_damaged=True)):
                view = View(revision, holdings, self._folder, self._created().reader())
            self._update(connection, view)
            return View(revision, holdings, self._folder, open_dir(self._folder, schema=SCHEMA).reader())

    def _opened(self, revision: str, holdings: Holdings, *, drop_damaged: bool = False) -> View | None:
        """None if the index is absent, damaged, or being changed by another process."""
        with suppress(Exception):  # Whoosh can raise nearly any error for a damaged file
            index = open_dir(self._folder, schema=SCHEMA)
            if (sound := self._sound(segments := index._segments())) != segments:
                if not drop_damaged:
                    return None
                self._writer().commit(lambda *_: sound)
            view = View(revision, holdings, self._folder, index.reader())
            return view if view.segments == sound else None
        return None

    def _update(self, connection: Connection, view: View) -> None:
        """Delete stale videos and add new ones.

        To merge segments it adds their videos again, which is several times faster than Whoosh's own merging.
        """
        held, stale = view.held_videos(), list(view.stale)
        dropped = _to_merge(held, _captions_in(view.lacking))
        lacking = view.lacking + [video for segment in dropped for video in held[segment]]
        self._on_update(_captions_in(lacking))
        totals = accumulate(video.captions for video in lacking)
        batches = [list(batch) for _, batch in groupby(lacking, lambda _: (next(totals) - 1) // COMMIT_CAPTIONS)]
        for batch in batches or [[]] * bool(stale):
            writer = self._writer()
            try:
                while stale:
                    writer.delete_document(stale.pop())
                for video in batch:
                    writer.add_document(**document(video, queries.searched_captions(connection, video.id)))
            except BaseException:
                writer.cancel()
                raise
            self._commit(writer, dropped)

    def _writer(self) -> Any:
        # No compound files, since Whoosh reads those whole. Writing takes about twice `limitmb` of memory.
        codec = W3Codec(blocklimit=1024, compression=0)
        return open_dir(self._folder, schema=SCHEMA).writer(codec=codec, compound=False, limitmb=256, _lk=False)

    def _commit(self, writer: Any, dropped: list[Any]) -> None:
        """Commit, then write the new segment's vocabulary and its seal. Whoosh deletes both with the segment."""
        writer.commit(lambda _, segments: [segment for segment in segments if segment not in dropped])
        with open_dir(self._folder, schema=SCHEMA).reader() as reader:
            for leaf, _ in reader.leaf_readers():
                if (name := writer.newsegment.segment_id()) == (leaf.segment() and leaf.segment().segment_id()):
                    (self._folder / f"{name}.words").write_bytes(Vocabulary.serialized(leaf.field_terms("text")))
                    backdated = time.time() - _CLOCK_STEP_SECONDS  # so that even an immediate write changes the time
                    for path in self._folder.glob(f"{name}.*"):
                        with path.open("r+b") as file:
                            os.fsync(file.fileno())
                        os.utime(path, (backdated, backdated))
                    (self._folder / _seal(leaf.segment(), self._files())).touch()

    def _sound(self, segments: Sequence[Any]) -> list[Any]:
        """The segments whose files are unchanged since they were sealed."""
        with suppress(OSError):  # another process may delete a file at any time
            files = self._files()
            names = {file.name for file in files}
            return [segment for segment in segments if _seal(segment, files) in names]
        return []

    def _files(self) -> list[os.DirEntry[str]]:
        with os.scandir(self._folder) as entries:
            return list(entries)

    def _created(self) -> Any:
        """Make an empty index. This also deletes the indexes of archives that no longer exist."""
        for folder in self._home.glob("*/"):
            shutil.rmtree(folder, ignore_errors=True)
        self._folder.mkdir(exist_ok=True)
        (self._home / "archive").write_bytes(self._archive)
        for other in self._home.parent.glob("*/archive"):
            with suppress(OSError):
                if (path := other.read_bytes()) and not os.path.lexists(path):
                    shutil.rmtree(other.parent)
        return create_in(self._folder, SCHEMA)


def _seal(segment: Any, files: Sequence[os.DirEntry[str]]) -> str:
    """The name that the segment's seal has if the segment is intact. `files` are all those of the index."""
    name = segment.segment_id()
    own = (file for file in files if file.name.startswith(name) and not file.name.endswith(".seal"))
    facts = sorted((file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in own)
    digest = hashlib.sha256(repr((_LAYOUT, segment.doc_count_all(), facts)).encode()).hexdigest()
    return f"{name}.{digest[:32]}.seal"


def _to_merge(held: dict[Any, list[Listing]], new_captions: int) -> list[Any]:
    """The segments to merge: those that are at least half deleted, and small ones not much larger than what is new."""
    worn = [segment for segment, videos in held.items() if 2 * len(videos) <= segment.doc_count_all()]
    sizes = {segment: _captions_in(videos) for segment, videos in held.items() if segment not in worn}
    small = sorted((segment for segment in sizes if 2 * sizes[segment] < COMMIT_CAPTIONS), key=sizes.__getitem__)
    limit = _QUICK_CAPTIONS if len(small) < _MANY_SEGMENTS else COMMIT_CAPTIONS
    merged, total = [], new_captions
    for segment in small:
        if sizes[segment] > 2 * total or total + sizes[segment] > limit:
            break
        merged.append(segment)
        total += sizes[segment]
    return worn + merged


def _captions_in(videos: list[Listing]) -> int:
    return sum(video.captions for video in videos)


def _make_private(folder: Path) -> None:
    """The index holds the archive's words, and Whoosh unpickles what it opens: nobody else may read or write here."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if os.name == "posix":
        if folder.stat().st_uid != os.geteuid():
            raise PermissionError("it belongs to another user")
        if folder.stat().st_mode & 0o077:
            folder.chmod(0o700)
