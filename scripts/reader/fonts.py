"""The fonts that lines are drawn in. Some families are kept out of training, and the errors are measured in those."""

import subprocess
from collections import Counter
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from random import Random

import cv2
import numpy as np
import regex
from PIL import ImageFont

from indexer.ocr.alphabets import Script

SIZE = 40  # pixels to the em
_SAME_SHAPE = 0.8  # two marks look alike if they share this much of their ink

_HELD_OUT = regex.compile(
    "Lato|Carlito|Vollkorn|Cantarell|UnDotum|LexiGulim|NanumMyeongjo|Harmattan|Nazli|KacstOne|Furat|Nachlieli|Hadasim"
    "|Miriam|Waree|Kinnari|Sarai|Annapurna|IPAexGothic"
)
# Never used: ornaments, calligraphy and scribbles, which captions are not set in, and further copies of one design.
_LEFT_OUT = regex.compile(
    "Keyboard|Initials|Smallcaps|Caps|Math|Quran|Qurn|Tughra|Diwani|Sulus|Qolyazma|Elipbe|Orqun|Chiwer|Neqish|Chechek"
    "|Kesme|Tiken|Nastaliq|Rashi|Stam |Jamo|Yet|Penheulim|Nakseo|oraeorae|years later|KIRANG|Eco$|Symbols|D050|Stencil"
    "|KacstTitleL|^Japan|^Jet$|Tholoth|Brush|Sticks|Strokes|Skechers"
    "|CJK (HK|TC|JP)|UKai (HK|TW)|Naskh Basic .|Taamey|Ajrak|Serif Extra| UI$"
)
_COMMON = regex.compile("Noto (Sans|Kufi|Naskh|Looped)|Roboto|Open Sans|Arimo|Tinos|DejaVu Sans$|Nanum(Square|Barun)")
_OF_SUBTITLES = ("Arimo", "Nimbus Sans", "DejaVu Sans", "Open Sans", "Roboto")  # like Arial, Helvetica and Verdana
_IN_PLENTY = regex.compile("/ldco/|/culmus-fancy/|UKIJ")  # many display fonts from one maker, by their paths
# A web font comes as one file for each script. Korean ones also come in numbered slices, which are of no use here.
_FONT_FILE = regex.compile(r"\.(ttf|otf|ttc)$|-(thai|devanagari|korean|arabic|latin)-\d00-[a-z]+\.woff$")
_WEIGHT_IN_NAME = regex.compile(r" (Thin|Medium|Black|Heavy|(Extra|Ultra|Semi|Demi)?(Light|Bold))$")
# A font has a script if it has these letters.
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


@cache
def plainer_marks(font: Font) -> dict[int, str]:
    """A table for `str.translate`. It replaces each curly quote or long dash that the font draws like another mark."""
    table: dict[int, str] = {}
    for mark, plain, *others in map(tuple, ('“"', '”"', "‘'", "’'\"", "–-", "—–")):
        if any(font.has(mark + other) and _look_alike(font, mark, other) for other in (plain, *others)):
            table[ord(mark)] = plain.translate(table)
    return table


def _look_alike(font: Font, *marks: str) -> bool:
    masks = [loaded(font).getmask(mark) for mark in marks]
    inks = [np.array(mask, np.uint8).reshape(mask.size[::-1]) for mask in masks]
    boxes = [cv2.boundingRect(ink) for ink in inks]
    widths = [width for _, _, width, _ in boxes]
    if max(widths) > 1.2 * min(widths) + 1 or not min(widths):
        return False
    first, second = (
        cv2.resize(ink[top : top + height, left : left + width], (12, 12))
        for ink, (left, top, width, height) in zip(inks, boxes, strict=True)
    )
    return marks[0] in "–—" or bool(np.minimum(first, second).sum() > _SAME_SHAPE * np.maximum(first, second).sum())


def _suits(font: Font, script: Script) -> bool:
    """European text is not drawn in fonts made for Asian scripts, whose European letters are often crude."""
    return script not in _EUROPEAN or not (
        any(map(font.has, "的한ก")) or regex.match("UKIJ|BPG", font.family) or (font.has("ب") and not font.has("ж"))
    )


def _share(font: Font, script: Script) -> float:
    """How often the font is chosen. Common fonts count for more, and slanted and light ones for less."""
    common = 1.6 if _COMMON.match(font.family) else 1
    if script is Script.LATIN and font.family in _OF_SUBTITLES:
        common = 20
    if script in (Script.ARABIC, Script.HEBREW) and "node_modules" in font.path:  # the style of today's news
        common = 1.8
    if _IN_PLENTY.search(font.path):
        common = 0.4
    return common * (0.4 if font.slanted else 1) * (0.25 if font.weight < 60 else 1)


@cache
def _scan(folder: Path) -> list[Font]:
    layout = "%{family[0]}|%{file}|%{index}|%{weight}|%{slant}|%{charset}\n"
    files = [path for path in folder.rglob("*") if _FONT_FILE.search(path.name)]
    listing = subprocess.run(["fc-scan", "-f", layout, *files], capture_output=True, text=True).stdout
    fonts = []
    for row in sorted(listing.splitlines()):
        family, path, index, weight, slant, spans = row.split("|")
        if weight.isdigit() and not _LEFT_OUT.search(family):
            family = _WEIGHT_IN_NAME.sub("", family)
            characters = bytearray(0x10000)
            for span in spans.split():
                first, last = int(span.split("-")[0], 16), int(span.split("-")[-1], 16)
                if last < len(characters):
                    characters[first : last + 1] = b"\1" * (last + 1 - first)
            fonts.append(Font(family, path, int(index), float(weight), slant != "0", bytes(characters)))
    return fonts
