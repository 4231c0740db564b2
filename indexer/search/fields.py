"""Finds words in the videos' fields and file names, as `title:budget` asks."""

import re
from functools import cache

import numpy as np

from indexer.search.query import Phrase
from indexer.search.words import index_terms, tokens
from indexer.trends.holdings import Holdings, Numbers


class FieldWords:
    def __init__(self, holdings: Holdings) -> None:
        self._holdings = holdings
        self._spelled: dict[str, list[str]] = {}  # by field, each value as "|obamas|obama| |speech|"

    def having(self, phrase: Phrase) -> Numbers:
        """For each video, whether the phrase's field has its words in a row."""
        column = self._holdings.column(phrase.field)
        if phrase.field not in self._spelled:
            terms = cache(lambda token: f"|{'|'.join(index_terms(token))}|")
            self._spelled[phrase.field] = [" ".join(map(terms, tokens(value or ""))) for value in column.values]
        in_a_row = r"\|\S* \S*\|".join(map(re.escape, phrase.words))
        pattern = re.compile(rf"\|{in_a_row}" + ("" if phrase.prefix else r"\|"))
        return np.array([bool(pattern.search(words)) for words in self._spelled[phrase.field]], bool)[column.codes]
