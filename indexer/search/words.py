"""Splits text into the words that are compared. Captions and queries are treated alike."""

import re
import unicodedata
from collections.abc import Sequence

import regex

from indexer.records.hits import Span
from indexer.writing import ATTACHING, UNSPACED

# In these scripts each character is searched as a word of its own.
_SINGLE = UNSPACED + ATTACHING
_SIGNS = "- .,:'"  # all that folding leaves, besides letters and digits
_TOKEN = r"""(?x)
    (?:(?<![^ :])-(?=[0-9]))?                           # the sign of -5
    (?: [0-9]++(?:[.,:][0-9]++)+                        # 9:45  3,000
    | (?:[a-z\u03b1-\u045f]\.)+[a-z\u03b1-\u045f](?!LETTER)  # U.S.
    | [a-z]++(?=[0-9]++[.,:][0-9])                      # what is stuck to the front of such a number
    | LETTER++(?:'LETTER++)*                            # don't
    | [^- .,:'][\u1160-\u11ff\u3099\u309a]* )           # a character, with the rest of its syllable
"""
_ASCII_TOKEN = re.compile(_TOKEN.replace("LETTER", f"[^{_SIGNS}]"))  # `re` is twice as fast, but knows no scripts
_ANY_TOKEN = regex.compile(_TOKEN.replace("LETTER", f"[^{_SIGNS}{_SINGLE}]"))
_SINGLE_START = regex.compile(f"[{_SINGLE}]")
_ACCENTS = re.compile("[\u0300-\u036f\u0591-\u05c7\u0610-\u061a\u0640\u064b-\u065f\u0670\u093c\ufe00-\ufe0f]")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:(?:,\d{2,3})*(,)\d{3}(?:\.\d+)?|(?:(\.)\d{3})+(?:,\d+)?)")
_CLITICS = re.compile(r"^(?:[a-z]|qu|un|dell|all)'(?=.{3})|'(?:s|re|ll|ve|d|m)$")
_PLAIN_FORMS = {
    **{sign: sign for sign in ".,:'-йї"},  # й and ї are letters of their own
    **dict.fromkeys("‘’ʼʻ`´′＇׳", "'"),
    **dict.fromkeys("−–－", "-"),
    **dict.fromkeys("ىیېے", "ي"),
    **dict.fromkeys("ةۃہھە", "ه"),
    **{"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ħ": "h", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th", "Й": "й", "Ї": "ї"},
    **{"ک": "ك", "ٱ": "ا", "\u0901": "\u0902", "แ": "เเ", "：": ":", "．": ".", "\u200b": " "},
}


class _Folding(dict[int, str]):
    """A table for `str.translate`, filled as characters turn up. No character's form depends on its neighbours."""

    def __missing__(self, code: int) -> str:
        return self.setdefault(code, _fold(chr(code)))


def _fold(character: str) -> str:
    category = unicodedata.category(character)
    if character in _PLAIN_FORMS:
        return _PLAIN_FORMS[character]
    if category == "Cf":  # joiners, soft hyphens, direction marks
        return ""
    if category == "Nd":
        return str(unicodedata.decimal(character))
    if category[0] not in "LMN":
        return " "
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", character).casefold()))
    folded = "".join(_PLAIN_FORMS.get(part, part) if unicodedata.category(part)[0] in "LMN" else " " for part in bare)
    return f" {folded} " if " " in folded else folded  # ½ must not join the number before it


class _Squeezing(dict[int, str | None]):
    """Like `_Folding`, but it also drops spaces and signs."""

    def __missing__(self, code: int) -> str | None:
        kept = re.sub(f"[{_SIGNS}]", "", _FOLDING[code])
        return self.setdefault(code, kept or None)  # `translate` drops a character faster for None than for ""


_FOLDING = _Folding()
_SQUEEZING = _Squeezing({ord("\n"): "\n"})


def tokens(text: str) -> list[str]:
    """The words of a text without case or accents, but still with the signs inside them."""
    folded = text.translate(_FOLDING)
    return (_ASCII_TOKEN if folded.isascii() else _ANY_TOKEN).findall(folded)


def squeezed(texts: Sequence[str]) -> list[str]:
    """Only the letters and digits of each text, without case or accents. This is far quicker than `tokens`.

    A term can find a text only if the squeezed term is part of the squeezed text.
    """
    lines = "".join([text.replace("\n", "") + "\n" for text in texts])  # one long text is translated much faster
    return lines.translate(_SQUEEZING).split("\n")[:-1]


def token_spans(text: str) -> list[Span]:
    """Where each of `tokens(text)` stands in the text, with the accents that follow it."""
    spans = [Span(*match.span()) for match in _ANY_TOKEN.finditer(text.translate(_FOLDING))]
    if text.isascii():
        return spans
    origins = [index for index, character in enumerate(text) for _ in _FOLDING[ord(character)]] + [len(text)]
    return [Span(origins[start], max(origins[end - 1] + 1, origins[end])) for start, end in spans]


def term(token: str) -> str:
    """The one spelling that a token shares with its other spellings."""
    if token[0] == "-":
        return "-" + term(token[1:])
    if token.strip("0123456789.,:"):
        return token.replace("'", "").replace(".", "")
    if ":" in token:
        return re.sub("^0(?=[0-9])", "", token)
    if thousands := _THOUSANDS.fullmatch(token):
        token = token.replace(thousands[1] or thousands[2], "")
    return token.replace(",", ".")


def index_terms(token: str) -> set[str]:
    """Every term that finds this token: "Obama's" is also "Obama", "9:45:10" also "9:45", "1.5.2024" also "2024"."""
    if token.isalpha():
        return {token}
    whole = term(token)
    if token[0] == "-":
        return {whole, *index_terms(token[1:])}
    if "'" in token:
        return {whole, term(_CLITICS.sub("", token))}
    if whole.count(":") > 1:
        return {whole, ":".join(whole.split(":")[:2])}
    if whole.count(".") > 1 or re.fullmatch("[0-9]{1,2},[0-9]{4}", token):
        return {whole, *whole.split(".")}
    return {whole, token} if token.replace(".", "", 1).isdigit() else {whole}  # 3.141 may be a fraction too


def is_single_character(word: str) -> bool:
    """Whether a token is one character of Chinese, Korean, Thai or the like. Those have no prefixes or slips."""
    return not word.isascii() and bool(_SINGLE_START.match(word))
