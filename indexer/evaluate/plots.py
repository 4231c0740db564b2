"""Figures 11 and 12 of Tehsin et al.: each picture's scores, and how many pictures score how well."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from indexer.errors import InputError
from indexer.evaluate.deteval import Score, pool

SUFFIXES = ".png", ".svg", ".pdf"
_MEASURES = {"recall": "#0072b2", "precision": "#e69f00", "harmonic mean": "#222222"}


def check_plot_file(path: Path) -> None:
    if path.suffix.lower() not in SUFFIXES:
        raise InputError(f"cannot plot to {path}: its name must end in {', '.join(SUFFIXES)}")
    if not path.parent.is_dir():
        raise InputError(f"cannot plot to {path}: there is no folder {path.parent}")


def plot_scores(scores: Sequence[Score], title: str) -> Figure:
    percents = 100 * np.array([(s.recall, s.precision, s.harmonic_mean) for s in scores])
    percents = percents[np.argsort(percents[:, 2], kind="stable")]
    figure = Figure(figsize=(11, 7), layout="constrained")
    each, binned = figure.subplots(2)
    for column, (name, colour), style in zip(percents.T, _MEASURES.items(), ("o", "x", "-"), strict=True):
        each.plot(np.arange(1, len(column) + 1), column, style, color=colour, label=name, markersize=4)
    each.set(xlabel="pictures, from worst to best", ylabel="score (%)", ylim=(-3, 103))
    each.xaxis.set_major_locator(MaxNLocator(integer=True))
    each.legend(loc="lower right")
    edges = range(0, 101, 10)
    binned.hist(percents, list(edges), color=list(_MEASURES.values()), label=list(_MEASURES))
    binned.set(xlabel="score (%)", ylabel="pictures", xticks=edges)
    binned.yaxis.set_major_locator(MaxNLocator(integer=True))
    binned.legend(loc="upper left")
    total = pool(scores)
    summary = f"recall {total.recall:.2%}, precision {total.precision:.2%}, harmonic mean {total.harmonic_mean:.2%}"
    figure.suptitle(f"{title}: {summary}")
    return figure
