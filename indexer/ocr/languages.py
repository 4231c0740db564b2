"""Which engine reads which language, and whether it is installed. Imports neither."""

import re
import subprocess
import sys
from typing import Literal

from indexer.errors import DependencyError, InputError

Engine = Literal["ppocr", "tesseract"]

# Those whose every letter PP-OCRv6 knows. It lacks the marked vowels of Vietnamese, Yoruba and Greek.
_LATIN = """
    afr aze bos bre cat ceb ces cos cym dan deu eng epo est eus fao fil fin fra fry gla gle glg hat hrv hun ind isl
    ita jav kmr lat lav lit ltz mlt mri msa nld nor oci pol por que ron slk slv spa sqi srp_latn sun swa swe ton tur uzb
"""
_CHINESE_AND_JAPANESE = "chi_sim chi_sim_vert chi_tra chi_tra_vert jpn jpn_vert"
PPOCR_LANGUAGES = frozenset(f"{_LATIN} {_CHINESE_AND_JAPANESE}".split())
ALPHABETIC_LANGUAGES = frozenset(f"{_LATIN} vie yor ell bel bul kaz kir mkd mon rus srp tat tgk ukr".split())


def language_codes(lang: str | None) -> list[str]:
    """The codes in `ara+eng`, also when it is typed `ARA, eng`; English when there are none."""
    codes = [code for code in re.split(r"[+,\s]+", lang or "") if code] or ["eng"]
    for code in codes:
        if not re.fullmatch(r"(script/)?[A-Za-z]{3}[\w-]*", code, re.ASCII):
            raise _not_a_code(code)
    # Models of whole scripts, such as Cyrillic, are named with a capital.
    return [
        c if re.fullmatch(r"(script/)?[A-Z][a-z]{3,}|.*Han[ST].*", c) else c.lower().replace("-", "_") for c in codes
    ]


def choose_engine(ocr: str | None, lang: str | None) -> Engine:
    """The engine asked for, or else PP-OCR if it reads all of `lang`."""
    beyond = [code for code in language_codes(lang) if code not in PPOCR_LANGUAGES]
    if ocr == "ppocr" and beyond:
        raise InputError(f"ppocr cannot read {', '.join(beyond)}: leave out --ocr, and Tesseract will")
    return "tesseract" if ocr == "tesseract" or beyond else "ppocr"


def check_engine(ocr: str | None, lang: str | None) -> None:
    """Raise DependencyError, with the install command, if the engine or one of its languages is missing."""
    if choose_engine(ocr, lang) == "ppocr":
        return
    codes = language_codes(lang)
    try:
        listing = subprocess.run(["tesseract", "--list-langs"], capture_output=True, text=True, errors="replace")
    except OSError as error:
        raise DependencyError(f"Tesseract is not installed: {_install_command(codes)}") from error
    if missing := [code for code in codes if code not in listing.stdout.splitlines()]:
        if name := next((code for code in missing if re.fullmatch("[A-Za-z]{4,}", code)), None):
            raise _not_a_code(name)  # such as "russian"; an installed model may have any name
        raise DependencyError(f"Tesseract has no language pack for {', '.join(missing)}: {_install_command(missing)}")


def _not_a_code(typed: str) -> InputError:
    return InputError(
        f"{typed!r} is not a language code: use Tesseract's, which have three letters, "
        "such as eng, rus, kor, chi_sim or ara+eng"
    )


def _install_command(codes: list[str]) -> str:
    if sys.platform == "darwin":
        return "brew install tesseract tesseract-lang"
    if sys.platform == "win32":
        return f"winget install --interactive UB-Mannheim.TesseractOCR (choose {', '.join(codes)}; add it to PATH)"
    packs = (f"tesseract-ocr-{code.replace('_', '-')}" if code.islower() else "tesseract-ocr-all" for code in codes)
    return f"sudo apt install tesseract-ocr {' '.join(packs)}"
