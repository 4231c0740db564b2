"""Weighs the spellings of a word by how well they fit the picture, and by how likely they are as words."""

from collections.abc import Sequence
from functools import cache
from math import exp, log
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from indexer.ocr.sequences import unaccented
from indexer.ocr.spaces import Letter, WordOdds

_BEAM = 20  # spellings that are followed at once
_LEAST = 3e-4  # of the best spelling's chance. One that a look does not find is given this much
_BAR_SHARE = 0.1  # many fonts draw I and l alike
_FIRST_BAR_SHARE = 0.6  # and the reader takes most such bars for an l, even where a name begins
_PLAIN_SHARE = 0.02  # an accent may be only a speck
_SIGN_KEPT = 1.0  # log-odds for each sign where looks differ, since a look drops signs more often than it invents them


class Step(NamedTuple):
    """What the reader saw at one place along a line."""

    column: float
    chances: dict[str, float]  # the likeliest first. The empty text is CTC's blank

    @property
    def sign(self) -> str:
        return next(iter(self.chances))


def likeliest_letters(steps: Sequence[Step]) -> list[Letter]:
    """The letters that the likeliest sign of each step spells."""
    signs = [step.sign for step in steps]
    starts = [number for number, sign in enumerate(signs) if sign and (number == 0 or sign != signs[number - 1])]
    return _letters(steps, [signs[start] for start in starts], starts)


class _Path(NamedTuple):
    chance: float
    starts: tuple[int, ...]  # the step at which each of its signs begins


class Spellings:
    """The spellings that fit some steps, by CTC's prefix beam search."""

    def __init__(self, steps: Sequence[Step], weight: float = 1) -> None:
        self._steps, self.weight = steps, weight
        beam = {("", " "): _Path(1, ())}  # by its text, and by the sign of its last step
        first = next((number for number, step in enumerate(steps) if step.sign.strip()), 0)
        for number, step in enumerate(steps):
            options = _options(step, is_first=number <= first)
            least = _LEAST * options[0][1] * max(path.chance for path in beam.values())
            grown: dict[tuple[str, str], _Path] = {}
            for (text, last), path in beam.items():
                for sign, chance in options:
                    if path.chance * chance < least:
                        continue
                    is_new = sign not in ("", last) and not (sign == " " and text[-1:] in ("", " "))
                    key = text + sign * is_new, sign
                    known = grown.get(key) or _Path(0, path.starts + (number,) * is_new)
                    grown[key] = _Path(known.chance + path.chance * chance, known.starts)
            is_full = len(grown) > _BEAM
            beam = dict(sorted(grown.items(), key=lambda item: -item[1].chance)[:_BEAM]) if is_full else grown
        self.paths: dict[str, _Path] = {}
        for (text, _), path in beam.items():
            known = self.paths.get(text.rstrip()) or _Path(0, path.starts)
            self.paths[text.rstrip()] = _Path(known.chance + path.chance, known.starts)
        self._least = _LEAST * max(path.chance for path in self.paths.values())

    def chance(self, text: str) -> float:
        return max(self.paths[text].chance if text in self.paths else 0, self._least)

    def letters(self, text: str) -> list[Letter]:
        return _letters(self._steps, text, self.paths[text].starts)


def weighed(looks: Sequence[Spellings], word_odds: WordOdds) -> dict[str, float]:
    """The chance of each spelling that any look found, the likeliest first."""
    weights = sum(look.weight for look in looks)
    scores = {}
    for text in dict.fromkeys(text for look in looks for text in look.paths):
        by_all = sum(look.weight * log(look.chance(text)) for look in looks) / weights
        by_any = log(sum(look.weight * look.chance(text) for look in looks))
        kept = _SIGN_KEPT * sum(sign not in " …" for sign in text) if len(looks) > 1 else 0
        scores[text] = (by_all + by_any) / 2 + kept + word_odds(text)
    ranked = sorted(scores.items(), key=lambda item: -item[1])
    total = sum(exp(score - ranked[0][1]) for _, score in ranked)
    return {text: exp(score - ranked[0][1]) / total for text, score in ranked}


def settled(looks: Sequence[Spellings], word_odds: WordOdds) -> list[Letter]:
    """The letters of the likeliest spelling. Each is as sure as the other spellings let it be."""
    chances = weighed(looks, word_odds)
    best = next(iter(chances))
    letters = max((look for look in looks if best in look.paths), key=lambda look: look.chance(best)).letters(best)
    if not letters:
        return []
    bare = best.replace(" ", "")
    right, spaces = [1.0] * len(bare), [0.0] * len(bare)
    for text, chance in chances.items():
        edits = Levenshtein.editops(_caseless(bare), _caseless(text.replace(" ", "")))
        for place in {min(edit.src_pos, len(bare) - 1) for edit in edits}:
            right[place] -= chance
        apart = {len(text[:place].replace(" ", "")) for place, sign in enumerate(text) if sign == " "}
        for mine, theirs, size in edits.as_matching_blocks() if apart else ():
            for offset in range(size):
                spaces[mine + offset] += chance * (theirs + offset in apart)
    # `chances` lacks the many unlikely spellings, so it may raise a confidence only halfway.
    return [
        letter._replace(
            confidence=min(chance, (letter.confidence + chance) / 2),
            space_before=(1 if space > 0.9 else max(space, 0.5))
            if letter.space_before == 1
            else min(space or 1, letter.space_before, 0.49),
        )
        for letter, chance, space in zip(letters, right, spaces, strict=True)
    ]


def _caseless(text: str) -> list[str]:
    """A doubt about case is no doubt about which word it is."""
    return [sign.lower() for sign in text]


def _options(step: Step, *, is_first: bool) -> list[tuple[str, float]]:
    """The signs that are worth weighing, the likeliest first."""
    twin, share = _twin_of(step.sign)
    share = _FIRST_BAR_SHARE if is_first and step.sign == "l" else share
    best = step.chances[step.sign]
    chances = step.chances | {twin: max(step.chances.get(twin, 0), share * best)} if twin else step.chances
    return [(sign, chance) for sign, chance in chances.items() if chance > _LEAST * best]


@cache
def _twin_of(sign: str) -> tuple[str, float]:
    """Another sign that may look just the same, and the least share of this one's chance that it is given."""
    if sign in ("I", "l"):
        return "Il".replace(sign, ""), _BAR_SHARE
    if "\u00c0" <= sign < "\u0250" and len(plain := unaccented(sign)) == 1:
        return plain.upper() if sign.isupper() else plain, _PLAIN_SHARE
    return "", 0


def _letters(steps: Sequence[Step], signs: Sequence[str], starts: Sequence[int]) -> list[Letter]:
    letters, is_apart, since = [], False, 0
    for sign, start, end in zip(signs, starts, (*starts[1:], len(steps)), strict=False):
        if sign != " ":
            space = 1 if is_apart else max(step.chances[" "] for step in steps[since : start + 1])
            cases = {sign, sign.swapcase(), *("Il" if sign in "Il" else "")}
            confidence = max(sum(step.chances.get(each, 0) for each in cases) for step in steps[start:end])
            letters.append(Letter(sign, steps[start].column, confidence, space))
            since = start
        is_apart = sign == " "
    return letters
