"""Draws labelled lines that look like the tracker's crops of captions."""

from itertools import groupby
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
import regex
from PIL import Image as Pillow
from PIL import ImageDraw

from indexer.ocr.alphabets import ANY_HAN, BULLETS, NON_JOINER, NUMBERS, RIGHT_TO_LEFT_SCRIPTS, Script
from indexer.ocr.spelling import spelled, turned
from indexer.pictures.pixels import Image
from indexer.writing import graphemes
from scripts.reader import looks, texts
from scripts.reader.fonts import SIZE, Font, Fonts, loaded, plainer_marks

# How much of the training each script gets: the harder ones more.
SHARES = {
    Script.ARABIC: 22,
    Script.HANGUL: 11,
    Script.THAI: 13,
    Script.DEVANAGARI: 15,
    Script.CYRILLIC: 7,
    Script.VIETNAMESE: 5,
    Script.GREEK: 3.5,
    Script.HEBREW: 9,
    Script.LATIN: 21,
    Script.HAN: 8,
    Script.UNKNOWN: 4,
    Script.SCENERY: 10,
}
# The fewest rows of a training line. Scripts with stacked marks or dense letters are illegible sooner.
_LEAST_HEIGHTS = {Script.THAI: 20, Script.DEVANAGARI: 21, Script.VIETNAMESE: 20, Script.HANGUL: 19}
_USUAL_LEAST_HEIGHT = 14
# Shapes that are rare and hard to learn. Training skips most lines without one, and so sees more of them.
_RARE = {
    Script.DEVANAGARI: regex.compile(r"(.)्\1|[दटडह]्|प्त|ष्[टठ]|श्[वच]|.्[नल]|[ँॉ़]"),  # stacked consonants, small marks
    Script.HEBREW: regex.compile("['\"’]"),  # much like the letter yod
}
_SKIPPED = 0.7
_ONLY_VIETNAMESE = regex.compile("(?i)[ơưĩũ\u1ea0-\u1ef9]")
_JOINED = regex.compile(rf"[[\p{{scx=Arabic}}\p{{Hebrew}}{NON_JOINER}]&&[\p{{L}}\p{{M}}{NON_JOINER}]]+", regex.V1)
_PIECE = regex.compile(rf"{_JOINED.pattern}|(?:(?!{_JOINED.pattern})[^ {texts.ICON}])+|.", regex.V1)
_BASELINE = 2 * SIZE


class Sample(NamedTuple):
    picture: Image
    script: Script
    text: str  # as typed
    signs: str | None  # as the network should spell it; None if it cannot be read


