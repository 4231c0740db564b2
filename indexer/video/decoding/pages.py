"""TIFF and still AVIF files. Pillow reads these, since FFmpeg misses pages, transparency and some compressions."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from itertools import count
from pathlib import Path
from typing import NamedTuple

import av
import PIL.AvifImagePlugin  # named here, or Pillow would load all its plugins to find these two
import PIL.Image
import PIL.TiffImagePlugin

from indexer.errors import MediaError
from indexer.pictures.files import as_shown
from indexer.video.demux.opening import open_file
from indexer.video.frame import Frame, Geometry

STILL_SECONDS = 1.0  # a still image, or a page, is one frame of this length
MOST_PAGES = 20_000
_SUBFILE_TYPE, _REDUCED_COPY = 254, 1  # a TIFF tag, and its mark of a thumbnail
_DAMAGE = (OSError, ValueError, SyntaxError, TypeError, KeyError, RuntimeError, EOFError)  # as Pillow reports it


class Pages(NamedTuple):
    format: str
    size: tuple[int, int]  # of the first page, as stored
    images: tuple[int, ...]  # each page's place among the file's images


def pages_of(path: Path) -> Pages | None:
    """The pages of a TIFF or still AVIF file; None for any other file."""
    with open_file(path):  # names the cause, if the file is out of reach
        status = path.stat()
    return _pages(path, status.st_size, status.st_mtime_ns)


def page_at(path: Path, pages: Pages, time: float, max_pixels: int) -> Frame:
    """The page that shows at `time`. After the end, the last page."""
    number = min(int(time / STILL_SECONDS), len(pages.images) - 1)
    try:
        with _opened(path) as picture:
            picture.seek(pages.images[number])
            if picture.width * picture.height > max_pixels:
                raise MediaError(f"page {number + 1} is over the limit of {max_pixels / 1e6:g} megapixels")
            pixels = as_shown(picture)
    except _DAMAGE as error:
        raise MediaError("the picture is damaged and cannot be decoded") from error
    return Frame(av.VideoFrame.from_ndarray(pixels, "bgr24"), number * STILL_SECONDS, STILL_SECONDS, Geometry())


@lru_cache(maxsize=32)
def _pages(path: Path, _size: int, _modified: int) -> Pages | None:
    # A damaged file goes on to FFmpeg, which names the cause.
    with suppress(*_DAMAGE, PIL.Image.DecompressionBombError), _opened(path) as picture:
        if picture.format == "TIFF":
            return Pages("tiff", picture.size, tuple(_page_images(picture)) or (0,))
        if not getattr(picture, "is_animated", False):
            return Pages("avif", picture.size, (0,))
    return None


def _page_images(tiff: PIL.Image.Image) -> Iterator[int]:
    for image in count():
        if image == MOST_PAGES:
            raise MediaError(f"it has more than {MOST_PAGES:,} pages")
        try:
            tiff.seek(image)
            if not tiff.getexif().get(_SUBFILE_TYPE, 0) & _REDUCED_COPY:
                yield image
        except EOFError:
            return
        except _DAMAGE:
            yield image  # so that it is reported as unread
            return


@contextmanager
def _opened(path: Path) -> Iterator[PIL.Image.Image]:
    with warnings.catch_warnings(action="ignore"), PIL.Image.open(path, formats=("TIFF", "AVIF")) as picture:
        yield picture
