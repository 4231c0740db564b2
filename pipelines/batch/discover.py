"""Finds the files under the paths that a user gives."""

import os
from collections import defaultdict
from collections.abc import Collection, Container, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from indexer.errors import InputError
from indexer.store.rows import VideoRow
from indexer.subtitles import SIDECAR_SUFFIXES
from pipelines.batch import names
from pipelines.batch.folders import Folders
from pipelines.batch.identity import Stamp, stamp_of
from pipelines.batch.pairing import match_sidecars

PathName = str | os.PathLike[str]

_HEAD_BYTES = 4096


@dataclass(frozen=True, slots=True)
class DiskFile:
    path: str
    stamp: Stamp
    sidecars: tuple[str, ...]
    doubtful: bool  # its name does not say that it is media
    named: bool = False  # the user named it; it was not found in a folder


@dataclass(slots=True)
class Discovery:
    files: dict[str, DiskFile] = field(default_factory=dict)
    skipped: set[str] = field(default_factory=set)
    excluded: set[str] = field(default_factory=set)
    unlisted: dict[str, str] = field(default_factory=dict)  # folders that cannot be listed, and why


def path_list(paths: PathName | Iterable[PathName], *, required: bool = True) -> list[PathName]:
    listed = [paths] if isinstance(paths, str | os.PathLike) else list(paths)
    if "" in listed or (required and not listed):  # an unset shell variable must not mean the current folder
        raise InputError("a path is empty")
    return listed


def canonical(path: PathName) -> str:
    """The name that the archive knows a path by. Links to folders are resolved; a link to a file keeps its name."""
    typed = Path(os.path.expanduser(path))  # noqa: PTH111 (never raises)
    if os.path.isdir(typed):  # noqa: PTH112 (never raises)
        return os.path.realpath(typed)
    return str(Path(os.path.realpath(typed.parent), typed.name))


def is_under(path: str, roots: Container[str]) -> bool:
    """Whether a path is one of the roots, or lies in one."""
    while path not in roots:
        if (parent := os.path.dirname(path)) == path:  # noqa: PTH120 (runs for each file of an archive)
            return False
        path = parent
    return True


def discover(
    roots: Collection[str], known: Mapping[str, VideoRow], archive: Path, remembered: Folders | None = None
) -> Discovery:
    """`roots` are canonical. `known` is what the archive has."""
    walk = _Walk(known, os.path.realpath(archive), remembered)
    named: dict[str, set[str]] = defaultdict(set)
    for root in roots:
        if remembered and remembered.leave_out(root, named=True):
            walk.found.excluded.add(root)
        elif os.path.isdir(root):  # noqa: PTH112 (never raises)
            walk.folders.append(root)
        else:
            named[str(Path(root).parent)].add(Path(root).name)
    walk.descend()
    for folder, own in named.items():
        walk.add_named(folder, own)
    walk.drop_second_names()
    walk.drop_second_hard_links()
    files = walk.found.files
    walk.found.skipped -= {*files, *roots, *(sidecar for file in files.values() for sidecar in file.sidecars)}
    return walk.found


