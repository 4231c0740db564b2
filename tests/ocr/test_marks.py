import pytest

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
        ("走吧 天快黑了 别等他", CJK),
    ],
)
def test_marks_and_look_alikes(reader, text, name):
    (reading,) = reader.read([line(text, font=font(name), size=32)])
    assert (reading.text, reading.foreign) == (text, False)
