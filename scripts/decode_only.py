"""Decodes every frame of some videos and does nothing else, a process a core: the yardstick for indexing time."""

import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import av


def decode(path: Path) -> None:
    with av.open(path) as container:
        container.streams.video[0].codec_context.thread_count = 1
        for _ in container.decode(video=0):
            pass


if __name__ == "__main__":
    with ProcessPoolExecutor() as pool:
        list(pool.map(decode, sorted(map(Path, sys.argv[1:]), key=lambda path: -path.stat().st_size)))
