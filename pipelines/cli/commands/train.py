"""`capdex train`."""

from pathlib import Path
from typing import Annotated

import typer

from indexer.errors import InputError
from pipelines.cli import detecting as shared
from pipelines.cli.output import counted, note, print_table


def run(
    folders: Annotated[
        list[Path], typer.Argument(metavar="FOLDER...", help="Pictures, each with its word boxes in gt_NAME.txt.")
    ],
    detector: Annotated[str, typer.Option(metavar="tehsin|ghoshal", help="The detector to fit.")],
    out: Annotated[
        Path | None, typer.Option("--out", "-o", metavar="FILE", help="Else tehsin.npz or ghoshal.json.")
    ] = None,
    variant: shared.Variant = None,
    part: shared.PartName = "all",
    seed: Annotated[int, typer.Option(min=0, metavar="N", help="The same seed and pictures give the same file.")] = 0,
    kernels: Annotated[bool, typer.Option("--kernels", help="Compare the four SVM kernels (tehsin).")] = False,
    credit: Annotated[str, typer.Option(metavar="TEXT", help="The pictures' source, to keep in the file.")] = "",
) -> None:
    """Fit a classical detector to your own pictures, and print its cross-validated accuracy."""
    from indexer.detect.registry import SUFFIXES
    from indexer.evaluate.dataset import Part, load_samples
    from pipelines.training.run import train

    if out is None:
        out = Path(detector + SUFFIXES.get(detector, ""))
        if out.is_file():
            raise InputError(f"{out} exists: name it with --out to replace it")
    samples = [sample for folder in folders for sample in load_samples(folder, Part(part))]
    tables = train(
        detector,
        samples,
        out,
        variant=variant or "improved",
        seed=seed,
        all_kernels=kernels,
        credit=credit,
        progress=shared.with_progress,
    )
    for table in tables:
        print_table(table)
        print()
    note(f"Trained on {counted(len(samples), 'picture')}. Use it with: --detector {detector} --detector-model {out}")
