import pytest

from indexer.writing import graphemes, is_right_to_left, is_unspaced, letters_of, script_of


@pytest.mark.parametrize(
    ("text", "script"),
    [
        ("HET", "Latin"),
        ("НЕТ!", "Cyrillic"),
        ("Tiếng Việt", "Latin"),
        ("Новости BBC", "Cyrillic"),
        ("コーヒーを飲む", "Han"),
        ("뉴스 9", "Hangul"),
        ("مرحبا", "Arabic"),
        ("വാർത്ത", "Malayalam"),
        ("12:30 ♪", None),
    ],
)
def test_the_script_of_a_text_is_that_of_most_of_its_letters(text, script):
    assert script_of(text) == script


def test_a_letter_and_its_marks_are_one_grapheme():
    assert graphemes("ที่นี่") == ["ที่", "นี่"]


def test_vowel_signs_tell_words_apart():
    assert letters_of("दिन!") == "दिन" != letters_of("दान")


def test_korean_has_spaces_and_thai_has_none():
    assert [is_unspaced(text) for text in ("뉴스", "ข่าว", "新闻", "。", "news")] == [False, True, True, True, False]


def test_direction_is_that_of_most_letters():
    assert is_right_to_left("BBC חדשות 24")
    assert not is_right_to_left("News of אב")
