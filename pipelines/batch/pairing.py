"""Which subtitle files belong to which video, by their names."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import cache
from pathlib import PurePath
from string import digits

from indexer.writing import comparable
from pipelines.batch.names import PICTURE, SOUND, suffix_of

_SEPARATOR = re.compile(r"[._ \[(-]")
_LABEL = re.compile(r"[^\W\d_][\w()\[\] -]*")  # en, pt-BR, English (SDH), forced; but not the 2 of film.2.srt
_ANOTHER_PART = re.compile(r"\b(part|pt|cd|dis[ck]|reel|tape|take|ep|episode|s\d+e)[ _-]?\d")
_MOST_LABELS = 3
_LANGUAGE_TAG = re.compile(r"(?<=\b[a-z]{2})-([a-z]{2}|[a-z]{4}|\d{3})\b")  # the end of en-US, zh-Hans or es-419
# Words that say what sort of subtitles these are, and usual names of languages that ISO 639 does not have.
_SORTS = frozenset("caption captions cc default forced full sdh sub subs subtitle subtitles".split())  # noqa: SIM905
_OTHER_LANGUAGES = frozenset("brazilian cantonese chs cht farsi greek iw mandarin simplified traditional".split())  # noqa: SIM905


def match_sidecars(media: Collection[str], sidecars: Collection[str]) -> dict[str, list[str]]:
    """Each video's sidecars. `media` are the names in one folder, and `sidecars` are paths relative to it."""
    owners = _owners_by_stem(media) if sidecars else {}
    videos = {video for names in owners.values() for video in names if suffix_of(video) not in SOUND}
    matches: dict[str, list[str]] = defaultdict(list)
    for sidecar in sidecars:
        path = PurePath(comparable(sidecar))
        in_own_folder = len(path.parts) > 2  # Subs/film/2_English.srt
        found = owners.get(path.parent.name, []) if in_own_folder else _named_in(path.stem, owners)
        if not found and len(path.parts) == 2 and len(videos) == 1 and _names_a_language(path.stem.lstrip(digits)):
            found = list(videos)  # Subs/2_English.srt
        for video in found:
            matches[video].append(sidecar)
    return dict(matches)


def _owners_by_stem(media: Iterable[str]) -> dict[str, list[str]]:
    owners: dict[str, list[str]] = defaultdict(list)
    for name in media:
        if suffix_of(name) not in PICTURE:
            whole = comparable(name)
            for stem in {whole, whole.rpartition(".")[0] or whole}:
                owners[stem].append(name)
    # A film.mp3 beside film.mp4 is its sound track. Giving it the sidecars too would list each hit twice.
    return {stem: [name for name in names if suffix_of(name) not in SOUND] or names for stem, names in owners.items()}


def _named_in(stem: str, owners: dict[str, list[str]]) -> list[str]:
    """The videos that a sidecar's stem names: the longest name that it begins with, if the rest is only labels."""
    for end in [len(stem), *reversed([match.start() for match in _SEPARATOR.finditer(stem)])]:
        if found := owners.get(stem[:end]):
            # Any word may follow a dot. Other separators are common in names, so film_trailer.srt belongs to another
            # film.
            attached, *labels = stem[end:].split(".")
            fits = all(_LABEL.fullmatch(label) and not _ANOTHER_PART.search(label) for label in labels)
            fits &= len(labels) <= _MOST_LABELS and (not attached or _names_a_language(attached))
            return found if fits else []
    return []


def _names_a_language(text: str) -> bool:
    words = re.findall(r"[^\W_]+", _LANGUAGE_TAG.sub("", text.replace("_", "-")))
    return bool(words) and all(word in _SORTS or word in _OTHER_LANGUAGES or word in _languages() for word in words)


@cache
def _languages() -> frozenset[str]:
    """The codes and names of the languages that have a two-letter code.

    Rarer languages are left out, since nearly any three letters are the code of one.
    """
    import iso639

    common = (language for language in iso639.iter_langs() if language.pt1)
    return frozenset(word.lower() for each in common for word in (each.pt1, each.pt2b, each.pt2t, each.name))
