"""The paper's five families of distribution, at location 0 and scale 1, with SciPy's shape parameters.

Written out because `scipy.stats` spends half a second on its import and 0.2 ms on each call, which would be
most of the time that a strip of video takes.
"""

from collections.abc import Sequence
from typing import Literal

import numpy as np
from scipy import special

from indexer.detect.boxes import Array

Family = Literal["Beta", "Gaussian", "Gamma", "log-normal", "GEV"]
SHAPES: dict[Family, int] = {"Beta": 2, "Gaussian": 0, "Gamma": 1, "log-normal": 1, "GEV": 1}

_LOG_ROOT_TWO_PI = np.log(2 * np.pi) / 2


@np.errstate(all="ignore")
def standard_log_density(family: Family, x: Array, shapes: Sequence[float]) -> Array:
    match family:
        case "Beta":
            density = (shapes[0] - 1) * np.log(x) + (shapes[1] - 1) * np.log1p(-x) - special.betaln(*shapes)
        case "Gaussian":
            density = -x * x / 2 - _LOG_ROOT_TWO_PI
        case "Gamma":
            density = (shapes[0] - 1) * np.log(x) - x - special.gammaln(shapes[0])
        case "log-normal":
            density = -np.square(np.log(x) / shapes[0]) / 2 - np.log(shapes[0] * x) - _LOG_ROOT_TWO_PI
        case "GEV":
            exponent = _gev_exponent(x, shapes[0])
            density = (1 - shapes[0]) * exponent - np.exp(exponent)
    return np.where(np.isfinite(density), density, -np.inf)  # not finite: outside the support


@np.errstate(all="ignore")
def standard_cdf(family: Family, x: Array, shapes: Sequence[float]) -> Array:
    match family:
        case "Beta":
            return special.betainc(*shapes, np.clip(x, 0, 1))
        case "Gaussian":
            return special.ndtr(x)
        case "Gamma":
            return special.gammainc(shapes[0], np.maximum(x, 0))
        case "log-normal":
            return special.ndtr(np.log(np.maximum(x, 0)) / shapes[0])
        case "GEV":
            return np.exp(-np.exp(_gev_exponent(x, shapes[0])))


def _gev_exponent(x: Array, shape: float) -> Array:
    return np.log1p(np.maximum(-shape * x, -1)) / shape if shape else -x
