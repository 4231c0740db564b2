"""Results on standard output, messages on standard error."""

import sys
from collections.abc import Collection, Iterable, Sequence
from typing import Any

from indexer.export.text import json_line, plain

__all__ = ["counted", "note", "plain", "print_json", "print_table", "write_file_text"]


def note(message: object) -> None:
    print(plain(message), file=sys.stderr)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def write_file_text(pieces: Iterable[str]) -> None:
    """Text that is meant for a file or a program: UTF-8 and its own line ends, whatever the locale."""
    sys.stdout.flush()
    sys.stdout.buffer.writelines(piece.encode() for piece in pieces)
    sys.stdout.buffer.flush()


def print_json(objects: Iterable[Any]) -> None:
    write_file_text(json_line(value) + "\n" for value in objects)


def print_table(rows: Iterable[Sequence[object]], right: Collection[int] = ()) -> None:
    """Print aligned columns, those numbered in `right` aligned to the right. Put long text in the last column."""
    columns = [list(map(plain, column)) for column in zip(*rows, strict=True)]
    layout = "  ".join(f"%{'' if n in right else '-'}{max(map(len, column))}s" for n, column in enumerate(columns))
    sys.stdout.writelines((layout % row).rstrip() + "\n" for row in zip(*columns, strict=True))
