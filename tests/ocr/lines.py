"""Draws one line as the tracker would crop it."""

import numpy as np
import pytest
from PIL import ImageFont, features

from tests.drawing import Text, draw_picture

SIZE = 1900, 200
DEJAVU, CJK, THAI, HINDI = "DejaVuSans.ttf", "NotoSansCJK-Regular.ttc", "Loma.ttf", "Lohit-Devanagari.ttf"


def font(name=DEJAVU):
    if not features.check("raqm"):
        pytest.skip("Pillow cannot shape every script without the FriBiDi library")
    try:
        return ImageFont.truetype(name).path
    except OSError:
        pytest.skip(f"the font {name} is not installed")


def line(words, background="moving", **style):
    text = Text(words, at=(30, 40), **style)
    box = text.box(*SIZE)
    picture = draw_picture([text], size=SIZE, background=background)
    return (
        picture[(box if text.bar else box.grown(box.height / 6, box.height / 6)).slices].mean(axis=2).astype(np.uint8)
    )
