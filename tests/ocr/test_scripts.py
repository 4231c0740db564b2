import cv2
import numpy as np
import pytest
from rapidfuzz.distance import Levenshtein

from indexer.ocr.alphabets import Script
from indexer.ocr.ppocr import PPOCRReader
from tests.drawing import draw_picture
from tests.ocr.lines import DEJAVU, LINES, font, line

GEORGIAN = "დღეს კარგი ამინდია"


@pytest.fixture(scope="module")
def reader():
    return PPOCRReader()


def read(reader, text, name=DEJAVU, **style):
    return reader.read([line(text, font=font(name), size=36, **style)])[0]


@pytest.mark.parametrize(("text", "name"), LINES)
def test_each_script_is_read_without_being_named(reader, text, name):
    reading = read(reader, text, name)
    assert Levenshtein.distance(reading.text, text) <= 1  # 8-bit sums differ a little between processors
    assert reading.confidence > 0.7


def test_words_from_right_to_left_have_their_columns(reader):
    picture = line("שלום        עולם", font=font(), background=(0, 0, 0), size=50)
    ink = np.flatnonzero(picture.max(axis=0) > 128)
    gap = np.diff(ink).argmax()
    first, second = reader.read([picture])[0].words
    assert (first.text, second.text) == ("שלום", "עולם")
    assert [second.left, second.right, first.left, first.right] == pytest.approx(ink[[0, gap, gap + 1, -1]], abs=20)


def test_a_word_of_look_alikes_has_a_rival_in_the_other_script(reader):
    reading = read(reader, "HET")
    assert {reading.text, *(rival.text for rival in reading.rivals)} >= {"HET", "НЕТ"}


@pytest.mark.parametrize("text", ["HOME", "OKAY", "BBC", "B"])
def test_look_alikes_that_spell_english_are_latin(reader, text):
    assert read(reader, text).text == text


def test_an_unknown_script_is_foreign_and_gives_no_text(reader):
    reading = read(reader, GEORGIAN)
    assert (reading.text, reading.foreign) == ("", True)


def test_named_languages_narrow_the_scripts():
    greek_only = PPOCRReader({Script.GREEK})
    assert read(greek_only, "Καλημέρα σας").text == "Καλημέρα σας"
    assert read(greek_only, "Good morning").text == "Good morning"
    assert read(greek_only, "Жители ждут объявления").foreign
    assert not read(greek_only, "Good morning").rivals


def test_scenery_and_smudges_are_neither_text_nor_foreign(reader):
    scene = draw_picture([], size=(480, 270), background="moving")[..., 0]
    smudge = cv2.resize(
        line("small print far away from the camera"), None, fx=0.15, fy=0.15, interpolation=cv2.INTER_AREA
    )
    sliver, blank = np.zeros((40, 1), np.uint8), np.full((30, 200), 90, np.uint8)
    readings = reader.read([scene[:40], scene[100:160, :200], sliver, blank, smudge])
    assert not any(reading.foreign for reading in readings)
    assert all(reading.confidence < 0.6 for reading in readings[:-1])
    assert readings[-1].confidence < 0.6 or readings[-1].text.isascii()
