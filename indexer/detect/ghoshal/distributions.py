"""Section 4: a distribution for each feature of each class, and the product rule."""

from typing import Self

import numpy as np
from pydantic import Field, model_validator
from scipy import special

from indexer.detect.boxes import Array
from indexer.detect.ghoshal.families import SHAPES, Family, standard_cdf, standard_log_density
from indexer.detect.parameters import Parameters

LOG_FLOOR = -12  # one value outside a distribution's support must not veto all the other features
TAIL = 1e-4  # likewise for the copula: no value counts as rarer than this


class Distribution(Parameters):
    family: Family
    parameters: tuple[float, ...]  # SciPy's: shapes, location, scale
    zero: float = Field(default=0, ge=0, lt=1)  # the probability of exactly 0, as for a letter without holes

    @model_validator(mode="after")
    def _is_of_its_family(self) -> Self:
        positive = self.parameters[-1:] + (() if self.family == "GEV" else self.parameters[:-2])
        if len(self.parameters) != SHAPES[self.family] + 2 or min(positive) <= 0:
            raise ValueError(f"these are not the parameters of a {self.family} distribution")
        return self

    def log_density(self, values: Array) -> Array:
        *shapes, location, scale = self.parameters
        density = standard_log_density(self.family, (values - location) / scale, shapes) - np.log(scale)
        if self.zero:
            density = np.where(values == 0, np.log(self.zero), density + np.log1p(-self.zero))
        return np.clip(density, LOG_FLOOR, -LOG_FLOOR)

    def normal_score(self, values: Array) -> Array:
        """The standard normal value with the same share of its distribution below it."""
        *shapes, location, scale = self.parameters
        below = standard_cdf(self.family, (values - location) / scale, shapes)
        if self.zero:
            below = np.where(values == 0, self.zero / 2, self.zero + (1 - self.zero) * below)
        return special.ndtri(np.clip(below, TAIL, 1 - TAIL))


class ClassDensity(Parameters):
    features: tuple[Distribution, ...]
    correlation: tuple[tuple[float, ...], ...] | None = None  # of the normal scores; None: independent, as published

    @model_validator(mode="after")
    def _is_a_correlation(self) -> Self:
        if self.correlation is not None and np.linalg.cholesky(self.correlation).shape[0] != len(self.features):
            raise ValueError("the correlation does not fit the features")
        return self

    def log_density(self, rows: Array) -> Array:
        """The logarithm of Eq. 3, times the density of a Gaussian copula if the features are correlated."""
        total = np.sum([own.log_density(values) for own, values in zip(self.features, rows.T, strict=True)], axis=0)
        if self.correlation is None:
            return total
        scores = self.normal_scores(rows)
        excess = np.linalg.inv(self.correlation) - np.eye(len(self.features))
        return total - ((scores @ excess * scores).sum(axis=1) + np.linalg.slogdet(self.correlation)[1]) / 2

    def normal_scores(self, rows: Array) -> Array:
        return np.column_stack([own.normal_score(values) for own, values in zip(self.features, rows.T, strict=True)])


class TwoClasses(Parameters):
    text: ClassDensity
    other: ClassDensity

    def score(self, features: Array) -> Array:
        """The log-likelihood ratio of each row: positive where text has the greater density."""
        return self.text.log_density(features) - self.other.log_density(features)
