"""SubRip and WebVTT files, as strictly or loosely as people and their programs write them."""

import re
from collections.abc import Iterable, Iterator

from indexer.errors import MediaError
from indexer.subtitles.cues import GUESSED_SECONDS, Cue
from indexer.subtitles.markup import plain_html

_TIME = r"(?:(\d{1,4}) ?[:：] ?)?(\d{1,3}) ?[:：] ?(\d\d?)(?: ?[,.:，] ?(\d{1,9}))?"
_TIMING = re.compile(rf"(?:\d+\s+)?{_TIME}\s*([-–—=]+ ?(?:>+|&gt;)|[→–—-]+)\s*{_TIME}(?:\s+(.*))?")
_BROKEN_TIMING = re.compile(r"-?\d+:\S*\s*-->|\S*\s*-->\s*\d+:\d|\w+: ?\w+: ?\w+[,.]\w+\W+\w+: ?\w+: ?\w+[,.]\d")
_SETTINGS = re.compile(r"(?:^|\s)(?:[XY][12]|align|line|position|size|region|vertical|[ADLST]):\S+")
_NO_CUE = re.compile(r"(NOTE|STYLE|REGION|WEBVTT)(\s|$)")  # the blocks of WebVTT that are not shown


def srt_cues(lines: Iterable[str], *, webvtt: bool) -> Iterator[Cue]:
    """Raises MediaError."""
    times: tuple[float, float] | None = None
    block: list[str] = []
    number: str | None = None  # of the cue being read
    for count, line in enumerate(lines, 1):
        line = line.strip() or (" " if line else "")  # in WebVTT, a line of spaces does not end a cue
        if (timing := _TIMING.fullmatch(line)) and _is_timing(timing):
            number = _take_name(block, number, webvtt)
            if times:
                yield _cue(*times, block, webvtt)
            times = _seconds(*timing.groups()[:4]), _seconds(*timing.groups()[5:9])
            block = [words] if (words := _SETTINGS.sub("", timing[10] or "")).strip() else []
        elif _BROKEN_TIMING.match(line):
            raise MediaError(f"line {count} has a time that cannot be read: {line[:60]!r}")
        else:
            block.append(line)
    if times:
        yield _cue(*times, block, webvtt)
    elif "".join(block).strip() and not webvtt:
        raise MediaError("no subtitles in it: it is not SRT, WebVTT, ASS, SCC or TTML")


def _is_timing(timing: re.Match[str]) -> bool:
    """Whether a line is a cue's timing. A subtitle may say `10:30 -> 11:00`, so odd arrows need fractions too."""
    return timing[5] == "-->" or bool(timing[4] and timing[9])


def _take_name(block: list[str], last_number: str | None, webvtt: bool) -> str | None:
    """Remove the next cue's number or name from the end of `block`, and return it if it is a number."""
    filled = [at for at, line in enumerate(block) if line.strip()]
    if not filled:
        return None
    at = filled[-1]
    name, apart, adjoining = block[at], at == 0 or not block[at - 1].strip(), at == len(block) - 1
    if name.isdecimal() and len(name) < 10:
        follows = int(name) == int(last_number or 0) + 1
        if (adjoining and (apart or last_number)) or (follows and apart):
            del block[at:]
            return name
    elif webvtt and adjoining and at and not block[at - 1]:
        del block[at:]
    return None


def _cue(start: float, end: float, block: list[str], webvtt: bool) -> Cue:
    text = "\n".join(block)
    if webvtt:
        first, *others = text.split("\n\n")
        text = "\n".join([first, *(other for other in others if not _NO_CUE.match(other.lstrip()))])
    return Cue(start, end if end > start else start + GUESSED_SECONDS, plain_html(text))


def _seconds(hours: str | None, minutes: str, seconds: str, fraction: str | None) -> float:
    return int(hours or 0) * 3600 + int(minutes) * 60 + int(seconds) + int(fraction or 0) / 10 ** len(fraction or "")
