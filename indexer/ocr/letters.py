"""PP-OCRv6's own reading of a line: Latin scripts, Chinese and Japanese."""

from collections.abc import Iterator
from itertools import pairwise
from statistics import fmean
from typing import NamedTuple

import numpy as np

from indexer.networks.loading import Part, load_network
from indexer.ocr.features import HEIGHT, Backbone, Floats, LinePicture
from indexer.ocr.lexicon import Lexicon
from indexer.ocr.spaces import Letter, WordOdds
from indexer.ocr.words import Spellings, Step, likeliest_letters, settled, weighed
from indexer.writing import is_unspaced

_SURE = 0.92  # a word with a letter below this is read again, larger
_HINT_OF_SPACE = 0.015  # and so is one that may lack a space, by this chance
_SETTLED = 0.9  # unless the word lists make its spelling this likely
_LEAST = 3e-4  # the chance of a sign that is worth weighing
_RIVALS = 5  # signs that are weighed at one step
_SECOND_WEIGHT = 1.5  # against the first look's 1
_PROMISING = 0.65  # the mean confidence from which a first reading is worth more work
_PROMISING_IF_SQUEEZED = 0.5  # the same, if the first look made the line much narrower than it is
_STRAY = 0.55  # the confidence that a mark at an end of the line needs
_DRIFT = 0.4  # line heights by which two looks may disagree on the place of a sign


class LetterNetwork:
    """PP-OCR's last layers, with all of their classes or only those for Latin lines."""

    def __init__(self, part: Part) -> None:
        self._network = load_network(part)
        self._input = self._network.get_inputs()[0].name
        characters = self._network.get_modelmeta().custom_metadata_map["character"].splitlines()
        self._alphabet = ["", *(character.strip() or " " for character in characters), " "]

    def steps(self, features: list[Floats], width: int) -> list[Step]:
        chances = self._network.run(None, {self._input: features[-1]})[0][0]
        steps = [Step((number + 0.5) * width / len(chances), {}) for number in range(len(chances))]
        numbers, classes = np.divmod(np.flatnonzero(chances > _LEAST), chances.shape[1])
        found = zip(chances[numbers, classes].tolist(), numbers.tolist(), classes.tolist(), strict=True)
        for chance, number, sign in sorted(found, reverse=True):
            if len(steps[number].chances) < _RIVALS:
                steps[number].chances.setdefault(self._alphabet[sign], chance)
        for step, space in zip(steps, chances[:, -1].tolist(), strict=True):
            step.chances.setdefault("", _LEAST / 2)
            step.chances.setdefault(" ", space)
        return steps


class _Word(NamedTuple):
    """The steps up to and including a space, or one sure Chinese or Japanese character."""

    steps: list[Step]
    letters: list[Letter]

    @property
    def text(self) -> str:
        return "".join(letter.text for letter in self.letters)


