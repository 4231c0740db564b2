import pytest

from indexer.model import Reading, Word
from indexer.ocr.bars import with_bars_told_apart
from indexer.ocr.ppocr import PPOCRReader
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
        ("♪ 月亮出来了 ♪", CJK),
        ("走吧 天快黑了 别等他", CJK),
    ],
)
def test_marks_and_look_alikes(reader, text, name):
    (reading,) = reader.read([line(text, font=font(name), size=32)])
    assert (reading.text, reading.foreign) == (text, False)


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
