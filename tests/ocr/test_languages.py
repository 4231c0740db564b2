import shutil

import pytest

from indexer.errors import DependencyError, InputError
from indexer.ocr import languages
from indexer.ocr.languages import (
    check_engine,
    choose_engine,
    codes_beyond,
    language_codes,
    scripts_beyond,
    scripts_named,
)


@pytest.mark.parametrize(
    ("ocr", "lang", "engine"),
    [
        (None, None, "ppocr"),
        (None, "rus+tam", "ppocr"),
        ("tesseract", None, "tesseract"),
    ],
)
def test_tesseract_sees_every_line_only_when_it_is_named(ocr, lang, engine):
    assert choose_engine(ocr, lang) == engine


def test_languages_are_shared_between_the_engines():
    assert scripts_named("ukr+eng+tam+kaz") == {"Cyrillic", "Latin"}
    assert codes_beyond("ukr+eng+tam+kaz") == ["tam", "kaz"]
    assert scripts_beyond("ukr+eng+tam+kaz") == {"Cyrillic"}
    assert {"Thai", "Arabic"} < scripts_named(None)


def test_codes_as_people_type_them():
    assert language_codes(" ARA, eng chi-sim+script/Cyrillic") == ["ara", "eng", "chi_sim", "script/Cyrillic"]


@pytest.mark.parametrize(
    ("ocr", "lang", "message"), [("ppocr", "rus+tam", "cannot read tam"), (None, "ru", "three letters")]
)
def test_impossible_choices(ocr, lang, message):
    with pytest.raises(InputError, match=message):
        choose_engine(ocr, lang)


def test_a_missing_program_comes_with_its_install_command(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(languages.sys, "platform", "linux")
    check_engine(None, "deu+rus+kor")
    with pytest.raises(DependencyError, match=r"not installed: sudo apt install tesseract-ocr tesseract-ocr-tam$"):
        check_engine(None, "eng+tam")


@pytest.mark.skipif(not shutil.which("tesseract"), reason="Tesseract is not installed")
def test_a_missing_language_pack_comes_with_its_install_command(monkeypatch, tmp_path):
    monkeypatch.setenv("TESSDATA_PREFIX", str(tmp_path))
    monkeypatch.setattr(languages.sys, "platform", "linux")
    with pytest.raises(DependencyError, match=r"no language pack for kor_vert: .* tesseract-ocr-kor-vert$"):
        check_engine("tesseract", "kor_vert")
    with pytest.raises(InputError, match="'Russian' is not a language code"):
        check_engine(None, "Russian")
