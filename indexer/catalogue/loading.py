"""Gives the videos of an archive their fields. It needs no lock, so it also works during a run."""

import os
from collections.abc import Sequence
from pathlib import Path

from indexer.catalogue.files import Files
from indexer.catalogue.patterns import AIRED, compiled
from indexer.catalogue.sheet import Sheet
from indexer.catalogue.table import read_rows
from indexer.errors import InputError
from indexer.records.catalogue import Catalogued
from indexer.store import fields, queries
from indexer.store.transactions import editing, reading
from indexer.times.dates import DateOrder


def load_catalogue(
    archive: Path, file: Path, aired: Sequence[str], order: DateOrder | None, encoding: str | None
) -> Catalogued:
    rows, encoding = read_rows(file, encoding)
    with reading(archive) as connection:
        paths = queries.paths(connection)
    try:
        sheet = Sheet(rows, Files(paths, os.path.realpath(file.parent)))
        by_video, unmatched = sheet.fields(aired, order)
    except InputError as error:
        raise InputError(f"{file}: {error}. Nothing was changed") from error
    fields.set_fields(archive, by_video)
    names = dict.fromkeys(sheet.field_names + [AIRED] * bool(aired))
    left_out = (path for video_id, path in paths.items() if video_id not in by_video)
    return Catalogued(len(by_video), tuple(names), tuple(left_out), tuple(unmatched), encoding)


def add_pattern(archive: Path, text: str) -> Catalogued:
    pattern = compiled(text)
    with editing(archive) as connection:
        paths = queries.paths(connection).values()
        left_out = tuple(path for path in paths if not pattern.fields_of(path))
        if len(left_out) == len(paths):
            pattern.refuse_dates_in_doubt(left_out)
        fields.add_pattern(connection, text)
    return Catalogued(len(paths) - len(left_out), pattern.field_names, left_out)
