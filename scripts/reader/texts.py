"""Makes up lines of text, with the words, numbers and marks that captions have."""

import unicodedata
from collections.abc import Callable, Sequence
from functools import cache
from importlib.metadata import distribution
from itertools import accumulate
from pathlib import Path
from random import Random

import regex
import wordfreq

from indexer.ocr.alphabets import BULLETS, LETTERS, NON_JOINER, Script
from indexer.ocr.spelling import spelled

ICON = "\ue001"  # a logo or an emoji among the words, which is not to be read

LANGUAGES = {
    Script.LATIN: "en en en en en en en en es es es fr fr de de pt it pl cs tr ro sv",
    Script.HAN: "zh ja",
    Script.VIETNAMESE: "vi",
    Script.CYRILLIC: "ru ru ru ru ru uk uk bg sh sh mk",
    Script.GREEK: "el",
    Script.HANGUL: "ko",
    Script.ARABIC: "ar ar ar ar ar fa fa ur",
    Script.HEBREW: "he",
    Script.THAI: "th",
    Script.DEVANAGARI: "hi",
    Script.UNKNOWN: "Bengali Tamil Malayalam Telugu Kannada Gujarati Gurmukhi Oriya Sinhala Georgian Armenian "
    "Ethiopic Khmer Lao Myanmar",
}
# Unicode lays out India's scripts like Devanagari, and Lao like Thai. Adding these offsets to the code points of a
# Hindi or Thai word gives a plausible word in the other script.
_SHIFTED = {"Bengali": 0x80, "Gurmukhi": 0x100, "Gujarati": 0x180, "Oriya": 0x200, "Tamil": 0x280}
_SHIFTED |= {"Telugu": 0x300, "Kannada": 0x380, "Malayalam": 0x400, "Lao": 0x80}
# For the others: the range of their letters, and of the vowel signs that may follow one.
_RANGES = {"Georgian": "აჰ", "Armenian": "աֆ", "Ethiopic": "ሀፗ", "Sinhala": "කෆාෝ", "Khmer": "កអាោ", "Myanmar": "ကအာဲ"}
_SERBIAN = dict(zip(["lj", "nj", "dž", *"abvgdđežzijklmnoprstćufhcčš"], "љњџабвгдђежзијклмнопрстћуфхцчш", strict=True))
_SERBIAN_LETTER = regex.compile("lj|nj|dž|.")
# The code point of a language's own zero, and the share of its lines that use its own digits.
_DIGITS = {"ar": (0x660, 0.3), "fa": (0x6F0, 0.8), "ur": (0x6F0, 0.2), "hi": (0x966, 0.15), "th": (0xE50, 0.1)}
_OWN_MARKS = {"ar": (",;?", "،؛؟"), "fa": (",;?", "،؛؟"), "ur": (",?.", "،؟۔"), "el": ("?", ";"), "hi": (".", "।")}
_OWN_MARKS |= {"zh": (",.!?:;", "，。！？：、"), "ja": (",.!?:;", "、。！？・、")}
_PAIRS: list[Sequence[str]] = ['""', '""', "“”", "«»", "()", "()", "[]", "‘’", "''"]
_OWN_PAIRS: dict[str, list[Sequence[str]]] = {
    "zh": ["“”", "《》", "（）", "「」"],
    "ja": ["「」", "「」", "（）", "『』"],
}
_OWN_PAIRS |= {"fr": [("« ", " »"), "«»", '""', "()"]}
_OWN_PAIRS |= {
    language: ["„“", "„“", "„”", "«»", "»«", '""', "()"] for language in ("de", "cs", "pl", "ro", "bg", "sh")
}
_ENDINGS = ["."] * 8 + [","] * 5 + ["?"] * 4 + ["!"] * 3 + ["...", "...", "…", ":", "?!", "!!", "—", "-", "~", ";"]
_ELISIONS = {"fr": "l l d qu j n s c m", "it": "l dell un all d"}
_LONE_SIGNS = "I" * 14 + "?" * 7 + "!!!AADBOXYE1234567890"
_NARROW_WORDS = "I I I I'm I'll I've I'd It It's If In Is AI AI II III ill all will"


def line(script: Script, language: str, rng: Random, length: int) -> str:
    """A line of about `length` characters."""
    if length == 1 and script is Script.LATIN:
        return rng.choice(_LONE_SIGNS) + rng.choice(["", "", "", ".", "...", "...", "...", "?", "!", "—"])
    cases: list[Callable[[str], str]] = [str, str.title, _capitals]
    case = rng.choices(cases, [68, 10, 22])[0]
    words: list[str] = []
    while sum(map(len, words)) + len(words) < length:
        words.append(_token(script, language, rng, case))
    if rng.random() < 0.65:
        words[0] = words[0][0].upper() + words[0][1:]
    text = _punctuated(words, language, rng)
    if language in _OWN_MARKS and rng.random() < 0.88:
        text = text.replace("...", "…").translate(str.maketrans(*_OWN_MARKS[language]))
        text = text.replace("…", rng.choice(["…", "…", "……"]) if script is Script.HAN else "...")
    if script is Script.HAN:
        text = regex.sub(r" ?([，。、！？：（）「」『』《》…・]) ?", r"\1", text)
    if language in _DIGITS and rng.random() < _DIGITS[language][1]:
        text = regex.sub("[0-9]", lambda digit: chr(_DIGITS[language][0] + int(digit[0])), text)
    return unicodedata.normalize("NFC", text.replace("'", "’") if rng.random() < 0.3 else text)


