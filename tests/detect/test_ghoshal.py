"""Each formula of Ghoshal and Dhara, on cases worked out on paper or against another library."""

import math

import numpy as np
import pytest
from scipy import stats

from indexer.detect.components import find_components
from indexer.detect.ghoshal import segmentation
from indexer.detect.ghoshal.candidates import group_into_lines
from indexer.detect.ghoshal.distributions import LOG_FLOOR, ClassDensity, Distribution
from indexer.detect.ghoshal.features import component_features
from pipelines.training.distributions import FAMILIES, fit_classes, fit_distribution
from pipelines.training.run import describe
from tests.detect.masks import mask

STANDARD = Distribution(family="Gaussian", parameters=(0, 1))
EXAMPLES = [
    ("Beta", (4, 1.5, 0, 2)),
    ("Gaussian", (-1, 2)),
    ("Gamma", (1.5, 0, 2)),
    ("log-normal", (1.2, 0, 3)),
    ("GEV", (-0.4, 0.5, 1)),
    ("GEV", (0.6, 0.5, 1)),
]


def features_of(*rows):
    components = find_components(np.pad(mask(*rows), 1))
    return component_features(components, np.flatnonzero(components.cluster == 1)).tolist()


def test_variance_and_edge_density_at_a_step():
    step = np.zeros((30, 30), np.uint8)
    step[:, 15:] = 70
    assert segmentation.local_variance(step)[15, 15] == pytest.approx(21 * 40**2 + 28 * 30**2, rel=1e-4)  # mean 40
    assert segmentation.edge_density(step)[15, 15] == 13 * 2 * 4 * 70  # two columns of 13, each with Sobel's 4 * 70
    pixels = segmentation.pixel_features(np.dstack([step * 0, step * 0, step]), 0.5)
    assert pixels[15, 29] == pytest.approx((70 / 255, 0, 0, 0, 0), abs=1e-4)
    assert pixels.max(axis=(0, 1))[3:] == pytest.approx((0.5, 0.5))


def test_fuzzy_c_means():
    assert segmentation.memberships(np.array([[0.0], [3]]), np.array([[1.0]])).ravel() == pytest.approx((0.8, 0.2))
    pixels = np.random.default_rng(0).normal(np.repeat([0.1, 0.5, 0.9], 20)[:, None, None], 0.02, (60, 60, 5))
    assert np.sort(segmentation.fuzzy_c_means(pixels, 3)[:, 0]) == pytest.approx((0.1, 0.5, 0.9), abs=0.01)


def test_features_of_a_letter_with_two_holes():
    [letter] = features_of("####", "#.##", "####", "#..#", "#..#", "####")
    # 19 pixels, each on the boundary, and 5 of background; the shorter run is 1 for 12 of them.
    assert letter == pytest.approx([6 / 4, 19 / 5, 19 / math.sqrt(19), 1, 1 / 19, 4 / 19])


def test_features_of_a_solid_bar():
    assert features_of("#####", "#####", "#####") == [pytest.approx([3 / 5, 15, 12 / math.sqrt(15), 3, 0, 0])]


def test_a_hole_belongs_to_the_ring_and_not_to_its_island():
    ring, island = features_of("#####", "#...#", "#.#.#", "#...#", "#####")
    assert (ring[4:], island[4:]) == ([8 / 16, 8 / 16], [0, 0])


@pytest.mark.parametrize(("family", "parameters"), [*EXAMPLES, ("GEV", (0, 0.5, 1))])
def test_densities_are_scipys(family, parameters):
    values = np.linspace(-5, 9, 38)
    own, scipys = Distribution(family=family, parameters=parameters), FAMILIES[family](*parameters)
    assert own.log_density(values) == pytest.approx(np.maximum(scipys.logpdf(values), LOG_FLOOR))
    assert stats.norm.cdf(own.normal_score(values)) == pytest.approx(scipys.cdf(values), abs=2e-4)


@pytest.mark.parametrize(("family", "parameters"), EXAMPLES)
def test_the_most_likely_family_is_the_one_that_the_values_came_from(family, parameters):
    true = FAMILIES[family](*parameters)
    values = true.rvs(4000, random_state=1)
    fitted = fit_distribution(values)
    assert fitted.family == family or family == "Beta"  # whose upper end is not fitted
    assert fitted.log_density(values).mean() == pytest.approx(true.logpdf(values).mean(), abs=0.03)


def test_no_hole_has_its_own_probability():
    fitted = fit_distribution(np.r_[np.zeros(599), stats.gamma.rvs(3, size=399, random_state=0)], with_zero=True)
    assert fitted.log_density(np.zeros(1)) == pytest.approx(math.log(0.6))
    assert np.exp(fitted.log_density(np.arange(0.005, 30, 0.01))).sum() * 0.01 == pytest.approx(0.4, abs=0.005)


def test_the_product_rule_and_the_copula():
    point = np.array([[1.0, 2.0]])
    assert ClassDensity(features=(STANDARD,) * 2).log_density(point) == pytest.approx(-2.5 - math.log(2 * math.pi))
    correlation = (1, 0.6), (0.6, 1)
    joint = ClassDensity(features=(STANDARD,) * 2, correlation=correlation)
    assert joint.log_density(point) == pytest.approx(stats.multivariate_normal(cov=correlation).logpdf(point))


def test_only_the_copula_sees_classes_that_differ_in_correlation():
    random = np.random.default_rng(0)
    labels, first = np.arange(2000) % 2, random.normal(size=2000)
    rows = np.column_stack([first, first * (2 * labels - 1) + random.normal(0, 0.2, 2000)])
    independent, correlated = (np.mean((fit_classes(rows, labels, 0, c).score(rows) > 0) == labels) for c in (0, 1))
    assert independent < 0.6 < 0.9 < correlated


def test_parameters_are_printed_as_the_paper_writes_them():
    assert describe(Distribution(family="GEV", parameters=(-0.17, 1.1, 0.39))) == "GEV (ξ = 0.17, σ = 0.39, μ = 1.1)"
    log_normal = Distribution(family="log-normal", parameters=(0.06, 0, math.exp(2.17)), zero=0.25)
    assert describe(log_normal) == "log-normal (α = 2.17, β = 0.06); none: 25%"


def test_lines_are_of_neighbours_in_one_cluster():
    boxes = np.array(
        [(0, 0, 10, 20), (14, 6, 24, 20), (40, 0, 50, 20), (90, 0, 99, 20), (0, 24, 10, 44), (52, 0, 60, 20)]
    )
    assert group_into_lines(boxes, np.array([0, 0, 0, 0, 0, 1])).tolist() == [0, 0, 0, 1, 2, 3]
