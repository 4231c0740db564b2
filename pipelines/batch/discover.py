"""Finds the files under the paths that a user gives."""

import os
from collections.abc import Collection, Container, Iterable
from dataclasses import dataclass, field
from pathlib import Path

from indexer.errors import InputError
from indexer.subtitles.sidecars import match_sidecars
from pipelines.batch.identity import Stamp, stamp_of

PathName = str | os.PathLike[str]

# A file with one of these endings is meant to be media, so it fails with a reason if it is not.
MEDIA = frozenset(
    """3g2 3gp asf avi divx dv f4v flv gxf h264 h265 hevc ivf m1v m2t m2ts m2v m4v mjpeg mkv mov mp4 mpeg mpg mts
    mxf nut ogm ogv qt rm rmvb ts vob webm wmv wtv y4m
    apng avif bmp gif heic jp2 jpeg jpg png tif tiff webp
    aac aif aiff flac m4a mka mp3 oga ogg opus wav wma""".split()  # noqa: SIM905
)
# These are never video. Any other file that is not text is shown to the decoder.
_NOT_MEDIA = frozenset(
    """7z bup bz2 db db-shm db-wal dll doc docx exe gz ico ifo npy npz odp ods odt onnx otf pdf ppt pptx pyc rar so
    sqlite tar ttf woff2 xls xlsx xz zip zst""".split()  # noqa: SIM905
)
_HEAD_BYTES = 4096


@dataclass(frozen=True, slots=True)
class Found:
    path: str
    stamp: Stamp
    sidecars: tuple[str, ...]
    doubtful: bool  # its name does not say that it is media


@dataclass(slots=True)
class Discovery:
    files: dict[str, Found] = field(default_factory=dict)
    skipped: set[str] = field(default_factory=set)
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


def discover(roots: Collection[str], known: Container[str], archive: Path) -> Discovery:
    """`roots` are canonical. `known` holds the paths that the archive has."""
    walk = _Walk(known, os.path.realpath(archive))
    named: dict[str, set[str]] = {}
    for root in roots:
        if Path(root).is_dir():
            walk.folders.append(root)
        else:
            named.setdefault(str(Path(root).parent), set()).add(Path(root).name)
    walk.descend()
    for folder, names in named.items():
        walk.add(folder, dict.fromkeys(names, False), _names_in(folder))
    walk.drop_second_names()
    walk.found.skipped -= {*walk.found.files, *roots}
    return walk.found


class _Walk:
    def __init__(self, known: Container[str], archive: str) -> None:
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

    def add(self, folder: str, doubtful_by_name: dict[str, bool], names: list[str]) -> None:
        sidecars = match_sidecars(doubtful_by_name, names)
        prefix = folder.rstrip(os.sep) + os.sep
        for name, doubtful in doubtful_by_name.items():
            own = tuple(prefix + sidecar for sidecar in sorted(sidecars.get(name, ())))
            if stamp := stamp_of(prefix + name):
                self.found.files[prefix + name] = Found(prefix + name, stamp, own, doubtful)
                self.found.skipped.difference_update(own)

    def drop_second_names(self) -> None:
        """A file that is also reached by another name is indexed once, under the name that it has already."""
        files, taken = self.found.files, set()
        for link in sorted(self._links, key=lambda link: (link not in self._known, link)):
            target = os.path.realpath(link)
            if link not in self._known and (target in files or target in taken or target in self._known):
                files.pop(link, None)
            elif target not in self._known:
                files.pop(target, None)
            taken.add(target)

    def _sort_out(self, folder: str, entries: list[os.DirEntry[str]]) -> None:
        media: dict[str, bool] = {}
        for entry in entries:
            try:
                is_folder, is_file = entry.is_dir(), entry.is_file()
            except OSError:  # a link that leads to itself
                is_folder = is_file = False
            suffix = entry.name.rpartition(".")[2].lower() if "." in entry.name else ""
            if is_folder and not entry.name.startswith("."):
                self.folders.append(os.path.realpath(entry.path) if entry.is_symlink() else entry.path)
            elif is_file and self._may_be_media(entry, suffix):
                media[entry.name] = suffix not in MEDIA and entry.path not in self._known
                if entry.is_symlink():
                    self._links.append(entry.path)
            elif entry.path not in self._own_files:
                self.found.skipped.add(entry.path)
        self.add(folder, media, [entry.name for entry in entries])

    def _may_be_media(self, entry: os.DirEntry[str], suffix: str) -> bool:
        if entry.path in self._own_files or entry.name.startswith("._") or entry.name == ".DS_Store":  # macOS litter
            return False
        return suffix in MEDIA or entry.path in self._known or (suffix not in _NOT_MEDIA and _is_binary(entry.path))


def _names_in(folder: str) -> list[str]:
    try:
        return os.listdir(folder)  # noqa: PTH208 (names are wanted)
    except OSError:
        return []


def _is_binary(path: str) -> bool:
    try:
        with Path(path).open("rb", buffering=0) as file:
            head = file.read(_HEAD_BYTES)
    except OSError:
        return False
    return b"\0" in head and not head.startswith((b"\xff\xfe", b"\xfe\xff"))  # UTF-16 text has zeros too
