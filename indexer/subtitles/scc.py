"""Scenarist (SCC) files: lines of a timecode and the CEA-608 bytes that are sent from then on, a pair each frame."""

import re
from collections.abc import Iterable, Iterator

from ttconv.time_code import FPS_29_97, SmpteTimeCode

from indexer.errors import MediaError
from indexer.subtitles.cea608 import Pair, closed_caption_cues
from indexer.subtitles.cues import GUESSED_SECONDS, Cue, from_programme_start

_LINE = re.compile(r"(\d\d)[:;](\d\d)[:;](\d\d)([:;.,])(\d\d)((?:\s+[\da-fA-F]{4})*+)")
_FRAME_SECONDS = float(1 / FPS_29_97)


def scc_cues(lines: Iterable[str]) -> list[Cue]:
    """Raises MediaError."""
    last_time, drops_frames = 0.0, False

    def pairs() -> Iterator[Pair]:
        nonlocal last_time, drops_frames
        for count, line in enumerate(map(str.strip, lines), 1):
            if not line or line.lower().startswith("scenarist"):
                continue
            if not (parts := _LINE.fullmatch(line)):
                raise MediaError(f"line {count} is not a timecode and SCC codes: {line[:60]!r}")
            drops_frames = parts[4] != ":"
            timecode = SmpteTimeCode(*map(int, parts.group(1, 2, 3, 5)), FPS_29_97, drops_frames)
            data, start = bytes.fromhex("".join(parts[6].split())), timecode.to_frames() * _FRAME_SECONDS
            for frame, (first, second) in enumerate(zip(data[::2], data[1::2], strict=True)):
                last_time = start + frame * _FRAME_SECONDS
                yield Pair(last_time, 0, first & 0x7F, second & 0x7F)

    never = float("inf")
    cues = closed_caption_cues(pairs(), never)
    cues = [cue._replace(end=last_time + GUESSED_SECONDS) if cue.end == never else cue for cue in cues]
    return from_programme_start(cues, float(SmpteTimeCode(1, 0, 0, 0, FPS_29_97, drops_frames).to_temporal_offset()))
