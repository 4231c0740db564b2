"""Chooses among a line's readings in several scripts.

Readings that fit nearly as well are kept as rivals. The other lines in the same zone may later decide for one of those.
"""

from collections.abc import Collection
from dataclasses import replace
from math import exp
from typing import NamedTuple

import regex

from indexer.model import Reading
from indexer.ocr.alphabets import Script
from indexer.ocr.sequences import Sequences
from indexer.ocr.spelling import spelled
from indexer.ocr.twins import as_latin, twin_of
from indexer.writing import letters_of, script_of

_AGAINST_LATIN = 0.2  # PP-OCR has seen far more kinds of print, so another script must be this much clearer
_LEAST_LATIN = 0.05  # Latin gets at least this chance if PP-OCR found nearly as many letters as another reading has
_RIVAL = 0.1  # a reading with this share of the best one's merit is a rival
_VIETNAMESE_SYLLABLE = regex.compile(
    r"(?:ngh|[cgknpt]h|ng|tr|[b-dđghk-npq-tvx])?(?:[aăâeêioôơuưy]\p{M}?){1,3}(?:[cn]h|ng|[cmnpt])?"
)


class Option(NamedTuple):
    script: Script
    chance: float  # that the line is in this script, as capdex's own network judged it
    reading: Reading


def chosen(options: list[Option], readable: Collection[Script], sequences: Sequences) -> Reading:
    latin = next((option for option in options if option.script is Script.LATIN), None)
    options = [_discounted(option, latin) for option in options if _shows_its_script(option)]
    if not options:
        return Reading()
    ranked = sorted(((_merit(option, latin, sequences), option.reading) for option in options), key=lambda o: -o[0])
    most, best = ranked[0]
    rivals = [
        reading
        for merit, reading in ranked
        if script_of(reading.text) != script_of(best.text) and (merit >= _RIVAL * most or _are_twins(reading, best))
    ]
    if latin and best is latin.reading and script_of(best.text) == Script.LATIN:
        rivals = [*_twins(best, readable), *rivals]
    return replace(best, rivals=tuple({script_of(rival.text): rival for rival in rivals if rival.words}.values()))


def _discounted(option: Option, latin: Option | None) -> Option:
    """Lowers a reading's confidence if its script is in doubt, unless the Latin reading has the very same shapes."""
    if option.script is Script.LATIN or (latin and _are_twins(option.reading, latin.reading)):
        return option
    words = tuple(replace(word, confidence=word.confidence * option.chance**0.5) for word in option.reading.words)
    return option._replace(reading=Reading(words))


def _twins(latin: Reading, readable: Collection[Script]) -> list[Reading]:
    """The Cyrillic and Greek readings that look just like a Latin one, as НЕТ looks like HET."""
    return [
        Reading(tuple(replace(word, text=text) for word, text in zip(latin.words, twin.split(" "), strict=True)))
        for script in (Script.CYRILLIC, Script.GREEK)
        if script in readable and (twin := twin_of(latin.text, script))
    ]


def _are_twins(one: Reading, other: Reading) -> bool:
    return letters_of(as_latin(one.text)) == letters_of(as_latin(other.text))


def _shows_its_script(option: Option) -> bool:
    """Whether the text that was read is really in the script that it was read for."""
    text = option.reading.text
    if option.script is Script.VIETNAMESE:  # French and Portuguese have many of its accents, but longer words
        words = regex.findall(r"[\p{L}\p{M}]+", spelled(text.lower()))
        return 2 * sum(bool(_VIETNAMESE_SYLLABLE.fullmatch(word)) for word in words) >= len(words) > 0
    return option.script is Script.LATIN or script_of(text) == option.script or _own_signs(text) > 1


def _own_signs(text: str) -> int:
    """How many letters and digits are not Latin."""
    return len(regex.findall(r"(?![\p{Latin}0-9])[\p{L}\p{Nd}]", text))


def _merit(option: Option, latin: Option | None, sequences: Sequences) -> float:
    """A score to compare readings by: the script's chance, lowered for an unsure reading and for not being Latin."""
    if latin and option.script in (Script.CYRILLIC, Script.GREEK) and _are_twins(option.reading, latin.reading):
        # The shapes are the same, as in HOME and НОМЕ, so the likelier words win.
        lead = sequences.cost_of_words(latin.reading.text) - sequences.cost_of_words(option.reading.text)
        odds = exp(min(lead, 20) / 2) if len(letters_of(latin.reading.text)) > 1 else 1
        return _merit(latin, None, sequences) * odds * _AGAINST_LATIN
    merit = option.chance * max(option.reading.confidence, 0.3) ** 8
    if not latin or option.script is Script.LATIN:
        return merit
    if len(letters_of(latin.reading.text)) >= 0.85 * len(letters_of(option.reading.text)):
        merit *= min(latin.chance / _LEAST_LATIN, 1)
    if regex.search("[A-Za-z]", option.reading.text) and _own_signs(as_latin(option.reading.text)) == 1:
        merit *= _AGAINST_LATIN  # Latin words, and one letter that may be a smudge
    return merit * _AGAINST_LATIN
