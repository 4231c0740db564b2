"""Trains a detector by name, writes its file, and reports the papers' tables."""

import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from indexer.detect.ghoshal.distributions import Distribution
from indexer.detect.ghoshal.features import NAMES
from indexer.detect.registry import SUFFIXES, shipped_model
from indexer.errors import InputError
from indexer.evaluate.dataset import Sample
from indexer.evaluate.deteval import Score
from pipelines.training import ghoshal, tehsin
from pipelines.training.validation import FOLDS, Progress

Table = list[list[str]]  # the first row is the heading


def train(
    name: str,
    samples: Sequence[Sample],
    out: Path,
    *,
    variant: str = "improved",
    seed: int = 0,
    all_kernels: bool = False,
    credit: str = "",
    progress: Progress = lambda samples, _: samples,
) -> list[Table]:
    """Every figure in the tables is from five-fold cross-validation."""
    if name not in SUFFIXES:
        raise InputError(f"cannot train {name!r}: choose {' or '.join(SUFFIXES)}")
    shipped_model(name, variant)  # raises for an unknown variant
    if all_kernels and name != "tehsin":
        raise InputError("only tehsin has kernels to compare")
    if out.suffix.lower() != SUFFIXES[name] or out.is_dir() or not out.parent.is_dir():
        raise InputError(f"cannot write the model to {out}: name a {SUFFIXES[name]} file in a folder that exists")
    if sum(bool(sample.words) for sample in samples) < FOLDS:
        raise InputError(f"training needs at least {FOLDS} pictures with text, and does well from about 50")

    if name == "tehsin":
        model, kernels = tehsin.train(samples, variant == "improved", seed, progress, all_kernels)
        data = replace(model, recipe=model.recipe.model_copy(update={"trained_on": credit})).to_bytes()
        tables = [kernel_table(kernels)]
    else:
        trained = ghoshal.train(samples, variant != "published", variant == "improved", seed, progress)
        data = trained.model.model_copy(update={"trained_on": credit}).to_bytes()
        tables = _ghoshal_tables(trained)
    unfinished = out.with_name(f"{out.name}.part")  # so that a full disk cannot destroy an older model of this name
    unfinished.write_bytes(data)
    unfinished.replace(out)
    return tables


def kernel_table(kernels: dict[str, Score]) -> Table:
    """Table 1 of Tehsin et al.; the last column is Eq. 22."""
    best = max(score.harmonic_mean for score in kernels.values()) or 1
    rows = [[name, *percents(score), f"{score.harmonic_mean / best:.0%}"] for name, score in kernels.items()]
    return [["kernel", "recall", "precision", "harmonic mean", "of the best"], *rows]


def _ghoshal_tables(trained: ghoshal.Trained) -> list[Table]:
    classes = trained.model.components
    fitted = zip(NAMES, map(describe, classes.text.features), map(describe, classes.other.features), strict=True)
    figures = [*(f"{share:.2%}" for share in trained.accuracy), *percents(trained.lines)]
    return [
        [["feature", "text", "non-text"], *map(list, fitted)],
        [["text components", "other components", "recall", "precision", "harmonic mean"], figures],
    ]


def describe(distribution: Distribution) -> str:
    """With the parameters as the paper's Table 1 writes them, which is MATLAB's way."""
    *shapes, location, scale = distribution.parameters
    match distribution.family:
        case "GEV":
            named = {"ξ": -shapes[0], "σ": scale, "μ": location}
        case "log-normal":
            named = {"α": math.log(scale), "β": shapes[0]}
        case "Gamma":
            named = {"k": shapes[0], "θ": scale}
        case "Beta":
            named = {"a": shapes[0], "b": shapes[1], "max": scale}
        case "Gaussian":
            named = {"μ": location, "σ": scale}
    text = f"{distribution.family} ({', '.join(f'{name} = {value:.3g}' for name, value in named.items())})"
    return f"{text}; none: {distribution.zero:.0%}" if distribution.zero else text


def percents(score: Score) -> list[str]:
    return [f"{share:.2%}" for share in (score.recall, score.precision, score.harmonic_mean)]
