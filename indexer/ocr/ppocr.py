"""The reader that comes with capdex.

PP-OCRv6 and capdex's own network share one backbone, and each line goes to the one that knows its script. Our network
first takes a quick look, at the line scaled to 32 rows and squeezed. In doubt it takes a close look too, at 48 rows.
"""

from collections.abc import Collection, Sequence
from dataclasses import replace

import regex

from indexer.model import Reading
from indexer.ocr.alphabets import Script
from indexer.ocr.bars import with_bars_told_apart
from indexer.ocr.choosing import Option, chosen
from indexer.ocr.features import HEIGHT, Backbone, Floats, LinePicture
from indexer.ocr.letters import LetterNetwork, Proofreader, is_promising
from indexer.ocr.lexicon import Lexicon
from indexer.ocr.marks import agrees, mended
from indexer.ocr.scripts import Look, ScriptNetwork
from indexer.ocr.sequences import Sequences
from indexer.ocr.signs import words_of
from indexer.ocr.spaces import split_words
from indexer.ocr.words import likeliest_letters
from indexer.pictures.pixels import Image

_OF_PPOCR = (Script.LATIN, Script.HAN, Script.SCENERY)
_PLAIN = 0.97  # a script with this chance is taken without a close look
_SURE = 0.8  # a line with a sign of less confidence gets a close look
_CLOSE_WIDTH = 0.9  # the close look at a line has this share of its natural width
_WORTH_TRYING = 0.1  # a script with this share of the likeliest one's chance is tried too
_LATIN_WORTH_TRYING = 0.001  # PP-OCR is tried from this chance on, since it knows far more kinds of print
_NOT_ASKED_FOR = 0.01  # the factor on the chance of a script that `--lang` leaves out
_FAIRLY_SURE = 0.85  # the confidence of a letter that needs no second look when both networks read it
_AGREED = 0.9  # the most that a letter's confidence is raised to when both networks read it
_SCENERY = 0.95  # the chance from which a picture is taken for no writing at all
_FOREIGN = 0.9  # the chance from which a line is taken for writing that cannot be read
_LEGIBLE = 0.9  # such a line is kept after all if PP-OCR reads it with this confidence
_LONE_MARK = regex.compile(r"[A-Z0-9]?[?!]+|[A-Z0-9]\.\.\.|[A-Z]—")
_LONE_WIDTH = 2  # line heights
_LONE_CONFIDENCE = 0.6
_SUREST_I = 0.89  # an I never has more confidence, since it might be an l. On its own it cannot be one


