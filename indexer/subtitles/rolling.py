"""Gives each line of rolling captions once. In automatic and live captions, a cue repeats the last one's lines."""

from itertools import pairwise

from indexer.subtitles.cues import TOUCHING_SECONDS, Cue

_LEAST_SHARE = 1 / 3  # the share of cues that must repeat lines; with fewer, the repeats were really said
_LEAST_REPEATS = 2
_MOST_ROWS = 8  # that roll


def unrolled(cues: list[Cue]) -> list[Cue]:
    """A cue for each line, for all the time that it shows. Cues that do not roll are returned as they are."""
    repeats = sum(before.text != cue.text and _kept(before, cue) > 0 for before, cue in pairwise(cues))
    if repeats < max(len(cues) * _LEAST_SHARE, _LEAST_REPEATS):
        return cues
    lines: list[Cue] = []
    before = None
    for cue in cues:
        texts, kept = cue.text.splitlines(), _kept(before, cue) if before else 0
        for back, text in enumerate(texts[:kept], -kept):
            lines[back] = lines[back]._replace(end=max(cue.end, lines[back].end), text=text)
        lines += [cue._replace(text=text) for text in texts[kept:]]
        before = cue
    return lines


def _kept(before: Cue, cue: Cue) -> int:
    """How many of a cue's first lines repeat the last lines of the cue before. The last may have gained words."""
    if not before.start <= cue.start <= before.end + TOUCHING_SECONDS:
        return 0
    old, new = before.text.splitlines(), cue.text.splitlines()
    for count in range(min(len(old), len(new), _MOST_ROWS), 0, -1):
        if old[-count:-1] == new[: count - 1] and f"{new[count - 1]} ".startswith(f"{old[-1]} "):
            return count
    return 0
