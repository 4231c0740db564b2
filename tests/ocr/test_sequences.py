from math import exp

import pytest

from indexer.ocr.alphabets import LETTERS, Script
from indexer.ocr.sequences import Sequences


@pytest.fixture(scope="module")
def sequences():
    return Sequences()


@pytest.mark.parametrize(("word", "misread"), [("raised", "ralsed"), ("плохо", "ппохо"), ("καλημέρα", "καλπμέρα")])
def test_a_word_costs_less_than_its_misreading(sequences, word, misread):
    assert sequences.cost_of_words(word) + 3 < sequences.cost_of_words(misread)


@pytest.mark.parametrize("before", [" пр", " прави", "ительс", " щжщ"])
def test_the_chances_of_the_next_letter_sum_to_about_one(sequences, before):
    letters = {" ", *LETTERS[Script.CYRILLIC].lower()}
    assert sum(exp(-sequences.cost(before + letter)) for letter in letters) == pytest.approx(1, abs=0.25)
