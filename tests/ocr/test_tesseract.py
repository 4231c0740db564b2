import numpy as np
import pytest

from indexer.errors import DependencyError
from indexer.model import Word
from indexer.ocr.tesseract import TesseractReader, _reading
from tests.ocr.lines import CJK, font, line


def reader(lang):
    try:
        return TesseractReader(lang)
    except DependencyError as error:
        pytest.skip(str(error))


def test_styles_and_sizes_in_one_batch():
    lines = {
        "Outlined over a busy picture": {},
        "White with an outline on grey": {"background": (190, 190, 190)},
        "COCOA COUNCIL": {"background": (255, 255, 255), "outline": 4, "size": 36},
        "Dark words on a light bar": {"color": (60, 20, 20), "bar": (240, 240, 240)},
        "Faint words on a dim bar": {"color": (130, 130, 130), "bar": (90, 90, 90)},
        "Small print from 1987": {"size": 13, "bar": (0, 0, 0)},
        "LARGE TITLE": {"size": 110},
        "Storm warning for the northern coast " * 3 + "ends tonight": {"size": 24, "bar": (90, 0, 0)},
    }
    readings = reader("eng").read([line(words, **style) for words, style in lines.items()])
    assert [reading.text for reading in readings] == list(lines)
    assert all(0.8 < reading.confidence <= 1 for reading in readings)


def test_words_have_the_columns_of_the_line():
    picture = line("left            right", background=(0, 0, 0), size=60)
    ink = np.flatnonzero(picture.max(axis=0) > 128)
    gap = np.diff(ink).argmax()
    ((first, second),) = (reading.words for reading in reader("eng").read([picture]))
    assert [first.left, first.right, second.left, second.right] == pytest.approx(ink[[0, gap, gap + 1, -1]], abs=6)


def test_pictures_without_text_keep_their_place_in_the_batch():
    blank, sliver = np.full((30, 200), 90, np.uint8), np.zeros((40, 1), np.uint8)
    readings = reader("eng").read([blank, line("Harbour news"), sliver])
    assert [(r.text, r.foreign) for r in readings] == [("", False), ("Harbour news", False), ("", False)]
    assert reader("eng").read([]) == []


def test_russian_is_read_with_its_pack_and_is_no_junk_without():
    words = "Жители ждут объявления о шторме"
    picture = line(words, font=font())
    assert reader("rus").read([picture])[0].text == words
    assert reader("eng").read([picture])[0].foreign


def test_arabic_comes_in_logical_order():
    words = "وصل الرئيس إلى المدينة اليوم"
    (reading,) = reader("ara+eng").read([line(words, font=font(), size=32, bar=(60, 0, 0))])
    assert reading.text == words
    assert reading.words[0].left > reading.words[-1].right


def test_a_latin_phrase_in_arabic_keeps_its_order():
    words = [Word(word, n * 10, n * 10 + 9, 0.9) for n, word in enumerate(["اليوم", "BBC", "News", "قناة", "على"])]
    assert _reading(words).text == "على قناة BBC News اليوم"


def test_korean_has_spaces_between_words_and_not_between_syllables():
    lines = ["오늘 서울의 날씨", "기차가 역에 도착했다"]
    readings = reader("kor").read([line(words, font=font(CJK), size=36, bar=(0, 0, 0)) for words in lines])
    assert [reading.text for reading in readings] == lines