class _Walk:
    def __init__(self, known: Mapping[str, VideoRow], archive: str, remembered: Folders | None) -> None:
        self._remembered = remembered
        self.found = Discovery()
        self.folders: list[str] = []
        self._known = known
        self._own_files = {archive + ending for ending in ("", ".lock", "-wal", "-shm", "-draft")}
        self._links: list[str] = []

    def descend(self) -> None:
        seen: set[str] = set()
        while self.folders:
            if (folder := self.folders.pop()) not in seen:
                seen.add(folder)
                try:
                    with os.scandir(folder) as entries:
                        self._sort_out(folder, list(entries))
                except OSError as error:
                    self.found.unlisted[folder] = f"cannot list the folder: {error.strerror}"

    def add_named(self, folder: str, own: set[str]) -> None:
        unlisted: list[str] = []
        listing = _names_in(folder, unlisted)
        neighbours = {name for name in listing if names.suffix_of(name) in names.MEDIA}
        for name, sidecars in self._sidecars(folder, own | neighbours, listing, unlisted).items():
            if name in own:
                self._add(_joined(folder, name), sidecars, doubtful=False, named=True)

    def drop_second_names(self) -> None:
        """Keep one name of a file that links also lead to: the name that the archive has already, if it has one."""
        files, taken = self.found.files, set()
        for link in sorted(self._links, key=lambda link: (link not in self._known, link)):
            target = os.path.realpath(link)
            if link not in self._known and (target in files or target in taken or target in self._known):
                files.pop(link, None)
            elif target not in self._known:
                files.pop(target, None)
            taken.add(target)

    def drop_second_hard_links(self) -> None:
        """Keep one name of a hard-linked file: the one that the archive knows, or else the first that has sidecars."""
        new = [file for file in self.found.files.values() if file.path not in self._known]
        new.sort(key=lambda file: (not file.named, not file.sidecars, file.path))
        inodes = {file.path: inode for file in new if (inode := _shared_inode(file.path))}
        sizes = {self.found.files[path].stamp.size for path in inodes}
        taken = {_shared_inode(path) for path, record in self._known.items() if record.size in sizes}
        for path, inode in inodes.items():
            if inode in taken and not self.found.files[path].named:
                del self.found.files[path]
                self.found.skipped.add(path)
            taken.add(inode)

    def _sort_out(self, folder: str, entries: list[os.DirEntry[str]]) -> None:
        media, parent = set(), Path(folder).name
        entries = [entry for entry in entries if not self._leave_out(entry.path)]
        for entry in entries:
            try:
                is_folder, is_file = entry.is_dir(), entry.is_file()
            except OSError:  # a link that leads to itself
                is_folder = is_file = False
            if is_folder and not names.is_skipped_folder(parent, entry.name):
                self.folders.append(os.path.realpath(entry.path) if entry.is_symlink() else entry.path)
                if self._remembered and entry.is_symlink():
                    self._remembered.follow_link(entry.path, self.folders[-1])
            elif is_file and self._may_be_media(entry):
                media.add(entry.name)
                if entry.is_symlink():
                    self._links.append(entry.path)
            elif entry.path not in self._own_files:
                self.found.skipped.add(entry.path)
        for name, sidecars in self._sidecars(folder, media, [entry.name for entry in entries], []).items():
            path, suffix = _joined(folder, name), names.suffix_of(name)
            if suffix not in names.SOUND or sidecars:
                self._add(path, sidecars, doubtful=suffix not in names.MEDIA and path not in self._known)
            elif suffix in names.SOUND_OR_VIDEO or path in self._known:
                self._add(path, sidecars, doubtful=True)
            else:
                self.found.skipped.add(path)

    def _leave_out(self, path: str) -> bool:
        if left_out := bool(self._remembered and self._remembered.leave_out(path)):
            self.found.excluded.add(path)
        return left_out

    def _add(self, path: str, sidecars: list[str], *, doubtful: bool, named: bool = False) -> None:
        if stamp := stamp_of(path):
            self.found.files[path] = DiskFile(path, stamp, tuple(sorted(sidecars)), doubtful, named)

    def _sidecars(self, folder: str, media: set[str], listing: list[str], unlisted: list[str]) -> dict[str, list[str]]:
        """Each video's sidecars.

        If a subtitle folder cannot be listed, it is given as a sidecar that then fails to be read. Otherwise the
        sidecars in it would count as removed, and their captions would go.
        """
        matches = match_sidecars(media, _subtitle_files(folder, listing, unlisted) if media else [])
        sidecars = {name: [_joined(folder, sidecar) for sidecar in matches.get(name, ())] for name in media}
        for name in media if unlisted else ():
            if (record := self._known.get(_joined(folder, name))) and record.sidecars:
                sidecars[name] += unlisted
        return sidecars

    def _may_be_media(self, entry: os.DirEntry[str]) -> bool:
        suffix = names.suffix_of(entry.name)
        if entry.path in self._own_files or _is_litter(entry.name) or suffix in names.CAMERA_PROXY:
            return False
        if suffix in names.MEDIA or entry.path in self._known:
            return True
        return suffix not in names.NOT_MEDIA and f".{suffix}" not in SIDECAR_SUFFIXES and _is_binary(entry.path)


def _subtitle_files(folder: str, listing: list[str], unlisted: list[str]) -> list[str]:
    """The subtitle files in a folder, in its Subs folder and in the folders within that, as relative paths."""
    paths = list(listing)
    for subs in (name for name in listing if name.lower() in names.SUBTITLE_FOLDERS):
        for inner in _names_in(_joined(folder, subs), unlisted):
            paths.append(path := _joined(subs, inner))
            if not inner.startswith("."):
                paths += [_joined(path, name) for name in _names_in(_joined(folder, path), unlisted)]
    return [path for path in paths if path.lower().endswith(SIDECAR_SUFFIXES) and not _is_litter(Path(path).name)]


def _names_in(folder: str, unlisted: list[str]) -> list[str]:
    try:
        return os.listdir(folder)  # noqa: PTH208 (names are wanted)
    except (FileNotFoundError, NotADirectoryError):
        return []
    except OSError:
        unlisted.append(folder)
        return []


def _joined(folder: str, name: str) -> str:
    return folder.rstrip(os.sep) + os.sep + name


def _is_litter(name: str) -> bool:
    """Whether it is one of the files that macOS leaves on other file systems."""
    return name.startswith("._") or name == ".DS_Store"


def _shared_inode(path: str) -> tuple[int, int] | None:
    """The device and inode of a file with several hard links. None otherwise, or if the file system has no inodes."""
    try:
        status = Path(path).stat()
    except OSError:
        return None
    return (status.st_dev, status.st_ino) if status.st_nlink > 1 and status.st_ino else None


def _is_binary(path: str) -> bool:
    try:
        with Path(path).open("rb", buffering=0) as file:
            head = file.read(_HEAD_BYTES)
    except OSError:
        return False
    return b"\0" in head and not head.startswith((b"\xff\xfe", b"\xfe\xff"))  # UTF-16 text has zeros too
