"""Small archives written straight through the store."""

import subprocess
import sys
from pathlib import Path

from indexer import Archive
from indexer.model import Box, Caption, Kind, Source
from indexer.store.rows import VideoRow
from indexer.store.writer import Writer

CAPDEX = str(Path(sys.executable).with_name("capdex"))
BOX = Box(10, 200, 300, 230)


def caption(text, start=0.0, end=None, kind=Kind.SUBTITLE, box=BOX, confidence=0.9, source=Source.SCREEN, picture=None):
    return Caption(start, start + 1 if end is None else end, text, kind, box, confidence, source, picture)


def store(db, videos, **record):
    """`videos` has each path's captions; a plain string is a subtitle, two seconds after the one before."""
    with Writer(db) as writer:
        for path, items in videos.items():
            captions = [caption(item, 2.0 * n) if isinstance(item, str) else item for n, item in enumerate(items)]
            writer.store(
                VideoRow(**{"path": str(path), "duration": 60, "width": 320, "height": 240} | record), captions
            )
    return Archive(db)


def texts(results):
    return [hit.caption.text for hit in results.hits]


def capdex(*arguments, **options):
    return subprocess.run([CAPDEX, *map(str, arguments)], capture_output=True, encoding="utf-8", check=False, **options)
