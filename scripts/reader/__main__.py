"""Draws lines, trains the network, writes indexer/ocr/trained, and prints the table of docs/languages.md."""

import argparse
from pathlib import Path

import cv2

from indexer.ocr.ppocr import PPOCRReader
from indexer.ocr.sequences import TABLE, TRAINED
from scripts.reader.lines import Lines
from scripts.reader.measuring import SCRIPTS, errors, tesseract_for

ORIGINALS = Path(__file__).with_name("originals")


def train(fonts: Path, updates: int, seed: int) -> None:
    import torch

    from scripts.reader.counting import write_sequences
    from scripts.reader.export import export
    from scripts.reader.training import Trainer

    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    trainer = Trainer(Lines(fonts, seed, training=True), seed)
    losses = []
    while trainer.updates < updates:
        losses.append(trainer.update(updates))
        if trainer.updates % 100 == 0:
            print(f"update {trainer.updates} of {updates}: loss {sum(losses[-100:]) / 100:.3f}", flush=True)
    export(trainer.average, TRAINED, ORIGINALS)
    write_sequences(TABLE)


def print_table(fonts: Path) -> None:
    reader = PPOCRReader()
    print("| Errors | capdex: all characters | letters and digits | Tesseract: all characters | letters and digits |")
    print("| --- | --- | --- | --- | --- |")
    for script in SCRIPTS:
        shares = *errors(fonts, script, lambda _: reader), *errors(fonts, script, tesseract_for)
        print(f"| {script} | {' | '.join(f'{share:.1%}' for share in shares)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m scripts.reader", description=__doc__)
    parser.add_argument("fonts", type=Path, help="a folder with the font packages, unpacked (see docs/languages.md)")
    parser.add_argument("--updates", type=int, default=12000, help="0 measures the network that is there")
    parser.add_argument("--seed", type=int, default=2)
    arguments = parser.parse_args()
    if not arguments.fonts.is_dir():
        parser.error(f"{arguments.fonts} is not a folder")
    cv2.setNumThreads(0)
    if arguments.updates:
        train(arguments.fonts, arguments.updates, arguments.seed)
    print_table(arguments.fonts)


if __name__ == "__main__":
    main()
