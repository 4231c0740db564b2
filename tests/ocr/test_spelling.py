import unicodedata

import pytest

from indexer.ocr.alphabets import REPH, SIGNS
from indexer.ocr.spelling import spelled, turned, typed


@pytest.mark.parametrize("text", ["Tiếng Việt ở ĐÂY", "żółć", "한국어 뉴스", "स्थिति", "धार्मिक कार्यों", "ที่นี่น้ำ", "йёї ΐά"])
def test_text_is_spelled_in_known_signs_and_comes_back_whole(text):
    assert set(spelled(text)) <= set(SIGNS)
    assert typed(spelled(text)) == text == unicodedata.normalize("NFC", text)


def test_devanagari_is_spelled_as_it_is_drawn():
    assert spelled("दिन") == "िदन"
    assert spelled("धर्म") == f"धम{REPH}"


def test_a_part_without_its_letter_is_dropped():
    assert typed("\u0e48" + spelled("한") + "\u1100") == "한"


@pytest.mark.parametrize(
    ("text", "drawn"),
    [
        ("אב (גד) 12:30!", "!12:30 (דג) בא"),
        ("אב BBC News 24 גד", "דג BBC News 24 בא"),
        ("אב 2-1", "2-1 בא"),
        ("اب 2-1", "1-2 با"),
        ("اب ٢٥", "٢٥ با"),
    ],
)
def test_numbers_and_latin_phrases_keep_their_direction(text, drawn):
    assert "".join(sign for _, sign in turned(text)) == drawn
    assert "".join(sign for _, sign in turned(drawn)) == text
