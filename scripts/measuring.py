"""What the benchmarks share: their arguments and scratch folder, clocks, tables, and running `capdex`."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import psutil

CAPDEX = str(Path(sys.executable).with_name("capdex"))

Clock = Callable[[], float]


class Run(NamedTuple):
    """One whole `capdex index` process. The last three are 0 unless it was watched."""

    seconds: float
    cpu_seconds: float
    parent_megabytes: float
    worker_megabytes: float
    workers: int


def parser_for(description: str | None) -> argparse.ArgumentParser:
    return argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """A temporary folder that is also the cache folder, so that a benchmark leaves nothing in the user's."""
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["XDG_CACHE_HOME"] = scratch
        yield Path(scratch)


def made_folder(path: Path) -> Path:
    path.mkdir(parents=True, exist_ok=True)
    return path.resolve()


def children_cpu_time() -> float:
    """Seconds, of the child processes that have ended."""
    times = os.times()
    return times.children_user + times.children_system


def cpu_time() -> float:
    return time.process_time() + children_cpu_time()


def index(path: Path, db: Path, *flags: str, fresh: bool = True, watch: bool = False) -> Run:
    """`watch` samples the memory of the process and its workers."""
    if fresh:
        db.unlink(missing_ok=True)
    command = [CAPDEX, "index", str(path), "--db", str(db), *flags]
    peaks: dict[int, float] = {}
    began, cpu = time.perf_counter(), children_cpu_time()
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        while watch and process.poll() is None:
            with suppress(psutil.Error):
                for member in [parent := psutil.Process(process.pid), *parent.children()]:
                    peaks[member.pid] = max(peaks.get(member.pid, 0), member.memory_info().rss / 1e6)
            time.sleep(0.1)
        messages = process.communicate()[1]
    if process.returncode:
        sys.exit(messages)
    spent = time.perf_counter() - began, children_cpu_time() - cpu
    return Run(*spent, peaks.pop(process.pid, 0), max(peaks.values(), default=0), len(peaks))


def screen_captions(db: Path) -> list[dict[str, Any]]:
    """As `capdex export` gives them."""
    exported = subprocess.check_output([CAPDEX, "export", "--source", "screen", "--db", str(db)])
    return list(map(json.loads, exported.splitlines()))


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def head(*cells: str) -> None:
    """Start a Markdown table."""
    print()
    row(*cells)
    row(*["---"] * len(cells))


def share(part: int, whole: int) -> str:
    return f"{part / whole:.1%}" if whole else ""


def start_timings(title: str) -> None:
    head(f"{title}, in ms", "Median", "95th percentile", "Worst", "Target")


def time_calls(clock: Clock, name: str, target: float | None, calls: Iterable[Callable[[], Any]]) -> None:
    """A row for the table that `start_timings` began."""
    times = []
    for call in calls:
        start = clock()
        call()
        times.append((clock() - start) * 1000)
    median, high = np.percentile(times, [50, 95])
    verdict = f"under {target:,g}{'' if high < target else ': MISSED'}" if target else ""
    row(name, *(f"{milliseconds:,.1f}" for milliseconds in (median, high, max(times))), verdict)
