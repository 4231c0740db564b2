"""Times as people type and read them."""

import re

from indexer.errors import InputError

_NUMBER = r"(\d{1,9}(?:[.,]\d*)?|[.,]\d+)"
_CLOCK = re.compile(rf"(?:(?:(\d{{1,6}}):)?(\d{{1,6}}):)?{_NUMBER}")
_UNITS = re.compile(rf"(?:{_NUMBER}\s*h\s*)?(?:{_NUMBER}\s*m(?:in)?\s*)?(?:{_NUMBER}\s*(?:s|sec)?)?")


def parse_time(text: str) -> float:
    """Seconds from `83.5`, `83,5`, `1:23.5` or `1h2m3s`."""
    typed = text.strip().lower()
    clock = _CLOCK.fullmatch(typed)
    match = clock or _UNITS.fullmatch(typed)
    if not match or not any(match.groups()):
        raise InputError(f"{text!r} is not a time; write it like 83.5, 1:23.5 or 1h2m3s")
    hours, minutes, seconds = (float((part or "0").replace(",", ".")) for part in match.groups())
    if clock and ((match[2] and seconds >= 60) or (match[1] and minutes >= 60)):
        raise InputError(f"{text!r} is not a time: minutes and seconds after a colon stay under 60")
    if not clock and match[1] and match[3] and not match[2] and "s" not in typed:
        raise InputError(f"{text!r} could end in minutes or seconds; add m or s")
    return round(hours * 3600 + minutes * 60 + seconds, 9)


def format_length(seconds: float) -> str:
    """A duration to the nearest second: `1:23` or `1:02:03`."""
    return format_time(round(seconds), 0)


def format_time(seconds: float, decimals: int = 2) -> str:
    """`1:23.50`, or `1:02:03.00` from an hour on. Rounded up, so that the time shown is never before the frame."""
    unit = 10**decimals
    whole, fraction = divmod(-(-round(max(seconds, 0) * 1e6) * unit // 1_000_000), unit)
    minutes, second = divmod(whole, 60)
    hour, minute = divmod(minutes, 60)
    clock = f"{hour}:{minute:02}:{second:02}" if hour else f"{minute}:{second:02}"
    return f"{clock}.{fraction:0{decimals}}" if decimals else clock
