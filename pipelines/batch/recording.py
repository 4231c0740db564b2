"""Tells a file that is still being recorded or copied from one that is damaged."""

import time
from contextlib import suppress

from indexer.store.rows import VideoRow
from pipelines.batch.identity import Stamp, fingerprint_of, stamp_of

REASON = "it is still being written; the next run reads it again"
_PAUSE_SECONDS = 3.0  # a recorder writes in bursts, with pauses up to this long
_RECENT_SECONDS = 900.0  # a file that has grown since the last run counts as finished after this long unchanged


def has_grown(path: str, stamp: Stamp, earlier: VideoRow | None) -> bool:
    """Whether the file is the one that was read before, with more at its end."""
    with suppress(OSError):
        if earlier and earlier.size < stamp.size:
            return fingerprint_of(path, earlier.size) == earlier.fingerprint
    return False


def is_being_written(path: str, stamp: Stamp, earlier: VideoRow | None) -> bool:
    """Whether a file that could not be read whole is still being written. This may wait a moment for a write."""
    age = time.time() - stamp.modified_ns / 1e9
    if abs(age) < _RECENT_SECONDS and has_grown(path, stamp, earlier):
        return True
    deadline = time.monotonic() + _PAUSE_SECONDS - abs(age)
    while stamp_of(path) == stamp and time.monotonic() < deadline:
        time.sleep(0.1)
    return stamp_of(path) not in (stamp, None)
