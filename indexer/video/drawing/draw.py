"""Draws captions on pictures, for the demo and the tests. It needs no system font."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np
from PIL import Image as Pillow
from PIL import ImageDraw, ImageFont

from indexer.model import Box, Color
from indexer.pictures.pixels import Image


@dataclass(frozen=True)
class Text:
    """Text that shows from `start` up to `end`. Line feeds make centred lines."""

    text: str
    start: float = 0.0
    end: float = float("inf")
    at: tuple[float, float] | None = None  # its top left corner at `start`; None: where subtitles stand
    size: int = 28
    color: Color = (255, 255, 255)
    outline: int = 2  # pixels of black around the strokes
    bar: Color | None = None  # a filled rectangle behind it
    velocity: tuple[float, float] = (0.0, 0.0)  # pixels a second
    opacity: float | Callable[[float], float] = 1.0  # or a function of the seconds since `start`
    font: str | None = None  # a font file; None: Pillow's own, which has little more than ASCII

    def box(self, width: int, height: int, time: float | None = None) -> Box:
        """Where it stands in a picture of that size, at `time` or else at its start."""
        rows, columns = _sprite(self)[0].shape[:2]
        x, y = self.at or ((width - columns) / 2, height * 0.92 - rows)
        age = 0.0 if time is None else time - self.start
        left, top = round(x + self.velocity[0] * age), round(y + self.velocity[1] * age)
        return Box(left, top, left + columns, top + rows)


def draw_texts(picture: Image, texts: Iterable[Text], time: float) -> Image:
    """Paint onto a BGR picture those of `texts` that show at `time`, and return it."""
    height, width = picture.shape[:2]
    for text in texts:
        if not text.start <= round(time, 6) < text.end:
            continue
        box = text.box(width, height, time)
        visible = box.intersection(Box(0, 0, width, height))
        if visible.area:
            color, alpha = (layer[visible.shifted(-box.left, -box.top).slices] for layer in _sprite(text))
            alpha = alpha * np.float32(text.opacity(time - text.start) if callable(text.opacity) else text.opacity)
            picture[visible.slices] = cv2.blendLinear(color, picture[visible.slices], alpha, 1 - alpha)
    return picture


@lru_cache(maxsize=256)
def _sprite(text: Text) -> tuple[Image, Image]:
    """Its colours, and its opacity from 0 to 1."""
    font = ImageFont.truetype(text.font, text.size) if text.font else ImageFont.load_default(text.size)
    outline, spacing = 0 if text.bar else text.outline, text.size // 5
    edges = ImageDraw.Draw(Pillow.new("L", (1, 1))).textbbox(
        (0, 0), text.text, font, spacing=spacing, align="center", stroke_width=outline
    )
    margin = text.size * 0.35 if text.bar else 0
    box = Box(*map(round, edges)).grown(margin, margin)
    canvas = Pillow.new("RGBA", (box.width, box.height), (*text.bar, 255) if text.bar else (0, 0, 0, 0))
    ImageDraw.Draw(canvas).text(
        (-box.left, -box.top),
        text.text,
        text.color,
        font,
        spacing=spacing,
        align="center",
        stroke_width=outline,
        stroke_fill=(0, 0, 0),
    )
    pixels = np.asarray(canvas)
    return np.ascontiguousarray(pixels[..., :3]), pixels[..., 3].astype(np.float32) / 255
