"""What a person typed -> a tree of phrases."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import reduce
from operator import and_, or_
from typing import Any

from indexer.errors import InputError
from indexer.search.near import joinings
from indexer.search.words import is_single_character, term, tokens

MAX_CHARACTERS = 1000  # several captions' worth
MAX_DEPTH = 30  # brackets and NOTs inside each other

_TYPOGRAPHY = str.maketrans({**dict.fromkeys("“”„‟«»＂「」『』", '"'), "（": "(", "）": ")", "＊": "*"})
_SINGLE_QUOTED = re.compile(r"(?<![^\s(])‘([^\"‘]+?)’(?![^\s)])")
_HEBREW_MARK = re.compile('(?<=[א-ת])"(?=[א-ת])')  # a quotation mark inside a Hebrew abbreviation
_FIELD = re.compile(r'([^\s"():]+):(?=[\w"])')
_PIECE = re.compile(r'"[^"]*"\*?|["()]|[^\s"()]+')
OPERATORS = ("AND", "OR", "NOT")
# "-word" and "|" work as in web search engines. But a query that starts with a dash is pasted dialogue, and "-5" is a
# number.
_MINUS = re.compile(r'"[^"]*"|(?P<sign>(?<=[\s(])-(?=[^\W\d_]|["(]))')
_BARS = ("|", "||")


@dataclass(frozen=True, slots=True)
class Phrase:
    """One word, or several in a row."""

    words: tuple[str, ...]
    prefix: bool = False  # the last word is only the start of one
    glued: tuple[str, ...] = ()  # this phrase and its neighbours in the query, with the spaces lost
    field: str = ""  # it is looked for in this field of the video, and not in the caption


@dataclass(frozen=True, slots=True)
class And:
    parts: tuple["Query", ...]


@dataclass(frozen=True, slots=True)
class Or:
    parts: tuple["Query", ...]


@dataclass(frozen=True, slots=True)
class Not:
    part: "Query"


Query = Phrase | And | Or | Not


def parse(text: str, field_named: Callable[[str], str | None] = lambda _: None) -> Query:
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"the query has {len(text):,} characters; the limit is {MAX_CHARACTERS:,}")
    typed = _SINGLE_QUOTED.sub(
        r'"\1"', _HEBREW_MARK.sub("״", unicodedata.normalize("NFC", text).translate(_TYPOGRAPHY))
    )
    if not typed.lstrip().startswith("-"):
        typed = _MINUS.sub(lambda match: "NOT " if match["sign"] else match[0], typed)
    pieces = list(_pieces(typed, field_named))
    if not pieces:
        raise InputError("the query has no letter or digit to search for")
    parser = _Parser(pieces)
    query = parser.alternatives(depth=0)
    if parser.take(")"):
        raise InputError("the query has a ) with no ( before it")
    return query


def quoted_capitals(text: str) -> str:
    """Put quotes around operators that stand among capitals, as in NOT GUILTY, so that they are searched as words."""

    def as_words(match: re.Match[str]) -> str:
        among_capitals = re.sub(r"\b(AND|OR|NOT)\b", "", text).isupper() or (
            match[1] == "NOT" and match[2] and match[2].isupper()
        )
        return f'"{match[0]}"' if match[1] and among_capitals else match[0]

    return re.sub(r'"[^"]*"|(?<![^\s(])(AND|OR|NOT)(?![^\s)])(\s+[^\s"()*]+(?![^\s)]))?', as_words, text)


def holds(query: Query, has: Callable[[Phrase, bool], Any], negated: bool = False) -> Any:
    """Evaluate the query over masks. `has(phrase, narrows)` gives the mask of where a phrase is.

    `narrows` is true for a phrase that only narrows the hits: one under a NOT, or one in a field.
    """
    if isinstance(query, Phrase):
        return has(query, negated or bool(query.field))
    if isinstance(query, Not):
        return ~holds(query.part, has, not negated)
    return reduce(and_ if isinstance(query, And) else or_, (holds(part, has, negated) for part in query.parts))


def wanted(query: Query, negated: bool = False) -> Iterator[Phrase]:
    """The phrases whose presence makes a hit."""
    if isinstance(query, Not):
        yield from wanted(query.part, not negated)
    elif isinstance(query, And | Or):
        for part in query.parts:
            yield from wanted(part, negated)
    elif not negated and not query.field:
        yield query


def as_one_phrase(query: Query) -> Phrase | None:
    """The words of a query such as `junior doctors`, as if they had been in quotes."""
    parts = query.parts if isinstance(query, And) else ()
    phrases = [part for part in parts if isinstance(part, Phrase) and not part.field]
    if len(phrases) < 2 or any(phrase.prefix for phrase in phrases[:-1]):
        return None
    return Phrase(tuple(word for phrase in phrases for word in phrase.words), phrases[-1].prefix)


def _pieces(typed: str, field_named: Callable[[str], str | None]) -> Iterator[str | Phrase]:
    """Before a colon, a name that is no field of the archive is a word like any other."""
    field = ""
    for match in _PIECE.finditer(typed):
        raw = match[0]
        if not field and (named := _FIELD.match(typed, match.start())) and (field := field_named(named[1]) or ""):
            raw = raw[len(named[0]) :]
        if not raw:
            continue  # the field's phrase follows, in quotes
        if piece := _piece(f'"{raw}"' if field and raw in OPERATORS else raw):
            yield replace(piece, field=field) if isinstance(piece, Phrase) else piece
        field = ""


def _piece(raw: str) -> str | Phrase | None:
    """An operator, a bracket, a phrase, or nothing for mere punctuation."""
    if raw in (*OPERATORS, "(", ")"):
        return raw
    if raw in _BARS:
        return "OR"
    if raw == '"':
        raise InputError('the query has a " that is not closed')
    body = raw.rstrip('*" ')
    words = tuple(map(term, tokens(body)))
    if not words:
        return None
    if "*" in body and not raw.startswith('"'):
        raise InputError(f"* can only end a word, as in doct*; put {raw} in quotes to search for it as it stands")
    return Phrase(words, prefix="*" in raw[len(body) :] and not is_single_character(words[-1]))


class _Parser:
    """NOT binds tightest, then AND, which may be left out, then OR."""

    def __init__(self, pieces: list[str | Phrase]) -> None:
        self._ahead = pieces[::-1]
        self._last_sign: str | None = None

    def take(self, sign: str) -> bool:
        if self._ahead[-1:] != [sign]:
            return False
        self._ahead.pop()
        self._last_sign = sign
        return True

    def alternatives(self, depth: int) -> Query:
        parts = [self._all(depth)]
        while self.take("OR"):
            parts.append(self._all(depth))
        return Or(tuple(parts)) if len(parts) > 1 else parts[0]

    def _all(self, depth: int) -> Query:
        parts = [self._one(depth)]
        while self.take("AND") or self._ahead[-1:] not in ([], ["OR"], [")"]):
            parts.append(self._one(depth))
        return And(_with_glued(parts)) if len(parts) > 1 else parts[0]

    def _one(self, depth: int) -> Query:
        if depth > MAX_DEPTH:
            raise InputError(f"the query nests brackets or NOT more than {MAX_DEPTH} deep")
        if self.take("NOT"):
            return Not(self._one(depth + 1))
        if self.take("("):
            inside = self.alternatives(depth + 1)
            if not self.take(")"):
                raise InputError("the query has a ( that is not closed")
            return inside
        piece = self._ahead.pop() if self._ahead else None
        if isinstance(piece, Phrase):
            return piece
        sign, side = (self._last_sign, "after") if self._last_sign else (piece, "before")
        hint = f'; write "{sign}" in quotes to search for that word' if sign in OPERATORS else ""
        raise InputError(f"the query needs a word {side} {sign}{hint}")


def _with_glued(parts: list[Query]) -> tuple[Query, ...]:
    words = ["".join(p.words) if isinstance(p, Phrase) and not (p.prefix or p.field) else "" for p in parts]
    for first in range(len(parts)):
        for count, joined in joinings(words[first:]):
            for number in range(first, first + count):
                if isinstance(part := parts[number], Phrase):
                    parts[number] = replace(part, glued=(*part.glued, joined))
    return tuple(parts)
