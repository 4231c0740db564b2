"""Corrects PP-OCR's reading of a line with what capdex's own network saw in it.

PP-OCR is the better judge of letters. But it has no ¡ or „, skips ♪, bullets and apostrophes, confuses a comma with a
full stop and I with l, and drops spaces. Only such differences are corrected, and only where our network is sure.
Throughout, `read` is PP-OCR's version and `seen` is our network's.
"""

import unicodedata
from collections.abc import Iterator
from functools import cache
from itertools import groupby, pairwise, product
from statistics import fmean

import regex

from indexer.ocr.alphabets import ANY_HAN, BULLETS
from indexer.ocr.dashes import with_dashes_measured
from indexer.ocr.features import HEIGHT, LinePicture
from indexer.ocr.phrases import with_phrases_apart
from indexer.ocr.signs import Sign, differences
from indexer.ocr.spaces import Letter
from indexer.ocr.spelling import typed
from indexer.writing import graphemes, is_unspaced

_POSSIBLE, _LIKELY, _SURE, _CERTAIN = 0.4, 0.65, 0.87, 0.97  # levels of confidence
_CLEAR_BAR = 0.78  # an I never has more than about 0.9, since it might be an l
_HINT_OF_SPACE = 0.04  # PP-OCR's chance of a space before a mark or digit that confirms our network's space there
_SAME_PLACE = 0.45 * HEIGHT  # columns by which the networks may differ on the middle of a Chinese character
_LONGEST_MISTAKE = 3  # letters
# PP-OCR's usual mistakes: what it read, what our network saw instead, and how sure of that our network must be.
_MISTAKES = [
    (regex.compile(f"(?:{read})\t(?:{seen})"), confidence)
    for read, seen, confidence in [
        ("[ij¿]?", "¡", _LIKELY),
        ("[il]?l", "¡I", _LIKELY),
        (r'[,."]{0,2}', "„", _SURE),
        (".?", "♪", _SURE),
        (f"[oO0〇·・>{BULLETS}]", "•", _LIKELY),
        ("", "•", _CERTAIN),
        ("N.?", "№", _SURE),
        ("[oº]", "°", _SURE),
        (r"\.", ",", _SURE),
        ("•", "-", _SURE),
        (",", r"\.", _SURE),
        ('"', "[“”]", _SURE),
        ("", "'", _SURE),
        ("['’]{2}", "'", _LIKELY),
        ("-", "[–—]", _POSSIBLE),  # its length is measured afterwards
        ("一", "[–—]", _LIKELY),
        ("", "[–—]", _SURE),
        (r"[oa。]{2,3}|[.…。∞]+", r"\.{3}|…", _SURE),
        ("", r"\.{3}|…", _CERTAIN),
        ("[l1|]", "I", _LIKELY),
        ("[li]{1,2}", "I'", _LIKELY),
        ("[oc]e|o", "œ", _LIKELY),
        ("[OC]?E", "Œ", _SURE),
    ]
]
_APOSTROPHES = str.maketrans("’‘", "''")


def agrees(letters: list[Letter], signs: list[Sign]) -> bool:
    """Whether both networks read the same letters and spaces."""
    read = "".join(" " * (letter.space_before >= 0.5) + letter.text for letter in letters)
    return read.strip() == typed("".join(sign.text for sign in signs)).translate(_APOSTROPHES)


def mended(letters: list[Letter], signs: list[Sign], line: LinePicture) -> list[Letter]:
    if agrees(letters, signs) and not any(sign.text in "–—" for sign in signs):
        return _with_dots_joined(letters)
    read, seen = _with_dots_joined(letters), _with_dots_joined(_as_letters(signs, line.width))
    if not seen:
        return letters
    if characters := sum(_shape(letter.text) == ANY_HAN for letter in read):
        if abs(sum(letter.text == ANY_HAN for letter in seen) - characters) > 1 or _is_unsure(seen):
            return read  # our network could not make the line out, as when it is a column on its side
        return _with_ends_mended(with_phrases_apart(read, signs, line), seen)
    read = _with_zeros(_with_ligatures([letter._replace(text=_narrow(letter.text)) for letter in read]))
    return with_dashes_measured(_merged(read, _without_lone_letters(seen)), line)


def _is_unsure(seen: list[Letter]) -> bool:
    return fmean(letter.confidence for letter in seen) < _SURE


