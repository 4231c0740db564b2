"""Times a large catalogue, and a correction until search shows it.

usage: python -m scripts.bench_catalogue [--rows N]
"""

import argparse
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from indexer import Archive
from indexer.model import Caption, Kind
from indexer.store.rows import VideoRow
from indexer.store.writer import Writer

_CAPTIONS = 2000  # of the corrected video: an hour of news


@contextmanager
def timed(name: str) -> Iterator[None]:
    began, cpu = time.perf_counter(), time.process_time()
    yield
    print(f"{name:40}{time.perf_counter() - began:7.2f} s, {time.process_time() - cpu:.2f} s of CPU")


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
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=100_000)
    rows = parser.parse_args().rows
    with TemporaryDirectory() as scratch:
        db, sheet = Path(scratch, "a.db"), Path(scratch, "catalogue.csv")
        make_archive_and_catalogue(db, sheet, rows)
        archive = Archive(db)
        with timed(f"A catalogue of {rows:,} rows"):
            assert archive.load_catalogue(sheet).videos == rows
        with timed("A name pattern"):
            assert archive.add_name_pattern("{channel}_{aired}").videos == rows
        with Writer(db) as writer:
            captions = (Caption(n, n + 1, f"story {n} of the day", Kind.TICKER, None, 1) for n in range(_CAPTIONS))
            writer.store(VideoRow("/nas/first.ts"), captions)
            caption = archive.search("story").hits[0].caption
            with timed("A correction, until search shows it"):
                archive.correct(caption.id, text="lighthouse")
                assert archive.search("lighthouse").total == 1


if __name__ == "__main__":
    main()
