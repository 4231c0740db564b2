"""Train the shipped models again, and print the tables of docs/detectors.md.

usage: python -m scripts.train_detectors BORN_DIGITAL_FOLDER [DETECTOR-VARIANT...]

The folder holds the training pictures and word boxes of ICDAR 2013's Challenge 1. Its held-out part is not used.
"""

import sys
import tempfile
from pathlib import Path

from indexer.detect.registry import TRAINED
from indexer.evaluate.dataset import Part, load_samples
from pipelines.cli.output import print_table
from pipelines.training.run import train
from scripts.draw_captions import draw_folder

CREDIT = "ICDAR 2011/2013 Robust Reading Competition, Born-Digital Images (Karatzas et al.), training set"


def main(folder: str, *only: str) -> None:
    web = load_samples(Path(folder), Part.DEVELOPMENT)
    with tempfile.TemporaryDirectory() as scratch:
        draw_folder(Path(scratch))
        drawn = load_samples(Path(scratch), Part.DEVELOPMENT)
        for path in sorted(TRAINED.glob("*-*.*")):
            if only and path.stem not in only:
                continue
            name, variant = path.stem.split("-")
            samples, credit = (web + drawn, f"{CREDIT}; drawn captions") if variant == "improved" else (web, CREDIT)
            print(f"\n{path.name}")
            for table in train(name, samples, path, variant=variant, all_kernels=name == "tehsin", credit=credit):
                print_table(table)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(*sys.argv[1:])
