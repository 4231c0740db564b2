"""The rows of a CSV file, as a spreadsheet saves it."""

import csv
import io
import re
import unicodedata
from collections import Counter
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from indexer.errors import InputError

MAX_BYTES = 256 << 20
_SEPARATORS = ",;\t|"
_SAMPLE_ROWS = 200
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


class Row(NamedTuple):
    line: int
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


def read_rows(path: Path, encoding: str | None) -> tuple[list[Row], str]:
    """The rows that are not empty, with stripped cells, and the encoding, which is detected unless it is given."""
    text, encoding = _text_of(path, encoding)
    declared = re.match(r'"?sep=(.)"?\s', text)
    separator = declared[1] if declared else max(_SEPARATORS, key=lambda separator: _evenness(text, separator))
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True, strict=True)
    rows, line = [], 1
    try:
        for cells in reader:
            if any(stripped := [cell.strip() for cell in cells]):
                rows.append(Row(line, stripped))
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{path}, line {line}: a quotation mark is misplaced or not closed ({error})") from error
    return rows, "ascii" if text.isascii() else encoding


def _text_of(path: Path, encoding: str | None) -> tuple[str, str]:
    import chardet

    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read the catalogue {path}: {error.strerror}") from error
    if len(data) > MAX_BYTES:
        raise InputError(f"{path} is larger than {MAX_BYTES >> 20} MB; split it")
    if data.startswith(_WORKBOOKS):
        raise InputError(f"{path} is a workbook; save it as CSV")
    if encoding is None:
        encoding = chardet.detect(data, max_bytes=len(data) + 1, prefer_superset=True, compat_names=False)["encoding"]
    if not encoding:
        raise InputError(f"{path} is not a text file; save it as CSV")
    try:
        return unicodedata.normalize("NFC", data.decode(encoding)).replace("\0", "").replace("\xa0", " "), encoding
    except (UnicodeError, LookupError) as error:
        raise InputError(f"cannot read {path} as {encoding}: {error}") from error


def _evenness(text: str, separator: str) -> tuple[int, int]:
    """How many of the first rows have the commonest number of columns, and that number."""
    widths = Counter[int]()
    with suppress(csv.Error):
        rows = csv.reader(io.StringIO(text[: 1 << 20], newline=None), delimiter=separator, skipinitialspace=True)
        widths.update(len(cells) for cells in islice(rows, _SAMPLE_ROWS) if len(cells) > 1)
    return max(((count, width) for width, count in widths.items()), default=(0, 0))
