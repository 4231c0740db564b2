"""The fonts that lines are drawn in. Some families are kept out of training, to measure it."""

import subprocess
from collections import Counter
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from random import Random

import regex
from PIL import ImageFont

from indexer.ocr.alphabets import Script

SIZE = 40  # pixels

_HELD_OUT = regex.compile(
    "Lato|Carlito|Vollkorn|Cantarell|UnDotum|LexiGulim|NanumMyeongjo|Harmattan|Nazli|KacstOne|Furat|Nachlieli|Hadasim"
    "|Miriam|Waree|Kinnari|Sarai|Annapurna|IPAexGothic"
)
# Ornaments, calligraphy and scribbles, which captions are not set in, and copies of one design.
_LEFT_OUT = regex.compile(
    "Keyboard|Initials|Smallcaps|Caps|Math|Quran|Qurn|Tughra|Diwani|Sulus|Qolyazma|Elipbe|Orqun|Chiwer|Neqish|Chechek"
    "|Kesme|Tiken|Nastaliq|Rashi|Stam |Jamo|Yet|Penheulim|Nakseo|oraeorae|years later|KIRANG|Eco$|Symbols|D050|Stencil"
    "|KacstTitleL|^Japan|^Jet$|Tholoth|Brush|Sticks|Strokes|Skechers"
    "|CJK (HK|TC|JP)|UKai (HK|TW)|Naskh Basic .|Taamey|Ajrak|Serif Extra| UI$"
)
_COMMON = regex.compile("Noto (Sans|Kufi|Naskh|Looped)|Roboto|Open Sans|Arimo|Tinos|DejaVu Sans$|Nanum(Square|Barun)")
_OF_SUBTITLES = ("Arimo", "Nimbus Sans", "DejaVu Sans", "Open Sans", "Roboto")  # as Arial, Helvetica and Verdana
_SAMPLES = {
    Script.LATIN: "aZé",
    Script.HAN: "的の",
    Script.VIETNAMESE: "ệữẳ",
    Script.CYRILLIC: "жЯ",
    Script.GREEK: "λΩά",
    Script.HANGUL: "한글",
    Script.ARABIC: "بعي",
    Script.HEBREW: "אש",
    Script.THAI: "กไ",
    Script.DEVANAGARI: "कि",
}
_EUROPEAN = (Script.LATIN, Script.VIETNAMESE, Script.CYRILLIC, Script.GREEK)


@dataclass(frozen=True, eq=False)
class Font:
    family: str
    path: str
    index: int
    weight: float  # fontconfig's: 80 is regular, and 200 bold
    slanted: bool
    characters: bytes  # 1 for each code point that it has

    def has(self, text: str) -> bool:
        return all(self.characters[ord(character)] for character in text)


class Fonts:
    def __init__(self, folder: Path, held_out: bool) -> None:
        self._all = _scan(folder)
        self._fonts = [font for font in self._all if bool(_HELD_OUT.search(font.family)) == held_out]
        self._choices: dict[str, tuple[list[Font], list[float]]] = {}

    def choose(self, script: Script, text: str, rng: Random) -> Font | None:
        """A font that has the text's letters of that script, if a few tries find one."""
        letters = "".join(regex.findall(r"[\p{L}\p{M}]" if script in _EUROPEAN else r"(?!\p{Latin})[\p{L}\p{M}]", text))
        sample = _SAMPLES.get(script, letters[:1])
        if sample not in self._choices:
            fonts = [font for font in self._fonts if font.has(sample) and _suits(font, script)]
            styles = Counter(font.family for font in fonts)
            self._choices[sample] = fonts, [_share(font, script) / styles[font.family] ** 0.6 for font in fonts]
        fonts, shares = self._choices[sample]
        return next((font for font in rng.choices(fonts, shares, k=8) if font.has(letters)), None) if fonts else None

    def fallback(self, character: str, like: Font, rng: Random) -> Font:
        """The font that a player would take for a character that the line's own font lacks."""
        if character not in self._choices:
            fonts = [font for font in self._all if not _HELD_OUT.search(font.family) and font.has(character)]
            self._choices[character] = [font for font in fonts if _COMMON.match(font.family)] or fonts, []
        fonts = self._choices[character][0]
        return min(
            rng.choices(fonts, k=6), key=lambda f: abs(f.weight - like.weight) + 99 * (f.slanted != like.slanted)
        )


@cache
def loaded(font: Font) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(font.path, SIZE, font.index)


def _suits(font: Font, script: Script) -> bool:
    """Fonts made for Asia have European letters only as an afterthought."""
    return script not in _EUROPEAN or not (
        any(map(font.has, "的한ก")) or regex.match("UKIJ|BPG", font.family) or (font.has("ب") and not font.has("ж"))
    )


def _share(font: Font, script: Script) -> float:
    common = 2.5 if _COMMON.match(font.family) else 1
    if script is Script.LATIN and font.family in _OF_SUBTITLES:
        common = 15
    return common * (0.4 if font.slanted else 1) * (0.25 if font.weight < 60 else 1)


@cache
def _scan(folder: Path) -> list[Font]:
    layout = "%{family[0]}|%{file}|%{index}|%{weight}|%{slant}|%{charset}\n"
    listing = subprocess.run(["fc-scan", "-f", layout, folder], capture_output=True, text=True).stdout
    fonts = []
    for row in sorted(listing.splitlines()):
        family, path, index, weight, slant, spans = row.split("|")
        if path.endswith((".ttf", ".otf", ".ttc")) and weight.isdigit() and not _LEFT_OUT.search(family):
            characters = bytearray(0x10000)
            for span in spans.split():
                first, last = int(span.split("-")[0], 16), int(span.split("-")[-1], 16)
                if last < len(characters):
                    characters[first : last + 1] = b"\1" * (last + 1 - first)
            fonts.append(Font(family, path, int(index), float(weight), slant != "0", bytes(characters)))
    return fonts
