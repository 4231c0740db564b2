"""`capdex evaluate`."""

from pathlib import Path
from typing import Annotated

import typer

from pipelines.cli import detecting as shared
from pipelines.cli.options import Config, Json
from pipelines.cli.output import counted, print_json, print_table

_MEASURES = "recall", "precision", "harmonic_mean"


def run(
    folder: Annotated[
        Path, typer.Argument(metavar="FOLDER", help="Pictures, each with its word boxes in gt_NAME.txt.")
    ],
    detector: shared.Name = None,
    variant: shared.Variant = None,
    detector_model: shared.Model = None,
    part: shared.PartName = "all",
    plot: Annotated[Path | None, typer.Option(metavar="FILE", help="Plot the scores: .png, .svg or .pdf.")] = None,
    as_json: Json = False,
    config: Config = None,
) -> None:
    """Score a detector with ICDAR's DetEval: each picture, then all together."""
    from indexer.evaluate.dataset import Part, load_samples
    from indexer.evaluate.deteval import pool
    from pipelines.pictures import score_pictures

    if plot:
        from indexer.evaluate.plots import check_plot_file, plot_scores

        check_plot_file(plot)
    samples = load_samples(folder, Part(part))
    name, finder = shared.chosen_detector(config, detector, detector_model, variant)
    scores = list(score_pictures(finder, shared.with_progress(samples, "Detecting")))
    rows = list(zip([*(str(sample.picture) for sample in samples), None], [*scores, pool(scores)], strict=True))
    if as_json:
        print_json(
            {"image": image, **{m: round(getattr(s, m), 6) for m in _MEASURES}, "words": s.words, "boxes": s.detections}
            for image, s in rows
        )
    else:
        everything = f"all {counted(len(samples), 'picture')}"
        table = [
            [*(f"{getattr(s, m):.2%}" for m in _MEASURES), s.words, s.detections, i or everything] for i, s in rows
        ]
        print_table([["recall", "precision", "harmonic mean", "words", "boxes", "image"], *table], right=range(5))
    if plot:
        plot_scores(scores, name).savefig(plot)
