"""Picture files, as a viewer shows them."""

import warnings
from pathlib import Path

import cv2
import numpy as np
import PIL.Image
import PIL.ImageOps

from indexer.errors import InputError
from indexer.pictures.pixels import Image

FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "TIFF", "BMP")
SUFFIXES = frozenset({".png", ".jpg", ".jpeg", ".gif", ".webp", ".tif", ".tiff", ".bmp"})
MAX_MEGAPIXELS = 80  # 8K video is 33


def load_picture(path: Path) -> Image:
    """The first frame of a picture file: upright, opaque, 8-bit BGR."""
    too_large = InputError(f"cannot read {path}: it has more than {MAX_MEGAPIXELS} million pixels")
    try:
        # Pillow warns of odd metadata and of great sizes; the first is harmless and the second is checked here.
        with warnings.catch_warnings(action="ignore"), PIL.Image.open(path, formats=FORMATS) as file:
            if file.width * file.height > MAX_MEGAPIXELS * 1e6:
                raise too_large
            return as_shown(file)
    except PIL.Image.DecompressionBombError as error:
        raise too_large from error
    except PIL.UnidentifiedImageError as error:
        raise InputError(f"cannot read {path}: it is not a PNG, JPEG, GIF, WebP, TIFF or BMP picture") from error
    except (OSError, ValueError, SyntaxError) as error:
        raise InputError(f"cannot read {path}: {getattr(error, 'strerror', None) or error}") from error


def as_shown(picture: PIL.Image.Image) -> Image:
    """Upright, opaque, 8-bit BGR."""
    return cv2.cvtColor(_rgb(PIL.ImageOps.exif_transpose(picture)), cv2.COLOR_RGB2BGR)


def _rgb(picture: PIL.Image.Image) -> Image:
    if picture.mode.startswith(("I", "F")):  # deep grey, which Pillow's own conversion would clip at 255
        deep = np.nan_to_num(np.asarray(picture, np.float32), posinf=0, neginf=0)
        picture = PIL.Image.fromarray(cv2.convertScaleAbs(deep, alpha=255 / (deep.max() or 1)))
    if not picture.has_transparency_data:
        return np.asarray(picture.convert("RGB"))
    # Lay a transparent picture on black if its content is light, and otherwise on white.
    picture = picture.convert("RGBA")
    grey, alpha = np.asarray(picture.convert("L")), np.asarray(picture.getchannel("A"))
    is_light = cv2.mean(grey, alpha)[0] > 170
    background = PIL.Image.new("RGBA", picture.size, "black" if is_light else "white")
    return np.asarray(PIL.Image.alpha_composite(background, picture).convert("RGB"))
