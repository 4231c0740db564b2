"""Files that capdex writes for its user."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from secrets import token_hex
from typing import BinaryIO

from indexer.errors import InputError
from indexer.writing import comparable


@contextmanager
def new_file(output: Path, suffixes: Sequence[str], sources: Iterable[Path], overwrite: bool) -> Iterator[BinaryIO]:
    """Open a temporary file to write, which is renamed to `output` only when it is complete."""
    if output.suffix.lower() not in suffixes:
        raise InputError(f"cannot write {output}: its name must end in {' or '.join(suffixes)}")
    if output.exists() and any(source.exists() and output.samefile(source) for source in sources):
        raise InputError(f"{output} is a source; choose another name")
    check_is_free(output, overwrite)
    draft = output.with_name(f".capdex-{token_hex(8)}.part")
    try:
        with draft.open("xb") as file:
            yield file
        draft.replace(output)
    except OSError as error:
        raise InputError(f"cannot write {output}: {error.strerror or error}") from error
    finally:
        if draft.exists():
            draft.unlink()


def check_is_free(output: Path, overwrite: bool) -> None:
    if output.exists() and not overwrite:
        raise InputError(f"{output} exists already; choose another name, or replace it with --force")


def file_names(videos: Mapping[int, str], suffix: str) -> dict[int, Path]:
    """A relative output name for each video, which mirrors the folders below the videos' common folder.

    Videos whose names differ only in their extensions keep those: `a.mp4.srt` and `a.mkv.srt`.
    """
    folders = os.path.commonprefix([Path(path).parent.parts for path in videos.values()])  # noqa: RUF071
    below = {video_id: Path(*Path(path).parts[len(folders) or 1 :]) for video_id, path in videos.items()}
    counts = Counter(comparable(str(name)) for path in below.values() for name in {path, path.with_suffix("")})
    names = {}
    for video_id, path in below.items():
        is_shared = counts[comparable(str(path.with_suffix("")))] > 1
        names[video_id] = path.with_name((path.name if is_shared else path.stem) + suffix)
    return names
