"""ASS and SSA files. The `Format:` line of their events says which field is which."""

import re
from collections.abc import Iterable, Iterator

from indexer.errors import MediaError
from indexer.subtitles.cues import Cue
from indexer.subtitles.markup import plain_ass

_USUAL_FIELDS = ["layer", "start", "end", "style", "name", "marginl", "marginr", "marginv", "effect", "text"]
_TIME = re.compile(r"\s*(-?)(\d{1,4}):(\d\d?):(\d\d?)(?:[.:](\d+))?\s*")


def ass_cues(lines: Iterable[str]) -> Iterator[Cue]:
    """Raises MediaError."""
    fields = _USUAL_FIELDS
    for count, line in enumerate(lines, 1):
        kind, _, values = line.partition(":")
        kind = kind.strip().lower()
        if kind == "format" and "start" in (names := [name.strip() for name in values.lower().split(",")]):
            fields = [*names[:-1], "text"]  # the text is always last, since it may have commas
        elif kind == "dialogue":
            event = dict(zip(fields, values.split(",", len(fields) - 1), strict=False))
            start, end = (_TIME.fullmatch(event.get(name, "")) for name in ("start", "end"))
            if not (start and end and "text" in event):
                raise MediaError(f"line {count} is not a valid ASS event for its Format line: {line[:60]!r}")
            yield Cue(_seconds(start), _seconds(end), plain_ass(event["text"]))


def _seconds(time: re.Match[str]) -> float:
    sign, hours, minutes, seconds, fraction = time.groups()
    return (int(hours) * 3600 + int(minutes) * 60 + float(f"{seconds}.{fraction or 0}")) * (-1 if sign else 1)
