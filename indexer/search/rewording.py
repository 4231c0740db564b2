"""Interprets a typed query by what the archive has, and suggests other queries."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

import numpy as np

from indexer.errors import InputError
from indexer.search.matching import Matcher
from indexer.search.query import OPERATORS, Query, holds, parse, quoted_capitals
from indexer.search.view import View
from indexer.search.words import tokens

_TRIES = 4  # words to leave out of a query, or to keep alone


def meant(text: str, matcher: Matcher) -> Query:
    """Parse a query, taking AND, OR and NOT as plain words if it is a headline in capitals.

    It counts as a headline if it does not parse with operators, if it would match everything else, or if it has NOT and
    the archive has those very words.
    """
    parsed = partial(parse, field_named=matcher.view.holdings.field_named)
    if (quoted := quoted_capitals(text)) != text:
        with suppress(InputError):
            lists_all_else = holds(query := parsed(text), lambda *_: np.False_)
            if not lists_all_else and not ("NOT" in text and matcher.has_exact(parsed(quoted))):
                return query
    return parsed(quoted)


def has_exact(text: str, matcher: Matcher) -> bool | None:
    """Whether the query has an exact hit. None if the text does not parse."""
    with suppress(InputError):
        return matcher.has_exact(meant(text, matcher))
    return None


def completed(text: str, matcher: Matcher) -> str:
    """Complete a query that is being typed.

    An open phrase is closed. A last word that has no exact hit gets a star, if that gives exact hits.
    """
    close = '"' if has_exact(text, matcher) is None and has_exact(f'{text}"', matcher) is not None else ""
    last = re.split(r'[\s("]', text)[-1]
    if last not in OPERATORS and not last.startswith("-") and tokens(last[-1:]):
        for typed, end in (last, ""), (text, close):
            if not has_exact(typed + end, matcher) and has_exact(f"{typed}*{end}", matcher):
                return f"{text}*{close}"
    return text + close


def rewordings(text: str, view: View) -> Iterator[str]:
    """Queries that are like this one, the closest first."""

    def respelled(word: re.Match[str]) -> str:
        if word[0] in OPERATORS or len(typed := tokens(word[0])) != 1 or view.frequency(typed[0]):
            return word[0]
        return max(view.vocabulary.respellings(typed[0]), key=view.frequency, default=word[0])

    bare = text.strip().strip('"')
    yield re.sub(r"\b(and|or|not)\b", lambda word: word[0].upper(), text)
    yield from (f'{name.replace(" ", "_")}:"{bare}"' for name in view.holdings.names)
    yield (mended := re.sub(r"\w++(?![*'’])", respelled, text))
    yield f"{text}*"
    plain = re.sub(r'["“”()]|\b(AND|OR)\b|(\bNOT |(?<= )-)\S+', " ", mended).split()
    uses = {word: min(map(view.frequency, tokens(word)), default=0) for word in plain}
    words = [word for word in uses if uses[word] or word.endswith("*")]
    rarest_first = sorted(words, key=uses.__getitem__)
    for dropped in "", *rarest_first[::-1][:_TRIES]:
        yield " ".join(word for word in words if word != dropped)
    yield from rarest_first[:_TRIES]