def _capitals(word: str) -> str:
    """Greek capitals carry no accent."""
    return word.translate(str.maketrans("άέήίόύώΐ", "αεηιουωϊ")).upper()


def _token(script: Script, language: str, rng: Random, case: Callable[[str], str]) -> str:
    """A word, a number, or a phrase of a script that has no spaces between words."""
    kind = rng.random()
    if kind < 0.055:
        return _number(rng)
    if kind < 0.09 and script not in (Script.LATIN, Script.UNKNOWN):
        word = _word(Script.LATIN, "en", rng)[:7]
        return rng.choice([word, word.title(), word.upper()])
    if kind < 0.17 and language == "en":
        return case(rng.choice(_NARROW_WORDS.split()))
    if kind < 0.23 and script is Script.LATIN:  # extra words that begin with I or l, which look alike
        word = rng.choice(_starting_with(rng.choice("iil"), language))
        return case(word.title() if word[0] == "i" else word)
    if script in (Script.THAI, Script.HAN, Script.HANGUL):
        return joined(script, language, rng)
    word = _word(script, language, rng)
    if kind > 0.88 and language in _ELISIONS:
        word = f"{rng.choice(_ELISIONS[language].split())}'{rng.choice([word, word, word.title()])}"
    elif kind > 0.76 and language == "fr":
        word = rng.choice([word for word in word_list(script, language)[0] if "œ" in word] or [word])
    elif kind > 0.88 and language == "fa":
        word = rng.choice([f"می{NON_JOINER}{word}", word + NON_JOINER + rng.choice(["ها", "های", "ای", "تر"])])
        word = regex.sub(f"(?<=[اآدذرزژوء]){NON_JOINER}", "", word)  # these letters never join the next
    elif kind > 0.96 and language == "he" and len(word) > 2:
        word = word[:-1] + rng.choice("\"'") + word[-1]
    elif kind > 0.8 and language == "ar" and word.endswith("ا") and len(word) > 3:
        word += "\u064b"
    elif kind > 0.98:
        word += rng.choice("----/._") + _word(script, language, rng)
    return word[0].upper() + word[1:] if case is str and rng.random() < 0.12 else case(word)


def joined(script: Script, language: str, rng: Random) -> str:
    """A phrase of a script without spaces, or a Korean word with its endings."""
    word = _word(script, language, rng)
    if script is not Script.HANGUL:
        more = rng.randrange(3 if script is Script.HAN else 5)
        return word + "".join(_word(script, language, rng) for _ in range(more))
    # The list has stems and endings apart, and the endings are its commonest entries.
    return word + "".join(rng.choices(word_list(script, language)[0][:90], k=rng.choice([0, 1, 1, 2])))


