"""The scripts that capdex's own network tells apart, and the signs that it spells them with.

A sign is one output of the network: a letter, a digit or a mark, or a part of a letter such as an accent.
"""

from enum import StrEnum
from string import ascii_letters, digits


class Script(StrEnum):
    """What a line's picture holds. A line that mixes Latin words into another script is of that script."""

    SCENERY = "scenery"  # no writing at all
    UNKNOWN = "unknown"  # writing that capdex cannot read
    LATIN = "Latin"
    HAN = "Han"  # Chinese and Japanese
    VIETNAMESE = "Vietnamese"  # Latin with the marks that PP-OCR lacks
    CYRILLIC = "Cyrillic"
    GREEK = "Greek"
    HANGUL = "Hangul"
    ARABIC = "Arabic"
    HEBREW = "Hebrew"
    THAI = "Thai"
    DEVANAGARI = "Devanagari"


RIGHT_TO_LEFT_SCRIPTS = Script.ARABIC, Script.HEBREW


def _span(first: str, last: str) -> str:
    return "".join(map(chr, range(ord(first), ord(last) + 1)))


def _both_cases(letters: str) -> str:
    return letters + letters.upper()


ANY_HAN = "字"  # stands for each Chinese or Japanese character: PP-OCR tells which
REPH = "\ue000"  # Devanagari's r before a consonant, which is drawn as a hook above the end of the syllable
NON_JOINER = "\u200c"  # keeps two letters of a Persian word from joining
BULLETS = "•●■◆▪►○◦"  # all are read as the first
TONES = "\u0300\u0301\u0303\u0309\u0323"  # Vietnamese
_ACCENTS = "\u0302\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0326\u0327\u0328"

MARKS = digits + "!\"#$%&'()*+,-./:;<=>?@[]_|~¡¿«»„“”‘’–—•♪°€£№"
LETTERS = {
    Script.LATIN: ascii_letters + _both_cases("ăâêôơưđæøœł") + "ßı" + TONES + _ACCENTS,
    Script.HAN: ANY_HAN + "，。、！？：（）「」『』《》…・",
    Script.CYRILLIC: _both_cases(_span("а", "я") + "ёєіїґўђјљњћџѓќѕ"),
    Script.GREEK: _both_cases("αβγδεζηθικλμνξοπρστυφχψωάέήίόύώϊϋ") + "ςΐ",
    Script.HANGUL: _span("\u1100", "\u1112") + _span("\u1161", "\u1175") + _span("\u11a8", "\u11c2") + "ㅋㅎㅠㅜ·",
    Script.ARABIC: _span("ء", "غ")
    + _span("ف", "ي")
    + _span("٠", "٩")
    + _span("۰", "۹")
    + "پچژگکیڤٹڈڑںھہے،؛؟۔\u064b\u200c",
    Script.HEBREW: _span("א", "ת"),
    Script.THAI: _span("ก", "\u0e39") + _span("เ", "\u0e4d") + _span("๐", "๙"),
    Script.DEVANAGARI: "\u0901\u0902\u0903अआइईउऊऋएऐऑओऔ"
    + _span("क", "न")
    + _span("प", "र")
    + "लळवशषसह\u093c\u093e\u093f\u0940\u0941\u0942\u0943\u0945\u0947\u0948\u0949\u094b\u094c\u094d।"
    + _span("०", "९")
    + REPH,
}
# The network's outputs. The first is CTC's blank, which separates one sign from the next.
SIGNS = ("", " ", *MARKS, *"".join(LETTERS.values()))
NUMBERS = {sign: number for number, sign in enumerate(SIGNS)}
