"""Which of a line's readings in several scripts is the true one, and which others fit about as well."""

from dataclasses import replace
from math import exp
from typing import NamedTuple

import regex

from indexer.model import Reading
from indexer.ocr.alphabets import Script
from indexer.ocr.sequences import Sequences
from indexer.ocr.spelling import spelled
from indexer.ocr.twins import as_latin
from indexer.writing import letters_of, script_of

_AGAINST_LATIN = 0.2  # PP-OCR has seen far more kinds of print, so another script must be this much clearer
_RIVAL_CONFIDENCE = 0.1  # a rival's reading may be less sure than the best by this much
_VIETNAMESE_SYLLABLE = regex.compile(
    r"(?:ngh|[cgknpt]h|ng|tr|[b-dđghk-npq-tvx])?(?:[aăâeêioôơuưy]\p{M}?){1,3}(?:[cn]h|ng|[cmnpt])?"
)


class Option(NamedTuple):
    script: Script
    chance: float  # of the script, by the line's look
    reading: Reading


def chosen(options: list[Option], sequences: Sequences) -> Reading:
    latin = next((option.reading for option in options if option.script is Script.LATIN), Reading())
    ranked = sorted(filter(_shows_its_script, options), key=lambda option: -_merit(option, latin, sequences))
    best, *others = [option.reading for option in ranked] or [Reading()]
    rivals = {other.text: other for other in others if other.confidence >= best.confidence - _RIVAL_CONFIDENCE}
    return replace(best, rivals=tuple(rival for text, rival in rivals.items() if text not in ("", best.text)))


def _shows_its_script(option: Option) -> bool:
    text = option.reading.text
    if option.script is Script.VIETNAMESE:  # French and Portuguese have many of its accents, but longer words
        words = regex.findall(r"[\p{L}\p{M}]+", spelled(text.lower()))
        return 2 * sum(bool(_VIETNAMESE_SYLLABLE.fullmatch(word)) for word in words) >= len(words) > 0
    return option.script is Script.LATIN or script_of(text) == option.script or _own_signs(text) > 1


def _own_signs(text: str) -> int:
    return len(regex.findall(r"(?![\p{Latin}0-9])[\p{L}\p{Nd}]", text))


def _merit(option: Option, latin: Reading, sequences: Sequences) -> float:
    merit = option.chance * max(option.reading.confidence, 0.3) ** 8
    if option.script is Script.LATIN:
        return merit
    if option.script is not Script.VIETNAMESE and letters_of(as_latin(option.reading.text)) == letters_of(latin.text):
        # The shapes are the same, as in HOME and НОМЕ, so the likelier words win.
        lead = sequences.cost_of_words(latin.text) - sequences.cost_of_words(option.reading.text)
        merit *= exp(min(lead, 20) / 2)
    return merit * _AGAINST_LATIN