def _merged(read: list[Letter], seen: list[Letter]) -> list[Letter]:
    result: list[Letter] = []
    is_aligned = False  # whether both readings have the letter before, so that they can be compared on a space
    for is_same, old, new in _parts(read, seen):
        if is_same:
            for one, other in zip(read[old], seen[new], strict=True):
                one = _with_accent(one, other)
                result.append(_with_space(one, other, result[-1]) if is_aligned else one)
                is_aligned = True
        elif _is_mistake(read[old], seen[new]) or _is_lost_bar(old, read, seen[new]) or _is_stray(old, new, read, seen):
            result += seen[new]
            if old.stop < len(read) and new.stop < len(seen):
                read[old.stop] = read[old.stop]._replace(apart=seen[new.stop].apart)
            is_aligned = bool(result)
        else:
            result += read[old]
            is_aligned = False
    return result


def _with_ends_mended(read: list[Letter], seen: list[Letter]) -> list[Letter]:
    """Our network does not tell Chinese characters apart, so such lines can be compared only at their two ends."""
    (first, last), (seen_first, seen_last) = _span_of_words(read), _span_of_words(seen)
    if seen_first >= seen_last:
        return read
    start, end = read[: first + 1], read[last - 1 :]
    if _is_same_letter(start[-1], seen[seen_first]):
        start = _merged(start, seen[: seen_first + 1])
    if _is_same_letter(end[0], seen[seen_last - 1]):
        end = _merged(end, seen[seen_last - 1 :])
    letters = start + read[first + 1 : last] + end[1:]
    has_space = seen[seen_first].space_before > _LIKELY
    return letters[:1] + [
        after._replace(apart=True)
        if "♪" in before.text + after.text or (has_space and before is letters[0] and before.text in "-–—•")
        else after
        for before, after in pairwise(letters)
    ]


def _is_same_letter(read: Letter, seen: Letter) -> bool:
    return _shape(read.text) == _shape(seen.text) and abs(read.center - seen.center) < _SAME_PLACE


def _span_of_words(letters: list[Letter]) -> tuple[int, int]:
    """Where the first letter or digit is, and the place after the last."""
    places = [place for place, letter in enumerate(letters) if letter.text.isalnum()]
    return (places[0], places[-1] + 1) if places else (0, 0)


def _without_lone_letters(seen: list[Letter]) -> list[Letter]:
    """Drops the spaces that leave a letter other than I or A on its own. They are mostly a logo's wide spacing."""
    edges = [True, *(bool(letter.apart) for letter in seen[1:]), True]
    alone = {
        n for n, one in enumerate(seen) if edges[n] and edges[n + 1] and one.text.isalpha() and one.text not in "IAa"
    }
    return [one._replace(space_before=0.0) if {n - 1, n} & alone else one for n, one in enumerate(seen)]


