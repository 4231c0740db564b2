"""Draws one line as the tracker would crop it."""

import numpy as np
import pytest
from PIL import ImageFont, features

from tests.drawing import Text, draw_picture

SIZE = 1900, 200
DEJAVU, CJK, THAI, HINDI = "DejaVuSans.ttf", "NotoSansCJK-Regular.ttc", "Loma.ttf", "Lohit-Devanagari.ttf"
LINES = [
    ("Поезд прибыл на станцию", DEJAVU),
    ("Її мрія про Київ", DEJAVU),
    ("Новый iPhone стоит 900", DEJAVU),
    ("Το πλοίο έφτασε στο λιμάνι", DEJAVU),
    ("Tiếng Việt rất đẹp", DEJAVU),
    ("وصل الرئيس إلى المدينة اليوم", DEJAVU),
    ("این کتاب بزرگ است", DEJAVU),
    ("הרכבת הגיעה בשעה 12:30", DEJAVU),
    ("오늘 서울의 날씨는 맑습니다", CJK),
    ("วันนี้อากาศดีมาก", THAI),
    ("भारत की राजधानी दिल्ली है", HINDI),
]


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