class Lines:
    """For training, lines are also warped, spaced, cut and spoiled. For measuring, they are ordinary captions."""

    def __init__(self, folder: Path, seed: int, training: bool) -> None:
        self._fonts = Fonts(folder, held_out=not training)
        self._rng, self._training = Random(seed), training

    def any(self) -> Sample:
        """A line of any script, or a picture without one, by the shares above."""
        rng = self._rng
        script = rng.choices(list(SHARES), list(SHARES.values()))[0]
        length = rng.randint(1, 6) if rng.random() < 0.12 else rng.randint(7, 18) if rng.random() < 0.93 else 36
        if script is Script.LATIN and rng.random() < 0.17:  # a lone letter or mark, which only this network can read
            length = 1
        if script is not Script.SCENERY:
            short = 0.65 if script in (Script.HAN, Script.HANGUL) else 1
            return self.line(script, rng.choice(texts.LANGUAGES[script].split()), max(round(length * short), 1))
        if rng.random() < 0.45:
            return Sample(looks.scenery(rng), script, "", "")
        # Illegible or overturned print must not be taken for an unknown script.
        script, language = rng.choice([(Script.LATIN, "en")] * 3 + [(Script.HAN, "zh")])
        line = self.line(script, language, rng.randint(1, 9))
        if rng.random() < 0.3:
            return Sample(looks.upset(line.picture, script is Script.HAN, rng), Script.SCENERY, "", None)
        return Sample(looks.spoiled(line.picture, rng), line.script, "", None)

    def line(self, script: Script, language: str, length: int) -> Sample:
        rng = self._rng
        while True:
            text = texts.line(script, language, rng, length)
            if self._training and script in _RARE and not _RARE[script].search(text) and rng.random() < _SKIPPED:
                continue
            font = self._fonts.choose(script, text, rng)
            if not font or (font.family.startswith("Bebas") and text != text.upper()):  # Bebas has only capitals
                continue
            drawn = text = text.translate(plainer_marks(font))
            if script in RIGHT_TO_LEFT_SCRIPTS and _JOINED.search(text):
                drawn = _turned(text)
                if _turned(drawn) != text:  # "7 UP" and "UP 7" are drawn alike, so only one of them can be the label
                    continue
            signs = spelled(_as_read(drawn, script))
            is_readable = script is not Script.UNKNOWN
            if is_readable and set(signs) - NUMBERS.keys():
                continue
            if (ink := self._ink(drawn, font, script)).any():
                break
        picture = looks.caption(ink, rng, self._training, _LEAST_HEIGHTS.get(script, _USUAL_LEAST_HEIGHT))
        return Sample(picture, _script_shown(text, script), _as_read(text, script), signs if is_readable else None)

    def _ink(self, drawn: str, font: Font, script: Script) -> Image:
        """White text on black, set piece by piece from left to right."""
        rng, varied = self._rng, self._training
        tracking = 0.0
        if varied and script not in (Script.ARABIC, Script.DEVANAGARI, Script.UNKNOWN) and rng.random() < 0.14:
            tracking = SIZE * rng.choice([rng.uniform(-0.06, 0), rng.uniform(0, 0.12), rng.uniform(0.1, 0.35)])
        space = SIZE * rng.uniform(0.2, 1 if script is Script.HAN and rng.random() < 0.25 else 0.38)
        space += max(tracking, 0) * 1.5
        if _is_monospaced(font):
            space = max(space, loaded(font).getlength("m"))
        page = Pillow.new("L", (SIZE * (2 * len(drawn) + 6), 3 * SIZE))
        pen, left, spare = ImageDraw.Draw(page), float(SIZE), font
        for piece in _PIECE.findall(drawn):
            if piece == " ":
                left += space * (rng.uniform(2, 5) if varied and rng.random() < 0.03 else 1)
                continue
            if piece == texts.ICON:
                page.paste(Pillow.fromarray(looks.icon(rng)), (round(left) + SIZE // 4, _BASELINE - SIZE * 7 // 8))
                left += 1.5 * SIZE
                continue
            if _JOINED.match(piece):
                parts = graphemes(piece) if tracking else [self._adorned(piece[::-1], font)]
                runs = [(part, font) for part in parts]
            else:
                runs = []
                for is_own, group in groupby(graphemes(piece), font.has):
                    parts = list(group)
                    for part in parts if tracking or not is_own or script is Script.ARABIC else ["".join(parts)]:
                        if not is_own and (spare is font or not spare.has(part)):
                            spare = self._fonts.fallback(part[0], font, rng)
                        runs.append((part, font if is_own else spare))
            for run, own in runs:
                pen.text((round(left), _BASELINE), run, 255, loaded(own), anchor="ls")
                left += loaded(own).getlength(run) + tracking
        return np.asarray(page.crop((0, 0, round(left) + SIZE, 3 * SIZE)))

    def _adorned(self, word: str, font: Font) -> str:
        """Arabic is sometimes drawn with stretched joins or with vowel marks, which nobody types in a search."""
        kind = self._rng.random() if self._training else 1
        if kind < 0.05 and font.has("ـ"):
            stretch = "ـ" * self._rng.randint(1, 3)
            return regex.sub("(?<=[بتثجحخسشصضطعغفقكمنهي])(?=[ا-ي])", stretch, word, count=2)
        if kind < 0.08 and font.has(mark := self._rng.choice("\u064e\u064f\u0650\u0651\u0651\u0652")):
            return regex.sub("(?<=[ب-ي])(?=[ب-ي])", mark, word, count=self._rng.randint(1, 2))
        return word


def _turned(text: str) -> str:
    return "".join(sign for _, sign in turned(text))


def _is_monospaced(font: Font) -> bool:
    return font.has("im") and loaded(font).getlength("i") == loaded(font).getlength("m")


def _as_read(text: str, script: Script) -> str:
    """The text that a perfect reader would give: one kind of bullet, and nothing for an icon."""
    text = " ".join(regex.sub(f"[{BULLETS}]", "•", text).replace(texts.ICON, "").split())
    if script is Script.HAN:
        return regex.sub(r"[\p{Han}\p{Hiragana}\p{Katakana}ー]", ANY_HAN, text)
    return text.replace("…", "...")


def _script_shown(text: str, script: Script) -> Script:
    """A short line that was made up for a script may hold only a number or a Latin word. It then counts as Latin."""
    if script is Script.VIETNAMESE:
        return script if _ONLY_VIETNAMESE.search(text) else Script.LATIN
    return script if regex.search(r"(?![\p{Latin}0-9])[\p{L}\p{Nd}]", text) else Script.LATIN
