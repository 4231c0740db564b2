"""Finds words in the videos' fields and file names, as `title:budget` asks."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache

import numpy as np

from indexer.search.query import Phrase
from indexer.search.words import index_terms, squeezed, tokens
from indexer.trends.holdings import Holdings, Numbers


class FieldWords:
    def __init__(self, holdings: Holdings) -> None:
        self._holdings = holdings
        self._fields: dict[str, tuple[list[str], list[str]]] = {}  # each video's value, whole and squeezed
        terms = cache(lambda token: f"|{'|'.join(index_terms(token))}|")
        self._spelled = cache(lambda value: " ".join(map(terms, tokens(value))))  # as "|obamas|obama| |speech|"

    def having(self, phrase: Phrase) -> Numbers:
        """For each video, whether the phrase's field has its words in a row."""
        if phrase.field not in self._fields:
            values = [unicodedata.normalize("NFC", value or "") for value in self._holdings.values(phrase.field)]
            self._fields[phrase.field] = values, squeezed(values)
        values, letters = self._fields[phrase.field]
        # Splitting values into words is slow, so first rule out those that lack the letters of some word.
        places: Sequence[int] = range(len(values))
        for word in squeezed(phrase.words):
            places = [place for place in places if word in letters[place]]
        in_a_row = r"\|\S* \S*\|".join(map(re.escape, phrase.words))
        pattern = re.compile(rf"\|{in_a_row}" + ("" if phrase.prefix else r"\|"))
        found = np.zeros(len(values), bool)
        found[[place for place in places if pattern.search(self._spelled(values[place]))]] = True
        return found
