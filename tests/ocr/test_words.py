"""The word lists settle what the picture leaves open, and nothing else."""

import numpy as np
import pytest

from indexer.ocr.features import LinePicture
from indexer.ocr.lexicon import Lexicon
from indexer.ocr.sequences import Sequences
from indexer.ocr.spaces import Letter, split_words
from indexer.ocr.words import Spellings, Step, likeliest_letters, settled


@pytest.fixture(scope="module")
def lexicon():
    return Lexicon(Sequences())


def steps(*signs):
    """A text is seen for sure. A dict gives the chances of one sign, the likeliest first."""
    chances = [each for sign in signs for each in ([sign] if isinstance(sign, dict) else [{c: 1.0} for c in sign])]
    with_blanks = [step for each in chances for step in (each, {"": 1.0})]
    return [Step(10 * number, each | {" ": each.get(" ", 0)}) for number, each in enumerate(with_blanks)]


def text_of(letters):
    return "".join(" " * (letter.space_before >= 0.5) + letter.text for letter in letters)


@pytest.mark.parametrize(
    ("line", "seen", "expected"),
    [
        ("the are a", ("mos", {"g": 0.6, "q": 0.4}, "uitoes"), "mosquitoes"),
        ("prices were", ("ra", {"l": 0.9, "i": 0.1}, "sed"), "raised"),
        ("with our", ("wíth",), "with"),
        ("we will call", ("lan",), "Ian"),
        ("el niño tiene", ("ma", {"n": 0.6, "ñ": 0.4}, "ana"), "mañana"),
        ("过来 这样 说话", ({"別": 0.6, "别": 0.4},), "别"),
        ("過來 這樣 說話", ({"别": 0.6, "別": 0.4},), "別"),
    ],
)
def test_a_doubtful_letter_becomes_the_one_that_makes_a_word_of_the_lines_language(lexicon, line, seen, expected):
    odds = lexicon.odds_among(line.split())
    assert text_of(settled([Spellings(steps(*seen))], odds)) == expected


@pytest.mark.parametrize("text", ["Khobragade", "Kovač", "teh", "LE32B450", "1.5%", "Zürich"])
def test_what_the_reader_is_sure_of_stays(lexicon, text):
    letters = settled([Spellings(steps(text))], lexicon.odds_among(["the", "minister", "said"]))
    assert text_of(letters) == text


def test_the_word_lists_never_choose_a_digit(lexicon):
    letters = settled([Spellings(steps("1", {"3": 0.55, "8": 0.45}))], lexicon.odds_among([]))
    assert text_of(letters) == "13" and letters[1].confidence == pytest.approx(0.55)


def test_a_sign_that_one_look_drops_is_kept(lexicon):
    looks = [Spellings(steps("1%")), Spellings(steps("11%"))]
    assert text_of(settled(looks, lexicon.odds_among([]))) == "11%"


def test_a_sign_that_lasts_for_two_steps_is_one_letter():
    seen = [
        Step(n, {sign: 0.9, " ": 0} if sign != " " else {" ": 0.9})
        for n, sign in enumerate(["o", "o", "", "o", " ", "k"])
    ]
    assert text_of(likeliest_letters(seen)) == "oo k"


@pytest.mark.parametrize(
    ("text", "place", "chance", "expected"),
    [("intheir", 2, 0.2, "in their"), ("time", 1, 0.6, "time"), ("Greenfield", 5, 0.2, "Greenfield")],
)
def test_a_doubtful_space_stands_only_between_words(lexicon, text, place, chance, expected):
    letters = [Letter(sign, 20 * n + 10, 1, chance * (n == place)) for n, sign in enumerate(text)]
    line = LinePicture(np.zeros((48, 20 * len(text)), np.uint8))
    words = split_words(letters, line.ink, 48, lexicon.odds_among(["the", "of"]))
    assert " ".join(word.text for word in words) == expected
