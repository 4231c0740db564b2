"""Compares `capdex index --estimate` with the run that it predicts.

usage: python -m scripts.bench_estimate PATH... [--jobs N]
"""

import time
from pathlib import Path
from tempfile import TemporaryDirectory

import pipelines
from indexer import Archive
from indexer.settings import Settings
from scripts.measuring import children_cpu_time, parser_for


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("paths", nargs="+")
    parser.add_argument("--jobs", type=int)
    arguments = parser.parse_args()
    settings = Settings(jobs=arguments.jobs)
    with TemporaryDirectory() as scratch:
        db, began = Path(scratch, "a.db"), time.monotonic()
        estimate = pipelines.estimate(arguments.paths, db, settings=settings)
        took, cpu_before = time.monotonic() - began, children_cpu_time()
        print(
            f"The estimate read {estimate.sampled_seconds:.0f} s in {took:.0f} s; its margin is {estimate.margin:.0%}"
        )
        summary = pipelines.index(arguments.paths, db, settings=settings)
        for name, predicted, actual in (
            ("seconds of video", estimate.video_seconds, Archive(db).overview().duration),
            ("seconds", estimate.seconds, summary.seconds),
            ("CPU seconds of workers", estimate.cpu_seconds, children_cpu_time() - cpu_before),
            ("kB", estimate.disk_bytes / 1000, db.stat().st_size / 1000),
        ):
            print(f"{name:24}{predicted:10.1f} predicted {actual:10.1f} actual {predicted / actual - 1:+6.0%}")


if __name__ == "__main__":
    main()
