"""Which engine reads which language, and whether Tesseract is installed. No engine is loaded here."""

import re
import subprocess
import sys
from typing import Literal

from indexer.errors import DependencyError, InputError
from indexer.ocr.alphabets import Script

Engine = Literal["ppocr", "tesseract"]

# The languages whose every letter the built-in reader knows, by Tesseract's codes.
_BUILT_IN = {
    Script.LATIN: """
        afr aze bos bre cat ceb ces cos cym dan deu eng epo est eus fao fil fin fra fry gla gle glg hat hrv hun ind isl
        ita jav kmr lat lav lit ltz mlt mri msa nld nor oci pol por que ron slk slv spa sqi srp_latn sun swa swe ton tur
        uzb
    """,
    Script.HAN: "chi_sim chi_sim_vert chi_tra chi_tra_vert jpn jpn_vert",
    Script.VIETNAMESE: "vie",
    Script.CYRILLIC: "bel bul mkd rus srp ukr",
    Script.GREEK: "ell",
    Script.HANGUL: "kor kor_vert",
    Script.ARABIC: "ara fas urd",
    Script.HEBREW: "heb",
    Script.THAI: "tha",
    Script.DEVANAGARI: "hin mar nep",
}
# Languages in a script that it knows, but with extra letters that it does not.
_WITH_MORE_LETTERS = {
    Script.LATIN: "yor",
    Script.CYRILLIC: "aze_cyrl kaz kir mon tat tgk uzb_cyrl",
    Script.GREEK: "grc",
    Script.ARABIC: "pus snd uig",
    Script.HEBREW: "yid",
    Script.DEVANAGARI: "san",
}
_SCRIPTS = {code: script for script, codes in _BUILT_IN.items() for code in codes.split()}
_PARTLY_KNOWN = {code: script for script, codes in _WITH_MORE_LETTERS.items() for code in codes.split()}
ALPHABETIC_LANGUAGES = frozenset(
    code
    for code, script in (_SCRIPTS | _PARTLY_KNOWN).items()
    if script in (Script.LATIN, Script.VIETNAMESE, Script.CYRILLIC, Script.GREEK)
)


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
    """The engine that sees every line."""
    if (beyond := codes_beyond(lang)) and ocr == "ppocr":
        raise InputError(f"ppocr cannot read {', '.join(beyond)}: leave out --ocr, and Tesseract will")
    return "tesseract" if ocr == "tesseract" else "ppocr"


def codes_beyond(lang: str | None) -> list[str]:
    """The languages of `lang` that only Tesseract reads."""
    return [code for code in language_codes(lang) if code not in _SCRIPTS]


def scripts_named(lang: str | None) -> frozenset[Script]:
    """The scripts that the built-in reader is to read: all of them, unless languages are named."""
    return frozenset(_SCRIPTS[code] for code in language_codes(lang) if code in _SCRIPTS) if lang else frozenset(Script)


def scripts_beyond(lang: str | None) -> frozenset[Script]:
    """The scripts whose lines go to Tesseract, though the built-in reader knows most of their letters."""
    return frozenset(_PARTLY_KNOWN[code] for code in language_codes(lang) if code in _PARTLY_KNOWN)


def check_engine(ocr: str | None, lang: str | None) -> None:
    """Raise DependencyError, with the install command, if Tesseract or a language pack is needed and missing."""
    codes = language_codes(lang) if choose_engine(ocr, lang) == "tesseract" else codes_beyond(lang)
    if not codes:
        return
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