def _with_dots_joined(letters: list[Letter]) -> list[Letter]:
    """A run of dots becomes one letter, so that two dots for three is one mistake."""
    joined = []
    for is_dot, group in groupby(letters, _is_dot):
        run = list(group)
        if is_dot:
            text, confidence = "".join(dot.text for dot in run), sum(dot.confidence for dot in run) / len(run)
            run = [run[0]._replace(text=text, center=run[len(run) // 2].center, confidence=confidence)]
        joined += run
    return joined


def _is_dot(letter: Letter) -> bool:
    """PP-OCR may read the last dot of a Japanese … once more, as a 。 that it is unsure of."""
    return letter.text in ".…" or (letter.text == "。" and letter.confidence < _SURE)


def _with_ligatures(letters: list[Letter]) -> list[Letter]:
    """PP-OCR reads œ as œe, or as an oe that it is unsure of."""
    letters = list(letters)
    for match in reversed(list(regex.finditer("œe|oe(?=u)", _initials(letters)))):
        first, second = letters[match.start() : match.end()]
        if first.text == "œ" or min(first.confidence, second.confidence) < _SURE:
            letters[match.start() : match.end()] = [first._replace(text="œ", confidence=second.confidence)]
    return letters


def _with_zeros(letters: list[Letter]) -> list[Letter]:
    """An O before ° or %, or between two digits, is a zero, unless it ends a word."""
    zeros = {match.start() for match in regex.finditer(r"O(?=[°%])|(?<=\d[.,:]?)O(?=[.,:]?\d)", _initials(letters))}
    return [
        letter._replace(text="0")
        if place in zeros and not (place and letters[place - 1].text.isalpha() and letter.space_before < 0.5)
        else letter
        for place, letter in enumerate(letters)
    ]


def _initials(letters: list[Letter]) -> str:
    return "".join(letter.text[0] for letter in letters)


def _as_letters(signs: list[Sign], width: int) -> list[Letter]:
    """Our network's signs in the form of PP-OCR's letters: accents are joined on, and a space belongs to the next."""
    letters, space = [], 0.0
    each = iter(signs)
    for letter in graphemes("".join(sign.text for sign in signs)):
        parts = [next(each) for _ in letter]
        confidence = min(part.confidence for part in parts)
        if letter[0] == " ":
            space = confidence
        else:
            text = unicodedata.normalize("NFC", letter).translate(_APOSTROPHES)
            letters.append(Letter(text, parts[0].place * width, confidence, space, apart=space >= 0.5))
            space = 0.0
    return letters


def _parts(read: list[Letter], seen: list[Letter]) -> Iterator[tuple[bool, slice, slice]]:
    """As `differences`, but a difference that is several mistakes side by side is given as those."""
    for is_same, old, new in differences([_shape(one.text) for one in read], [_shape(one.text) for one in seen]):
        while not is_same and (lengths := _first_mistake(read[old], seen[new])):
            middle, seen_middle = old.start + lengths[0], new.start + lengths[1]
            yield False, slice(old.start, middle), slice(new.start, seen_middle)
            old, new = slice(middle, old.stop), slice(seen_middle, new.stop)
        if read[old] or seen[new]:
            yield is_same, old, new


def _first_mistake(read: list[Letter], seen: list[Letter]) -> tuple[int, int] | None:
    """How many letters of each reading make up the first mistake in a difference. None if that is all of them."""
    if _is_mistake(read, seen):
        return None
    most = min(max(len(read) - (len(seen) > 1), 0), _LONGEST_MISTAKE)
    for seen_length, length in product(range(1, min(len(seen), 3)), range(most, -1, -1)):
        if _is_mistake(read[:length], seen[:seen_length]) and _is_mistake(read[length:], seen[seen_length:]):
            return length, seen_length
    if len(seen) > 1 and (len(read) > 1 or _is_mistake(read[:1], seen[:1])):
        return min(len(read), 1), 1
    return None


def _is_mistake(read: list[Letter], seen: list[Letter]) -> bool:
    """Whether a difference is in the table of mistakes. If PP-OCR is unsure, our network need not be sure."""
    change = "\t".join("".join(letter.text for letter in letters) for letters in (read, seen))
    marks = [letter for letter in seen if not letter.text.isalpha()]
    confidence = min(letter.confidence for letter in marks or seen) if seen else 0
    is_open = confidence >= _LIKELY and any(letter.confidence < _SURE for letter in read)
    return any((is_open or confidence >= least) and mistake.fullmatch(change) for mistake, least in _MISTAKES)


def _is_lost_bar(place: slice, read: list[Letter], seen: list[Letter]) -> bool:
    """PP-OCR skips an I among other narrow signs. At a line's end, though, such a bar may be the edge of a plate."""
    is_inside = 0 < place.start == place.stop < len(read)
    return is_inside and all(letter.text == "I" and letter.confidence > _CLEAR_BAR for letter in seen)


def _is_stray(old: slice, new: slice, read: list[Letter], seen: list[Letter]) -> bool:
    """Whether PP-OCR read a scrap of the background as a mark, where our network is sure of a plain space."""
    if seen[new] or new.stop >= len(seen) or [letter.text for letter in read[old]] not in (["-"], ["_"]):
        return False
    return seen[new.stop].space_before > _CERTAIN and read[old.start].confidence < _CERTAIN


def _with_accent(read: Letter, seen: Letter) -> Letter:
    is_surer = seen.confidence > max(read.confidence, _SURE)
    if is_surer and seen.text.isalpha() and not seen.text.isascii() and seen.text != ANY_HAN:
        return read._replace(text=seen.text, confidence=seen.confidence)
    return read


def _with_space(read: Letter, seen: Letter, before: Letter) -> Letter:
    """Adds a space that only our network saw. Most marks and digits have blank room of their own, which can fool it."""
    if seen.space_before < _SURE or is_unspaced(read.text) or is_unspaced(before.text):
        return read
    is_space = read.text.isalpha() or read.text in "«„“¡¿" or read.space_before > _HINT_OF_SPACE
    return read._replace(space_before=max(read.space_before, 0.5)) if is_space else read


def _narrow(letter: str) -> str:
    """PP-OCR sometimes gives a Latin line the wide marks of Chinese."""
    return unicodedata.normalize("NFKC", letter) if "！" <= letter <= "～" else letter


@cache
def _shape(letter: str) -> str:
    """What both networks would call this letter, whatever its accent."""
    if letter[0] in ".…":
        return letter.replace("…", "...")
    if letter.isalpha() and is_unspaced(letter):
        return ANY_HAN
    return unicodedata.normalize("NFD", _narrow(letter))[0].translate(_APOSTROPHES).replace("ı", "i")
