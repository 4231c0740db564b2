"""Fields from a file's name, by a pattern such as `{channel}_{aired}`."""

import os
import re
import unicodedata
from collections.abc import Iterable
from datetime import datetime
from functools import lru_cache
from string import Formatter

from indexer.errors import InputError
from indexer.times.dates import parse_date

AIRED = "aired"
_MAX_FIELDS = 10
_TIME = r"(?:[ T_.-]{0,3}\d\d[:._h-]?\d\d(?:[:._-]?\d\d)?(?:Z|[-+]\d\d:?\d\d)?)?"
_YEAR_FIRST = rf"(?<!\d)(?:1[89]|2[01])\d\d(?:\d{{4}}|[/._-]\d\d?[/._-]\d\d?){_TIME}(?!\d)"
_YEAR_LAST = r"(?<!\d)\d\d?[._-]?\d\d?[._-]?(?:19|20)?\d\d" + _TIME
_CODES = {"Y": r"\d{4}", "j": r"\d{3}", "z": r"(?:Z|[-+]\d\d:?\d\d)", "%": "%"}
_CODES |= dict.fromkeys("ymdHIMS", r"\d\d?") | dict.fromkeys("aAbBp", "[a-z]+")


def field_name(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).lower().split())


class NamePattern:
    """A pattern that must fit the end of a path, with or without the extension. `{}` matches a part to ignore."""

    def __init__(self, text: str) -> None:
        self.text = text
        try:
            text.encode()
            self._parts = list(Formatter().parse(unicodedata.normalize("NFC", text.strip())))
        except ValueError as error:
            raise InputError(f"the pattern {text!r} is not like '{{channel}}_{{aired}}': {error}") from error
        self._names = [field_name(name) for _, name, _, _ in self._parts if name is not None]
        self.field_names = tuple(filter(None, self._names))
        self._date_format = "".join(form or "" for _, _, form, _ in self._parts)
        self._check()
        self._folders = sum(f"{literal}{form}".count("/") for literal, _, form, _ in self._parts)
        self._expression = self._compiled(_YEAR_FIRST)

    def fields_of(self, path: str) -> dict[str, str] | None:
        """None if the path does not fit. `aired` is in ISO 8601."""
        if not (match := self._expression.fullmatch(self._end_of(path))):
            return None
        fields = {name: value.strip() for name, value in zip(self._names, match.groups(), strict=True) if name}
        try:
            return fields | {AIRED: self._aired(fields[AIRED])} if AIRED in fields else fields
        except (InputError, ValueError):
            return None

    def refuse_dates_in_doubt(self, unfitted: Iterable[str]) -> None:
        """Raise if one of these names fails to fit only because its date does not start with the year."""
        if AIRED in self._names and not self._date_format:
            loose = self._compiled(_YEAR_LAST)
            if name := next(filter(loose.fullmatch, map(self._end_of, unfitted)), None):
                raise InputError(
                    f"the date in {name} could be day-first or month-first; spell it out, as in {{aired:%d-%m-%Y}}"
                )

    def _aired(self, text: str) -> str:
        if not self._date_format:
            return parse_date(text).isoformat()
        moment = datetime.strptime(text, self._date_format)
        return (moment if re.search("%[HI]", self._date_format) else moment.date()).isoformat()

    def _end_of(self, path: str) -> str:
        end = "/".join(path.replace(os.sep, "/").split("/")[-1 - self._folders :])
        return unicodedata.normalize("NFC", os.fsencode(end).decode(errors="replace"))

    def _compiled(self, dates: str) -> re.Pattern[str]:
        pieces = []
        for literal, name, form, _ in self._parts:
            pieces.append(re.escape(literal))
            if form:
                codes = re.findall("%.|.", form)
                pieces.append(f"({''.join(_CODES[code[1]] if code[1:] else re.escape(code) for code in codes)})")
            elif name is not None:
                pieces.append(f"({dates})" if field_name(name) == AIRED else "([^/]+?)" if name else "([^/]*?)")
        return re.compile("".join(pieces) + r"(?:\.\w{1,5})?", re.IGNORECASE)

    def _check(self) -> None:
        named = self.field_names
        codes = set(re.findall("%(.?)", self._date_format))
        fields = [(literal, field_name(name), form) for literal, name, form, _ in self._parts if name is not None]
        if not named:
            problem = "names no field; write it like '{channel}_{aired}'"
        elif len(self._names) > _MAX_FIELDS:
            problem = f"has more than {_MAX_FIELDS} fields"
        elif len(set(named)) < len(named):
            problem = "names a field twice"
        elif any(not fields[n][0] and AIRED not in (fields[n - 1][1], fields[n][1]) for n in range(1, len(fields))):
            problem = "has two fields with nothing between them"
        elif any(form and name != AIRED for _, name, form in fields):
            problem = "has a format for a field other than aired"
        elif self._date_format and not (codes <= _CODES.keys() and _is_whole_date(self._date_format)):
            problem = "needs a year, month and day in its date, as in {aired:%d-%m-%Y_%H%M}"
        else:
            return
        raise InputError(f"the pattern {self.text!r} {problem}")


def _is_whole_date(form: str) -> bool:
    sample = datetime(2024, 3, 12).astimezone()
    try:
        return datetime.strptime(sample.strftime(form), form).date() == sample.date()
    except (ValueError, re.error):
        return False


compiled = lru_cache(maxsize=256)(NamePattern)
