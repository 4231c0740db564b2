"""The most likely of five families for each feature, and the correlation between features."""

import warnings
from collections.abc import Collection
from functools import partial
from typing import Any

import numpy as np
from scipy import optimize, special, stats

from indexer.detect.boxes import Array
from indexer.detect.ghoshal.distributions import ClassDensity, Distribution, TwoClasses
from indexer.detect.ghoshal.families import Family
from indexer.errors import InputError
from pipelines.training.labels import NOT_TEXT, TEXT

FAMILIES: dict[Family, Any] = {
    "Beta": stats.beta,
    "Gaussian": stats.norm,
    "Gamma": stats.gamma,
    "log-normal": stats.lognorm,
    "GEV": stats.genextreme,
}
MAX_SAMPLES = 4000  # of a class; plenty for three parameters
MIN_SAMPLES = 10
COMMON_ZERO = 0.005  # from this share of exact zeros on, zero gets a probability of its own
SHRINKAGE = 0.15  # toward independence; MIH and MXH are equal in most components, which no copula can express
BETA_ROOM = 1.1  # Beta's support ends this far above the largest value seen
DIGITS = 5


def fit_classes(features: Array, labels: Array, seed: int, correlated: bool, whole: Collection[int] = ()) -> TwoClasses:
    """`whole` names the columns that hold whole numbers."""
    random = np.random.default_rng(seed)
    # Decided for both classes together: a density cannot be compared with a probability.
    with_zero = (features == 0).mean(axis=0) > COMMON_ZERO
    densities = []
    for label in TEXT, NOT_TEXT:
        rows = random.permutation(features[labels == label])[:MAX_SAMPLES]
        if len(rows) < MIN_SAMPLES:
            raise InputError("too few examples of text and of other things: train on more pictures")
        # Spread whole numbers evenly over their unit, or the best fit would be a spike on the commonest one.
        rows[:, list(whole)] += random.uniform(-0.5, 0.5, (len(rows), len(whole)))
        density = ClassDensity(features=tuple(map(fit_distribution, rows.T, with_zero)))
        densities.append(_with_correlation(density, rows) if correlated else density)
    return TwoClasses(text=densities[0], other=densities[1])


def fit_distribution(values: Array, with_zero: bool = False) -> Distribution:
    zero = 0.0
    if with_zero:
        zero, values = (np.sum(values == 0) + 1) / (len(values) + 2), values[values != 0]
    if len(values) < MIN_SAMPLES or values.std() < 1e-6:
        return Distribution(family="Gaussian", parameters=(values.mean() if len(values) else 0, 1), zero=zero)
    fits = [fit for family in FAMILIES if (fit := _fit(family, values, round(zero, DIGITS + 3)))]
    return max(fits, key=lambda fit: fit.log_density(values).sum())


def _fit(family: Family, values: Array, zero: float) -> Distribution | None:
    """The maximum-likelihood member of a family; None where the family cannot hold these values."""
    start: tuple[float, ...] = ()
    options: dict[str, Any] = {}
    if family == "GEV":
        shape, location, scale = _gev_estimate(values)
        start, options = (shape,), {"loc": location, "scale": scale, "optimizer": _SIMPLEX}
    elif family != "Gaussian":
        options = {"floc": 0} | ({"fscale": values.max() * BETA_ROOM} if family == "Beta" else {})
    try:
        with warnings.catch_warnings(action="ignore"):
            parameters = FAMILIES[family].fit(values, *start, **options)
        return Distribution(family=family, parameters=tuple(float(f"{p:.{DIGITS}g}") for p in parameters), zero=zero)
    except (ValueError, RuntimeError):
        return None


def _gev_estimate(values: Array) -> tuple[float, float, float]:
    """Hosking's estimate from L-moments; SciPy's search often goes astray from its own start."""
    mean, spread, skew = stats.lmoment(values, [1, 2, 3])
    z = 2 / (3 + skew) - np.log(2) / np.log(3)
    shape = 7.859 * z + 2.9554 * z**2
    scale = spread * shape / ((1 - 2**-shape) * special.gamma(1 + shape))
    return shape, mean - scale * (1 - special.gamma(1 + shape)) / shape, scale


_SIMPLEX = partial(optimize.fmin, xtol=1e-2, ftol=0.05, maxfun=300)  # SciPy's own tolerances take thrice as long


def _with_correlation(density: ClassDensity, rows: Array) -> ClassDensity:
    scores = density.normal_scores(rows)
    scores = (scores - scores.mean(axis=0)) / np.maximum(scores.std(axis=0), 1e-6)
    correlation = (1 - SHRINKAGE) * scores.T @ scores / len(scores)
    np.fill_diagonal(correlation, 1)
    return ClassDensity(features=density.features, correlation=correlation.round(DIGITS).tolist())
