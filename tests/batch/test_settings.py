import re
import tomllib
from pathlib import Path

import pytest

from indexer.errors import InputError
from indexer.settings import Settings, load_settings

EXAMPLE = Path(__file__).parents[2] / "config" / "capdex.toml"


def test_the_example_has_the_defaults():
    assert load_settings(EXAMPLE) == Settings()


def test_the_example_shows_every_setting_with_a_valid_value():
    values = tomllib.loads(re.sub(r"^# (?=\w+ = )", "", EXAMPLE.read_text(), flags=re.M))
    assert vars(load_settings(**values)).keys() == values.keys()


def test_flags_override_the_file_which_overrides_the_defaults(tmp_path):
    file = tmp_path / "c.toml"
    file.write_bytes(b'\xef\xbb\xbfjobs = 3\r\ndetector = "Tehsin"\r\ndetector_model = "m.npz"\r\n')
    assert load_settings(file, jobs=5, detector=None) == Settings(
        jobs=5, detector="tehsin", detector_model=tmp_path / "m.npz"
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("job = 2", r"c.toml: unknown setting 'job' \(did you mean 'jobs'"),
        ("[index]\njobs = 2", r"unknown section \[index\] with jobs"),
        ("jobs = 0", "jobs is 0, but should be greater"),
        ("max_stall_seconds = nan", "max_stall_seconds is nan"),
        ('ocr = "easy"', "ocr is 'easy', but should be 'ppocr' or 'tesseract'"),
        ("lang = rus", "not TOML.*line 1"),
    ],
)
def test_mistakes_are_named(tmp_path, text, message):
    (tmp_path / "c.toml").write_text(text)
    with pytest.raises(InputError, match=message):
        load_settings(tmp_path / "c.toml")