class Proofreader:
    """Settles the doubtful words of a first reading, by the word lists and by a second, larger look."""

    def __init__(self, backbone: Backbone, lexicon: Lexicon) -> None:
        self._backbone, self._lexicon = backbone, lexicon

    def word_odds(self, steps: list[Step]) -> WordOdds:
        return self._lexicon.odds_among(word.text for word in _words(steps) if not _is_unsure(word.letters))

    def checked(
        self, line: LinePicture, steps: list[Step], network: LetterNetwork, odds: WordOdds, *, look_again: bool
    ) -> list[Letter]:
        words = _words(steps)
        is_in_doubt = look_again and any(self._is_in_doubt(word, odds) for word in words)
        second = self._second_look(line, network) if is_in_doubt else []
        letters: list[Letter] = []
        for word, again in _paired(words, second):
            other = _Word(again, likeliest_letters(again))
            # A space between two Chinese or Japanese characters that only the second look shows is just a hint.
            space = max(word.letters[0].space_before, *(min(each.space_before, 0.4) for each in other.letters[:1]), 0)
            is_plain = self._is_plain(word) and (not again or other.text == word.text)
            if found := word.letters if is_plain else settled(_spellings(word.steps, again), odds):
                letters += [found[0]._replace(space_before=space), *found[1:]]
        return _without_stray_marks(letters) if len(letters) > 2 else letters

    def _is_in_doubt(self, word: _Word, odds: WordOdds) -> bool:
        """Whether the reader is unsure of a word, and the word lists do not settle it."""
        if not _is_unsure(word.letters):
            return False
        return not (
            self._lexicon.lists(word.text) and weighed([Spellings(word.steps)], odds).get(word.text, 0) > _SETTLED
        )

    def _is_plain(self, word: _Word) -> bool:
        """Whether no other spelling is worth weighing. A first letter that is a bar may be I or l."""
        return not _is_unsure(word.letters) and word.text[0] not in "Il" and self._lexicon.lists(word.text)

    def _second_look(self, line: LinePicture, network: LetterNetwork) -> list[Step]:
        steps = max(1.3 * line.quick_steps, line.natural_steps)
        return network.steps(self._backbone.features(line, steps, HEIGHT), line.width)


def is_promising(line: LinePicture, letters: list[Letter]) -> bool:
    """Whether a first reading is worth more work."""
    may_be_squeezed = line.quick_steps < 0.7 * line.natural_steps and (len(letters) > 3 or not line.is_faint)
    return fmean(letter.confidence for letter in letters) > (_PROMISING_IF_SQUEEZED if may_be_squeezed else _PROMISING)


def _spellings(first: list[Step], second: list[Step]) -> list[Spellings]:
    return [Spellings(first), Spellings(second, _SECOND_WEIGHT)] if second else [Spellings(first)]


def _without_stray_marks(letters: list[Letter]) -> list[Letter]:
    """A doubtful mark at either end of a line is more often background, or the reader's second go at one mark."""
    first, last = (not each.text.isalnum() and each.confidence < _STRAY for each in letters[:1] + letters[-1:])
    return letters[first : len(letters) - last]


def _is_unsure(letters: list[Letter]) -> bool:
    weakest = min((letter.confidence for letter in letters if letter.text.isalnum()), default=letters[0].confidence)
    return weakest < _SURE or any(_HINT_OF_SPACE < letter.space_before < 0.5 for letter in letters[1:])


def _words(steps: list[Step]) -> list[_Word]:
    letters = likeliest_letters(steps)
    words = [_Word([], letters[:1])]
    for before, after in pairwise(letters):
        is_character = is_unspaced(before.text) and before.confidence > _SURE
        if after.space_before == 1 or is_character:
            words.append(_Word([], []))
        words[-1].letters.append(after)
    # A word's steps end where the last sign before the next word does.
    rest = steps
    for word, following in pairwise(words):
        end = max(n for n, step in enumerate(rest) if step.sign and step.column < following.letters[0].center) + 1
        word.steps.extend(rest[:end])
        rest = rest[end:]
    words[-1].steps.extend(rest)
    return words


def _paired(words: list[_Word], second: list[Step]) -> Iterator[tuple[_Word, list[Step]]]:
    """Each word with its steps in the second look, if there was one. Words that the second look joins become one."""
    held = _Word([], [])
    for word in words:
        held = _Word(held.steps + word.steps, held.letters + word.letters)
        end = _end_in(second, word) if second and word is not words[-1] else len(second)
        if end is not None:
            yield held, second[:end]
            held, second = _Word([], []), second[end:]


def _end_in(steps: list[Step], word: _Word) -> int | None:
    """How many steps of another look it takes to reach the sign that ends a word; None if that look lacks it."""
    ending = word.steps[-1]
    ends = [
        (abs(step.column - ending.column), number)
        for number, (step, following) in enumerate(pairwise(steps), 1)
        if step.sign == ending.sign != following.sign
    ]
    return min(ends)[1] if ends and min(ends)[0] < _DRIFT * HEIGHT else None
