"""Turns the rows of a catalogue into the fields of an archive's videos."""

import re
from collections.abc import Sequence

from indexer.catalogue.files import Files
from indexer.catalogue.patterns import AIRED, field_name
from indexer.catalogue.table import Row
from indexer.errors import InputError
from indexer.records.catalogue import UnmatchedRow
from indexer.times.dates import AmbiguousDateError, DateOrder, order_shown_by, parse_date

_FILE_HEADING = re.compile(r"(file|path|video)[ _-]?(name|path|file)?", re.IGNORECASE)
_EXTENSION = re.compile(r"\.[a-z]\w{1,4}$", re.IGNORECASE)
_NO_DATE = {"", "-", "–", "—", "?", "n/a", "#n/a", "na", "none", "null", "unknown", "n.d."}


class Sheet:
    """A catalogue's rows. Its error messages start with the line number, and the caller adds the file's name."""

    def __init__(self, rows: list[Row], files: Files) -> None:
        if len(rows) < 2:
            raise InputError("it needs a header, and a row for each file")
        self._files = files
        self._column = _file_column(rows, files)
        self._header = _header(rows, self._column, files)
        self._names = [field_name(cell) for cell in self._header.cells]
        self._rows = [row for row in rows if row.line > self._header.line and row.cells != self._header.cells]
        self._columns = {name: n for n, name in enumerate(self._names) if name and n != self._column}
        self._check_shape()

    @property
    def field_names(self) -> list[str]:
        return list(self._columns)

    def fields(
        self, aired: Sequence[str], order: DateOrder | None
    ) -> tuple[dict[int, dict[str, str]], list[UnmatchedRow]]:
        """The fields by video id, and the rows that name no video. `aired` names the columns of the date and time."""
        date_columns = [self._column_called(name) for name in aired or {AIRED} & self._columns.keys()]
        dates = {row.line: " ".join(map(row.cell, date_columns)).strip() for row in self._rows}
        order = order or _order_of(dates)
        owners, unmatched = self._matched()
        by_video = {}
        for video_id, row in owners.items():
            by_video[video_id] = fields = {name: row.cell(column) for name, column in self._columns.items()}
            if date_columns:
                fields[AIRED] = _aired(dates[row.line], row.line, order)
        return by_video, unmatched

    def _matched(self) -> tuple[dict[int, Row], list[UnmatchedRow]]:
        """Each video's row, and the rows that name none. Of two rows for a video, the one with the longer path wins."""
        claims = [(self._files.named_by(row.cell(self._column)), row) for row in self._rows]
        owners: dict[int, Row] = {}
        depths: dict[int, int] = {}
        unmatched = []
        for named, row in sorted(claims, key=lambda claim: -claim[0].depth):
            won = [video_id for video_id in named.ids if depths.setdefault(video_id, named.depth) == named.depth]
            for video_id in won:
                self._check_same(owners.setdefault(video_id, row), row)
            if not won:
                unmatched.append(UnmatchedRow(row.line, row.cell(self._column), named.rivals))
        return owners, sorted(unmatched)

    def _check_same(self, first: Row, second: Row) -> None:
        for name, column in self._columns.items() if first is not second else ():
            if first.cell(column) != second.cell(column):
                raise InputError(
                    f"line {second.line}: {second.cell(self._column)} is on line {first.line} too, with another "
                    f"{name}; keep one row for each file"
                )

    def _column_called(self, name: str) -> int:
        if field_name(name) not in self._columns:
            raise InputError(f"line {self._header.line}: no column is called {name}; it has {', '.join(self._columns)}")
        return self._columns[field_name(name)]

    def _check_shape(self) -> None:
        line, seen = self._header.line, set[str]()
        for name in filter(None, self._names):
            if name in seen:
                raise InputError(f"line {line}: two columns are called {name}")
            seen.add(name)
        if not self._columns:
            raise InputError(f"line {line}: there is no column beside that of the files")
        width = max(self._column, *self._columns.values()) + 1
        for row in self._rows:
            if any(row.cells[width:]):
                raise InputError(
                    f"line {row.line}: it has more cells than the header on line {line}; name the last column, or put "
                    "quotation marks around a value that holds the separator"
                )


def _file_column(rows: list[Row], files: Files) -> int:
    """The column that names the most videos. Ties go to a heading like "file", then to the longer names."""
    best, width = (0, False, 0), max((len(row.cells) for row in rows), default=0)
    columns: list[set[str]] = [set() for _ in range(width)]
    for row in rows:
        for cells, cell in zip(columns, row.cells, strict=False):
            cells.add(cell)
    for number, cells in enumerate(columns):
        if names := list(filter(files.has_name, cells - {""})):
            score = len(names), any(map(_FILE_HEADING.fullmatch, cells)), sum(map(len, names))
            if score > best:
                best, chosen = score, number
    if not best[0]:
        raise InputError("no row names a file of the archive; index the files first. `capdex status` lists them")
    return chosen


def _header(rows: list[Row], column: int, files: Files) -> Row:
    """The header: a row above the first file that has a heading like "file", or else the fullest such row."""
    above = []
    for row in rows:
        heading = row.cell(column)
        if not _FILE_HEADING.fullmatch(heading) and files.has_name(heading):
            break
        if not _EXTENSION.search(heading):
            above.append(row)
    if not above:
        raise InputError(f"line {rows[0].line}: there is no header; add a first row that names the columns")
    return max(above, key=lambda row: (bool(_FILE_HEADING.fullmatch(row.cell(column))), sum(map(bool, row.cells))))


def _order_of(dates: dict[int, str]) -> DateOrder | None:
    shown = {order_shown_by(text): line for line, text in reversed(dates.items())}
    if len(orders := sorted(filter(None, shown))) > 1:
        day_first, month_first = (shown[order] for order in orders)
        raise InputError(
            f"line {day_first}: {dates[day_first]!r} is day-first, but {dates[month_first]!r} on line {month_first} "
            "is month-first; write them like 2024-03-12"
        )
    return orders[0] if orders else None


def _aired(text: str, line: int, order: DateOrder | None) -> str:
    try:
        return "" if text.lower() in _NO_DATE else parse_date(text, order).isoformat()
    except AmbiguousDateError as error:
        raise InputError(f"line {line}: {error}, or give --dates day-first or --dates month-first") from error
    except InputError as error:
        raise InputError(f"line {line}: {error}") from error
