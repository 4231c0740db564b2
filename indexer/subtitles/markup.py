"""A cue's text without its tags, style overrides and drawings."""

import html
import re
import unicodedata

_DRAWING = re.compile(r"\{(?=[^{}]*\\p[1-9])[^{}]*+\}.*?(?=\{[^{}]*\\p0|\Z)", re.S)
_OVERRIDE = re.compile(r"\{[^{}]*\}")
_BORROWED_OVERRIDE = re.compile(r"\{(\\|[yYcCfFsS]:)[^{}]*\}")  # {\an8} and {y:i} are common in SRT files
_BREAK = re.compile(r"(?i:</?br\s*/?>)|\\N")
_RUBY = re.compile(r"<(rt|rp)(\.[^<>]*)?>.*?(</\1>|(?=</ruby>)|$)", re.I | re.M)  # ruby: the pronunciation above a word
# Only text that has the form of a tag is removed, so that `a<b and c>d` and `<laughs>` stay.
_TAG = re.compile(
    r"""
    <\s*/\s*[a-z][\w.-]*\s*>
    | <\s*(?:[biusc]|font|ruby|rb|span|em|strong|p|div)(?:\.[^\s<>]*)?\s*/?>
    | <[a-z]\w*\s+[\w:-]+\s*=[^<>\n]*>  # with attributes
    | (?<![a-z0-9])<(?:v|lang)(?:\.[^\s<>]*)?(?:\s[^<>\n]*)?>  # a speaker or a language
    | <\d+(?::\d+)+\.\d+>  # the time of a word
    """,
    re.I | re.X,
)
_ENTITY = re.compile(r"&(#x?[\da-f]{1,7}|\w{1,32});", re.I)
_INVISIBLE = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1f\x7f\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff]")


def plain_ass(text: str) -> str:
    """The words of an ASS event, which is also what FFmpeg makes of a text track."""
    escaped = text.replace("\\{\u2060", "\0").replace(r"\{{}", "\0").replace(r"\{", "\0").replace(r"\}", "}")
    text = _OVERRIDE.sub("", _DRAWING.sub("", escaped)).replace("\0", "{")
    return tidy(re.sub(r"\\[Nn]", "\n", text).replace(r"\h", " ").replace("\\\u2060", "\\"))


def plain_html(text: str) -> str:
    """The words of an SRT or WebVTT cue."""
    text = _TAG.sub("", _RUBY.sub("", _BREAK.sub("\n", _BORROWED_OVERRIDE.sub("", text)))).replace(r"\h", " ")
    return tidy(_ENTITY.sub(lambda entity: html.unescape(entity[0]), text))


def tidy(text: str) -> str:
    """Without empty lines, runs of spaces and invisible marks."""
    lines = (" ".join(line.split()) for line in _INVISIBLE.sub("", unicodedata.normalize("NFC", text)).splitlines())
    return "\n".join(filter(None, lines))