class PPOCRReader:
    """`scripts`: those to read beside PP-OCR's own."""

    batch_size = 1

    def __init__(self, scripts: Collection[Script] = tuple(Script)) -> None:
        self._backbone, self._sequences = Backbone(), Sequences()
        self._scripts = ScriptNetwork(self._sequences)
        self._all_letters, self._latin_letters = LetterNetwork("letters"), LetterNetwork("latin")
        self._proofreader = Proofreader(self._backbone, Lexicon(self._sequences))
        self._readable = {*_OF_PPOCR, *scripts} - {Script.UNKNOWN}

    def read(self, lines: Sequence[Image]) -> list[Reading]:
        return [self._read(LinePicture(line)) for line in lines]

    def _read(self, line: LinePicture) -> Reading:
        features = self._backbone.features(line, line.quick_steps)
        looks = [self._scripts.look(features)]
        chances = self._chances(looks)
        likeliest = max(chances, key=chances.__getitem__)
        if likeliest is not Script.LATIN and (chances[likeliest] < _PLAIN or likeliest not in self._readable):
            looks.append(self._close_look(line))
            chances = self._chances(looks)
        chances = {script: chance for script, chance in chances.items() if script in self._readable}
        if 1 - sum(chances.values()) > _FOREIGN:
            reading = self._by_ppocr(line, features, looks[0]) if chances[Script.LATIN] > _LATIN_WORTH_TRYING else None
            return reading if reading and reading.confidence > _LEGIBLE else Reading(foreign=True)
        options = []
        for script, chance in chances.items():
            if script is Script.LATIN and chance >= _LATIN_WORTH_TRYING:
                reading = self._lone_mark(line, looks) or self._by_ppocr(line, features, looks[0])
                options.append(Option(script, chance, reading))
            elif chance >= _WORTH_TRYING * max(chances.values()):
                options.append(Option(script, chance, self._spelled_in(script, line, looks, chance)))
        return chosen(options, self._readable, self._sequences)

    def _chances(self, looks: list[Look]) -> dict[Script, float]:
        """The chance of each script. Chinese, Japanese and scenery count as Latin, since they all go to PP-OCR."""
        chances = dict.fromkeys(Script, 0.0)
        for look in looks:
            for script, chance in look.scripts.items():
                is_expected = script in self._readable or script is Script.UNKNOWN
                weight = 1 if is_expected else _NOT_ASKED_FOR
                chances[Script.LATIN if script in _OF_PPOCR else script] += chance * weight
        total = sum(chances.values())
        return {script: chance / total for script, chance in chances.items()}

    def _close_look(self, line: LinePicture) -> Look:
        steps = max(_CLOSE_WIDTH * line.natural_steps, 1.05 * line.quick_steps)
        return self._scripts.look(self._backbone.features(line, steps, HEIGHT))

    def _by_ppocr(self, line: LinePicture, features: list[Floats], look: Look) -> Reading:
        network = self._latin_letters if look.scripts[Script.LATIN] > _PLAIN else self._all_letters
        steps = network.steps(features, line.width)
        letters = likeliest_letters(steps)
        if not letters:
            return Reading()
        odds = self._proofreader.word_odds(steps)
        script = max(Script.LATIN, Script.HAN, key=look.scripts.__getitem__)
        if look.scripts[Script.SCENERY] < _SCENERY and is_promising(line, letters):
            signs = self._scripts.spell([look], script)
            is_confirmed = agrees(letters, signs) and min(letter.confidence for letter in letters) > _FAIRLY_SURE
            letters = self._proofreader.checked(line, steps, network, odds, look_again=not is_confirmed)
            if signs and agrees(letters, signs):  # two networks seldom make the same mistake
                least = min(*(sign.confidence for sign in signs), _AGREED)
                letters = [letter._replace(confidence=max(letter.confidence, least)) for letter in letters]
            letters = mended(letters, signs, line) if letters and signs else letters
            is_shape = line.ink.is_flat and any(letter.text.isascii() and letter.text.isalnum() for letter in letters)
        else:
            is_shape = len({letter.text for letter in letters}) < 3 and look.scripts[Script.SCENERY] > _SCENERY
        if is_shape:  # PP-OCR finds letters in many shapes, such as a row of dashes
            letters = [letter._replace(confidence=letter.confidence / 2) for letter in letters]
        words = with_bars_told_apart(split_words(letters, line.ink, HEIGHT, odds))
        return Reading(tuple(replace(w, left=w.left / line.scale, right=w.right / line.scale) for w in words))

    def _lone_mark(self, line: LinePicture, looks: list[Look]) -> Reading | None:
        """A line such as "?" or "I...". PP-OCR needs neighbouring letters, and reads these as 2 or D, or not at all."""
        if line.width > _LONE_WIDTH * HEIGHT or looks[0].scripts[Script.LATIN] < 0.5:
            return None
        if not _LONE_MARK.fullmatch("".join(sign.text for sign in self._scripts.spell(looks, Script.LATIN))):
            return None
        reading = self._spelled_in(Script.LATIN, line, looks, 1)
        if not _LONE_MARK.fullmatch(reading.text) or reading.confidence < _LONE_CONFIDENCE:
            return None
        most = _SUREST_I if reading.text.startswith("I") else 1
        return Reading(tuple(replace(word, confidence=min(word.confidence / most, 1)) for word in reading.words))

    def _spelled_in(self, script: Script, line: LinePicture, looks: list[Look], chance: float) -> Reading:
        """Adds a close look to `looks` if the script is likely and the quick look leaves a doubt."""
        signs = self._scripts.spell(looks, script)
        if len(looks) == 1 and chance > 0.5 and min((sign.confidence for sign in signs), default=0) < _SURE:
            looks.append(self._close_look(line))
            signs = self._scripts.spell(looks, script)
        is_writing = 1 - sum(look.scripts[Script.SCENERY] + look.scripts[Script.UNKNOWN] for look in looks) / len(looks)
        signs = [sign._replace(confidence=sign.confidence * is_writing) for sign in signs]
        return Reading(words_of(signs, script, line.width / line.scale))
