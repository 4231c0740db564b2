"""Dates as catalogues and file names write them. Nothing is guessed, and no missing part is filled in."""

import re
import unicodedata
from contextlib import suppress
from datetime import date, datetime, time, timedelta, timezone
from enum import StrEnum

from indexer.errors import InputError

_MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*[.,]* )?"
_YEAR, _DAY = r"(?P<year>\d{4}|\d\d)", r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_REST = r"(?P<rest>(?:[ t_,.-].*)?)"
_DATES = [
    re.compile(_WEEKDAY + form)
    for form in (
        r"(?P<year>\d{4})(?P<month>\d\d)(?P<day>\d\d)(?P<rest>.*)",
        r"(?P<year>\d{4})[-/._年] ?(?P<month>\d\d?)[-/._月] ?(?P<day>\d\d?)日?" + _REST,
        rf"(?P<first>\d\d?)(?P<sign>[-/._]) ?(?P<second>\d\d?)(?P=sign) ?{_YEAR}" + _REST,
        rf"{_DAY}[-/. ]*(?P<name>[a-z]{{3,9}})[-/., ]*{_YEAR}" + _REST,
        rf"(?P<name>[a-z]{{3,9}})[-/. ]*{_DAY}[-/., ]+{_YEAR}" + _REST,
    )
]
_TIME = re.compile(
    r"[ t_,.-]*(?:at )?(?:(?P<hour>\d\d?)(?:(?P<sign>[-:._h])(?P<minute>\d\d)(?:(?P=sign)(?P<second>\d\d))?)?"
    r"|(?P<packed>\d{4}|\d{6}))(?:[.,](?P<fraction>\d{1,9}))? ?(?:(?P<half>[ap])\.? ?m\.?)?"
    r" ?(?P<zone>z|[a-z]{3,4})? ?(?:(?P<east>[-+])(?P<zone_hours>\d\d?):?(?P<zone_minutes>\d\d)?)?"
)
# Hours east of Greenwich. Names that several zones share, such as CST, IST and BST, are left out.
_ZONES = {"z": 0, "utc": 0, "gmt": 0, "cet": 1, "cest": 2, "eet": 2, "eest": 3, "msk": 3, "jst": 9, "kst": 9}
_ZONES |= {"est": -5, "edt": -4, "cdt": -5, "mst": -7, "mdt": -6, "pst": -8, "pdt": -7}
_YEARS = range(1800, 2200)


class DateOrder(StrEnum):
    DAY_FIRST = "day-first"
    MONTH_FIRST = "month-first"


class AmbiguousDateError(InputError):
    """The date could be day-first or month-first."""


def parse_date(text: str, order: DateOrder | None = None) -> date:
    """A `datetime` if the text has a time of day, with a zone only if the text has one."""
    if parts := _parts(text):
        with suppress(ValueError):
            day = date(_year(text, parts), *_month_and_day(text, parts, order))
            if day.year in _YEARS:
                rest = parts["rest"].rstrip(".")
                return datetime.combine(day, _time(text, rest)) if rest else day
    if re.fullmatch(r"\d{5}([.,]\d+)?", text.strip()):
        raise InputError(f"{text!r} looks like a spreadsheet's day number; format it as a date")
    raise InputError(f"{text!r} is not a date; write it like 2024-03-12 or 2024-03-12 18:00")


def order_shown_by(text: str) -> DateOrder | None:
    """The order that a date proves by itself, as 25/03/2024 does; otherwise None."""
    if "first" not in (parts := _parts(text)):
        return None
    first, second = int(parts["first"]), int(parts["second"])
    return DateOrder.DAY_FIRST if first > 12 >= second else DateOrder.MONTH_FIRST if second > 12 >= first else None


def _parts(text: str) -> dict[str, str]:
    typed = " ".join(unicodedata.normalize("NFKC", text).lower().split())
    return next((match.groupdict() for form in _DATES if (match := form.fullmatch(typed))), {})


def _year(text: str, parts: dict[str, str]) -> int:
    year = int(parts["year"])
    if len(parts["year"]) == 4:
        return year
    if parts.get("sign") in ("-", "_"):
        raise InputError(f"{text!r} could start or end with its year; write the year with four digits")
    return 2000 + year if 2000 + year <= date.today().year + 1 else 1900 + year


def _month_and_day(text: str, parts: dict[str, str], order: DateOrder | None) -> tuple[int, int]:
    if "name" in parts:
        return [month.startswith(parts["name"]) for month in _MONTHS].index(True) + 1, int(parts["day"])
    if "month" in parts:
        return int(parts["month"]), int(parts["day"])
    first, second = int(parts["first"]), int(parts["second"])
    order = order or order_shown_by(text)
    if order is None and first != second and 0 < min(first, second) <= 12:
        raise AmbiguousDateError(f"{text!r} could be day-first or month-first; write it like 2024-03-12")
    return (second, first) if order == DateOrder.DAY_FIRST else (first, second)


def _time(text: str, rest: str) -> time:
    """Raises ValueError for what is no time of day."""
    match = _TIME.fullmatch(rest)
    if not match or not (match["packed"] or match["minute"] or match["half"]):
        raise ValueError(rest)
    digits = re.findall("..", match["packed"]) if match["packed"] else match.group("hour", "minute", "second")
    if match["fraction"] and not (*digits, None)[2]:
        raise ValueError(rest)
    hour, minute, second = (int(part or 0) for part in (*digits, 0)[:3])
    if match["half"]:
        hour = range(1, 13).index(hour) + 1
        hour = hour % 12 + 12 * (match["half"] == "p")
    microsecond = int((match["fraction"] or "").ljust(6, "0")[:6])
    return time(hour, minute, second, microsecond, _zone(text, match))


def _zone(text: str, match: re.Match[str]) -> timezone | None:
    if match["east"]:
        offset = timedelta(hours=int(match["zone_hours"]), minutes=int(match["zone_minutes"] or 0))
        return timezone(offset if match["east"] == "+" else -offset)
    if match["zone"] and match["zone"] not in _ZONES:
        raise InputError(f"{text!r} has a zone whose name is unknown or ambiguous; write it like +01:00")
    return timezone(timedelta(hours=_ZONES[match["zone"]])) if match["zone"] else None
