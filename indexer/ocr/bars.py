"""Tells I from l by the words around them, where the font draws both as one plain bar."""

from dataclasses import replace

import regex

from indexer.model import Word

_BARS = [
    (regex.compile(r"(?<=\b[lI]')[Il]{1,2}\b"), "ll"),  # I'll
    (regex.compile(r"¡(?=\p{Ll}[^!]*\.$)"), "i"),  # a plain sentence has no ¡
    (regex.compile(r"\bl(?=[nmt]\p{Ll}{3})"), "I"),  # no long word begins so
    (regex.compile(r"(?<=^|[^\d=] |^[-–—\"“])l(?=[,!?]|\.\.|[ ]\p{L}|'(?:m|ll|ve|d)\b)"), "I"),  # the English word
    (regex.compile(r"(?<=\p{Ll} A)l(?![\w']|[- ]\p{Lu})"), "I"),  # AI; the name Al would have a surname after it
    (regex.compile(r"\bI(?='[aeiouhàâéèêîôœÉ])"), "l"),  # the French and Italian article
    (regex.compile(r"(?<=\p{Lu}\p{L}+ I[Il]?)l(?=l?\b(?! \p{Lu}))"), "I"),  # the number of a king or a sequel
]


def with_bars_told_apart(words: tuple[Word, ...]) -> tuple[Word, ...]:
    """Many fonts draw I and l alike. Here are the cases where the words around them leave no doubt."""
    text = " ".join(word.text for word in words)
    for pattern, letter in _BARS:
        text = pattern.sub(letter, text)
    return tuple(replace(word, text=new) for word, new in zip(words, text.split(" "), strict=False))