def _word(script: Script, language: str, rng: Random) -> str:
    if script is Script.UNKNOWN:
        return _unknown_word(language, rng)
    words, weights = word_list(script, language)
    kind = rng.random()
    if kind < 0.06:  # rare letters need examples too
        return rng.choice(rng.choice(_words_by_sign(script, language)))
    word = rng.choices(words, cum_weights=weights)[0]
    if kind < 0.14 and script not in (Script.THAI, Script.DEVANAGARI, Script.VIETNAMESE):  # a made-up name
        other = rng.choice(words)
        return regex.sub("ς(?=.)", "σ", word[: len(word) // 2 + 1] + other[len(other) // 2 :])
    if kind < 0.22 and script is Script.HANGUL:  # a rare vowel or final, such as that of 닭
        return rng.choice(rng.choice(_words_by_sign(script, language, in_parts=True)))
    if kind > 0.99 and script is Script.HANGUL:
        return word + rng.choice(["ㅋㅋ", "ㅋㅋㅋ", "ㅎㅎ", "ㅠㅠ", "ㅜㅜ", "·" + rng.choice(words)])
    return word + "ๆ" if kind > 0.99 and script is Script.THAI else word


def _unknown_word(name: str, rng: Random) -> str:
    if name in _SHIFTED:
        source = (Script.THAI, "th") if name == "Lao" else (Script.DEVANAGARI, "hi")
        shifted = (chr(ord(sign) + _SHIFTED[name]) for _ in range(2) for sign in _word(*source, rng))
        return "".join(sign for sign in shifted if unicodedata.category(sign)[0] in "LM") or _unknown_word(name, rng)
    first, last, *vowels = map(ord, _RANGES[name])
    signs = (
        chr(rng.randint(first, last)) + (chr(rng.randint(*vowels)) if vowels and rng.random() < 0.6 else "")
        for _ in range(rng.randint(3, 7))
    )
    word = "".join(sign for sign in signs if all(unicodedata.category(part) != "Cn" for part in sign))
    return word or _unknown_word(name, rng)


@cache
def word_list(script: Script, language: str) -> tuple[list[str], list[float]]:
    """The words, commonest first, and their summed weights. Rare words weigh more than they do in real text."""
    if language == "th":
        path = Path(str(distribution("pythainlp").locate_file("pythainlp/corpus/tnc_freq.txt")))
        table = path.read_text(encoding="utf-8")
        counts = {word: float(count) for word, count in (row.split("\t") for row in table.splitlines()[:30000])}
    else:
        counts = wordfreq.get_frequency_dict(language, "small")
    if language == "sh":
        counts = {_SERBIAN_LETTER.sub(lambda m: _SERBIAN.get(m[0], "?"), word): n for word, n in counts.items()}
    if language == "el":
        counts = {word[:-1] + word[-1].replace("σ", "ς"): count for word, count in counts.items()}
    if language == "de":  # the list spells ß as ss
        counts = {regex.sub("(?<=ei|ie|ra|ro|[öüä])ss", "ß", word): count for word, count in counts.items()}
    if language in ("fa", "ur"):
        counts = {word: count for word, count in counts.items() if not set(word) & set("يكى")}
    if script is Script.HAN:
        words = [word for word in counts if regex.fullmatch(r"[\p{Han}\p{Hiragana}\p{Katakana}ー]+", word)]
    else:
        signs = set(LETTERS[Script.LATIN if script is Script.VIETNAMESE else script] + "'")
        words = [word for word in counts if word[:1].isalpha() and signs.issuperset(spelled(word))]
    if script is Script.HANGUL:  # many fonts have only the 2,350 syllables of the national standard
        words = [word for word in words if len(word.encode("euc_kr", "ignore")) == 2 * len(word)]
    return words, list(accumulate(counts[word] ** 0.7 for word in words))


@cache
def _words_by_sign(script: Script, language: str, in_parts: bool = False) -> list[list[str]]:
    found: dict[str, list[str]] = {}
    for word in word_list(script, language)[0]:
        for sign in dict.fromkeys(spelled(word) if in_parts else word):
            found.setdefault(sign, []).append(word)
    return [words for words in found.values() if len(words) > 3 or script is Script.HANGUL]


@cache
def _starting_with(letter: str, language: str) -> list[str]:
    return [word for word in word_list(Script.LATIN, language)[0] if word[0] == letter and len(word) < 7]


def _number(rng: Random) -> str:
    shapes = (
        "9 9 99 99 99 999 2099 1999 99:99 9,999 9.9 9,9 99% 9-9 99/99 $99 99€ £9 +99 99° 9°F 0°C #9 №9 9+9=9 * & @ <9>"
    )
    return regex.sub("9", lambda _: str(rng.randrange(10)), rng.choice(shapes.split() + shapes.split()[:14]))


def _punctuated(words: list[str], language: str, rng: Random) -> str:
    plain = 0.4 if language == "th" else 1  # Thai uses few marks
    for place in range(len(words) - 1):
        kind = rng.random() / plain
        if kind < 0.08:
            words[place] += ","
        elif kind < 0.125:
            words[place] += rng.choice([".", ".", ".", "?", "!", ":", ":", "..."])
            words[place + 1] = words[place + 1][0].upper() + words[place + 1][1:]
        elif kind < 0.16:
            words[place] += " " + rng.choice("---–—|" + BULLETS + ICON * 4)
    if rng.random() < 0.6 * plain:
        words[-1] += rng.choice(_ENDINGS)
    if rng.random() < 0.14 * plain:
        opening, closing = rng.choice(_OWN_PAIRS.get(language, _PAIRS))
        first = rng.randrange(len(words))
        words[first] = opening + words[first]
        words[rng.randrange(first, len(words))] += closing
    text = " ".join(words)
    if language == "es":
        text = regex.sub(r"[^ .?!][^.?!]*([?!])", lambda m: {"?": "¿", "!": "¡"}[m[1]] + m[0], text)
        text = f"¡{text}" if "¡" not in text and rng.random() < 0.15 else text
    if language == "fr":
        text = regex.sub(r"(?<=\w)([?!:;])(?= |$)", r" \1", text)
    kind = rng.random()
    if kind < 0.14:
        return (
            rng.choice(["- ", "- ", "- ", "-", "-", "– ", "– ", "– ", "— ", "— ", "...", "…", "• ", f"{ICON} "]) + text
        )
    if kind < 0.17:
        return rng.choice(["♪ {} ♪", "♪ {} ♪", "♪ {}", "{} ♪", "♪{}♪", "{} " + ICON]).format(text)
    return text
