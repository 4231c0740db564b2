"""Times a large catalogue, and a correction until search shows it.

usage: python -m scripts.bench_catalogue [--rows N]
"""

import sqlite3
import time
from contextlib import closing
from datetime import datetime, timedelta
from pathlib import Path

from indexer import Archive
from indexer.model import Caption, Kind
from indexer.store.rows import VideoRow
from indexer.store.writer import Writer
from indexer.times.dates import DateOrder
from scripts.measuring import parser_for, scratch_folder, start_timings, time_calls

_CAPTIONS = 2000  # of the corrected video: an hour of news


def make_archive_and_catalogue(db: Path, sheet: Path, rows: int) -> None:
    """The catalogue is as a French Excel saves it. The videos are copies of one row, since storing each takes long."""
    with Writer(db) as writer:
        writer.store(VideoRow("/nas/first.ts"), [])
    lines = ["Catalogue;;;;;", "Title;File;Channel;Aired;Rights;Notes"]
    with closing(sqlite3.connect(db)) as connection, connection:
        columns = ", ".join(row[1] for row in connection.execute("PRAGMA table_info(videos)").fetchall()[2:])
        for n in range(rows):
            aired = datetime(2020, 1, 1) + timedelta(minutes=17 * n)
            name = f"CH{n % 20}_{aired:%Y%m%d_%H%M%S}.ts"
            path = f"/nas/{aired:%Y/%m}/{name}".encode()
            connection.execute(f"INSERT INTO videos (path, {columns}) SELECT ?, {columns} FROM videos LIMIT 1", [path])
            lines.append(f'Émission {n};{name.upper()};Chaîne {n % 20};{aired:%d/%m/%Y %H:%M};Libre;"Noël; été {n}"')
    sheet.write_text("\n".join(lines), encoding="cp1252", newline="\r\n")


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--rows", type=int, default=100_000)
    rows = parser.parse_args().rows
    with scratch_folder() as scratch:
        db, sheet = scratch / "a.db", scratch / "catalogue.csv"
        make_archive_and_catalogue(db, sheet, rows)
        archive = Archive(db)

        def load() -> None:
            assert archive.load_catalogue(sheet, dates=DateOrder.DAY_FIRST).videos == rows

        def name() -> None:
            assert archive.add_name_pattern("{channel}_{aired}").videos == rows

        def correct() -> None:
            archive.correct(caption.id, text="lighthouse")
            assert archive.search("lighthouse").total == 1

        start_timings(f"{rows:,} files")
        time_calls(time.perf_counter, "a catalogue with a row for each", None, [load])
        time_calls(time.perf_counter, "a name pattern", None, [name])
        with Writer(db) as writer:  # open, as during a run
            captions = (Caption(n, n + 1, f"story {n} of the day", Kind.TICKER, None, 1) for n in range(_CAPTIONS))
            writer.store(VideoRow("/nas/first.ts"), captions)
            caption = archive.search("story").hits[0].caption
            time_calls(time.perf_counter, "a correction, until search shows it", 1000, [correct])


if __name__ == "__main__":
    main()
