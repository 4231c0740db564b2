import re

import numpy as np
import pytest

from indexer.model import Reading, Word
from indexer.ocr.bars import with_bars_told_apart
from indexer.ocr.features import LinePicture
from indexer.ocr.marks import mended
from indexer.ocr.ppocr import PPOCRReader
from indexer.ocr.signs import Sign
from indexer.ocr.spaces import Letter, split_words
from tests.ocr.lines import CJK, DEJAVU, font, line


@pytest.fixture(scope="module")
def reader():
    return PPOCRReader()


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("♪ Sail away with me ♪", DEJAVU),
        ("¡Hasta luego, amigo!", DEJAVU),
        ("Er sagte „nein“ und ging.", DEJAVU),
        ("Mon cœur et son œuvre", DEJAVU),
        ("I'll tell Isla I fell ill.", DEJAVU),
        ("I'm told that AI is late,", DEJAVU),
        ("Rain in the north • Sun in the south", DEJAVU),
        ("Wait...", DEJAVU),
        ("- Come here, I meant—", DEJAVU),
        ("Ten degrees below 0°F", DEJAVU),
        ("I...", DEJAVU),
        ("?", DEJAVU),
        ("!", DEJAVU),
        ("– Who was it? I never asked—", DEJAVU),
        ("I—", DEJAVU),
        ("- 你们去哪里", CJK),
        ("一个问题", CJK),
        ("♪ 月亮出来了 ♪", CJK),
        ("走吧 天快黑了 别等他", CJK),
    ],
)
def test_marks_and_look_alikes(reader, text, name):
    (reading,) = reader.read([line(text, font=font(name), size=32)])
    assert (reading.text, reading.foreign) == (text, False)


def mend(read, seen, confidence=0.95):
    letters = [
        Letter(match[2], 20 * match.start(2), confidence, len(match[1])) for match in re.finditer("( ?)(.)", read)
    ]
    signs = [Sign(sign, (place + 0.5) / len(seen), 0.98) for place, sign in enumerate(seen)]
    line = LinePicture(np.zeros((48, 20 * len(read)), np.uint8))
    return " ".join(word.text for word in split_words(mended(letters, signs, line), line.ink, 48, lambda _: 0))


@pytest.mark.parametrize(
    ("read", "seen"),
    [
        ("Not yet..", "Not yet..."),
        ("Who.", "Who..."),
        ("Rain◆ Sun", "Rain • Sun"),
        ("Rain Sun", "Rain • Sun"),
        ("Ma sour", "Ma sœur"),
        ("i¿Ya?", "♪ ¡¿Ya?"),
        ("At O°F", "At 0°F"),
        ("24º outside", "24° outside"),
        ("a late-train", "a late train"),
    ],
)
def test_ppocrs_usual_mistakes_are_corrected(read, seen):
    assert mend(read, seen) == seen


@pytest.mark.parametrize(
    ("read", "seen"), [("the barn", "the bam"), ("CO%", "C0%"), ("It is 5", "It is S"), ("B", "8")]
)
def test_ppocr_decides_on_letters_and_digits(read, seen):
    assert mend(read, seen) == read


@pytest.mark.parametrize(
    ("read", "text"),
    [
        ("l think l'Il go, and l'l see", "I think I'll go, and I'll see"),
        ("lndia and ltaly", "India and Italy"),
        ("dans I'eau", "dans l'eau"),
        ("Rocky Il and Edward Ill died", "Rocky II and Edward III died"),
        ("5 l of milk, l = 2", "5 l of milk, l = 2"),
        ("Il pleut. Il neige", "Il pleut. Il neige"),
        ("Go ¡f you can.", "Go if you can."),
        ("y ¡vamos ya!", "y ¡vamos ya!"),
        ("Acme ltd", "Acme ltd"),
    ],
)
def test_neighbours_tell_i_from_l(read, text):
    words = tuple(Word(word, 0, 1, 1) for word in read.split())
    assert Reading(with_bars_told_apart(words)).text == text
