"""Each formula of Tehsin et al., on cases worked out on paper or against another library."""

import math

import cv2
import numpy as np
import pytest
from skimage.color import deltaE_ciede94
from skimage.feature import graycomatrix, graycoprops
from sklearn.svm import SVC

from indexer.detect.components import find_components, nearest_centre
from indexer.detect.tehsin import features, merging, splitting
from indexer.detect.tehsin.directions import edge_directions
from indexer.detect.tehsin.model import Recipe
from indexer.detect.tehsin.svm import Svm
from tests.detect.masks import mask

EH = mask(
    "###.#.#",
    "#...#.#",
    "###.###",
    "#...#.#",
    "###.#.#",
)


def test_texture_of_stripes():
    # Across, the pairs are (0, 7) and (7, 0); down, (0, 0) and (7, 7) in the ratio 3 : 2.
    stripes = np.tile(np.uint8([0, 255, 0, 255, 0]), (4, 1))
    assert splitting.texture(stripes) == pytest.approx((0.6**2 + 0.4**2, math.log(2), 49))
    assert splitting.cluster_count(stripes, (0, 0, 1), 48) == 3
    assert splitting.cluster_count(stripes, (0, 0, 1), 50) == 2


def test_texture_is_the_greatest_over_four_directions():
    grey = cv2.blur(np.random.default_rng(0).integers(256, size=(30, 40), dtype=np.uint8), (3, 1))
    matrix = graycomatrix(grey // 32, [1], np.arange(4) * np.pi / 2, levels=8, normed=True)
    expected = [graycoprops(matrix, name).max() for name in ("ASM", "entropy", "contrast")]
    assert splitting.texture(grey) == pytest.approx(expected)


def test_contrast_stretching_follows_equations_4_and_5():
    picture = np.random.default_rng(0).integers(60, 200, (40, 40, 3), dtype=np.uint8)
    stretched = splitting.stretch_contrast(picture, 20, 1)
    for channel in range(3):
        plane = picture[..., channel].astype(float)
        window = plane[10:30, 10:30]
        greys = np.array([plane.min(), plane[20, 20], plane.max()])
        low, own, high = 1 / (1 + np.exp((window.mean() - greys) / window.std()))
        assert stretched[20, 20, channel] == pytest.approx(255 * (own - low) / (high - low), abs=0.51)


def test_a_flat_picture_is_not_stretched():
    assert (splitting.stretch_contrast(np.full((9, 9, 3), 77, np.uint8), 20, 20) == 77).all()


def test_k_means_separates_colours_of_one_lightness():
    picture = np.repeat(np.uint8([[(0, 0, 255), (0, 146, 0), (127, 127, 127)]]), 10, axis=1).repeat(10, axis=0)
    lab = splitting.to_lab(picture)
    assert lab[0, 0] == pytest.approx((53.2, 80.1, 67.2), abs=1)
    clusters = nearest_centre(lab, splitting.k_means(lab, 3))
    assert sorted(clusters[0, ::10]) == [0, 1, 2]
    assert (clusters == clusters[0, ::10].repeat(10)).all()


def test_stroke_widths_of_a_bar_and_of_a_lollipop():
    clusters = np.zeros((40, 220), np.uint8)
    clusters[2:7, 10:210] = clusters[25, 30:45] = clusters[15:36, 10:31] = 1
    components = find_components(clusters)
    lab = np.dstack([clusters * 50.0] * 3)
    width, variation, colour = splitting.measure_strokes(components, np.flatnonzero(components.cluster == 1), lab)
    assert (width[0], variation[0]) == (5, 0)
    assert variation[1] > 1
    assert (colour == 50).all()


def test_cie94():
    first, second = np.array([[50.0, 30, 40], [20, 0, 0]]), np.array([[55.0, 40, 30], [50, 0, 0]])  # equal chromas
    assert merging.cie94(first, second) == pytest.approx(deltaE_ciede94(first, second))


def test_mamdani_rules():
    small = np.array([[1, 1, 1, 1], [1, 0, 1, 1], [0, 1, 0, 1], [1, 1, 1, 0.7], [1, 1, 0.7, 0.7], [1, 1, 1, 0.3]])
    sure, one_large, two_large, one_doubt, two_doubts, grave_doubt = merging.merge_probability(small)
    assert (sure, one_large, two_large) == pytest.approx((0.85, 0.25, 0.15))  # the triangles' centroids, sampled
    assert one_doubt > two_doubts > 0.5 > grave_doubt


@pytest.mark.parametrize(
    ("box", "lightness", "merged"),
    [
        ((14, 0, 24, 20), 50, True),
        ((14, 6, 24, 20), 55, True),
        ((14, 0, 24, 20), 80, False),
        ((14, 7, 24, 12), 50, False),
        ((14, 12, 24, 32), 50, False),
        ((42, 0, 52, 20), 50, False),
    ],
    ids=["alike", "x-height", "colour", "height", "offset", "gap"],
)
def test_each_factor_can_keep_components_apart(box, lightness, merged):
    colours = np.array([[50.0, 0, 0], [lightness, 0, 0]])
    first, second = merging.merge(np.array([(0, 0, 10, 20), box]), colours, 0, Recipe().ramps)
    assert (first == second) == merged


def test_the_six_features_of_two_letters():
    columns, rows = features.radon(EH)
    assert (columns.tolist(), rows.tolist()) == ([5, 3, 3, 0, 5, 1, 5], [3, 6, 3])
    characters = 7 / 3  # 5/3 * 7/5
    assert features.feature_vector(EH) == pytest.approx(
        (
            (2 + 0 + 3 + 5 + 4 + 4) / (5 * characters),
            4 * 2 / characters,  # about the mean of 22/7, the signs are + - - - + - +
            (3 + 3) / 7,
            2 * 2 / characters,
            1,
            4 / 5,  # the middle row has two strokes, fewer than 7/3
        )
    )


def test_transitions_count_strokes_that_touch_the_border():
    assert features.transitions(EH).tolist() == [1, 3, 3, 0, 1, 1, 1]
    comb = mask(*["##.", "#.."] * 5)
    assert features.vertical_spread(comb) == 1 / 2  # one stroke, five strokes, and an empty column
    assert features.character_count(10, 3) == 1


def test_a_slanted_line_is_levelled_and_a_tall_one_is_not():
    slanted = cv2.line(np.zeros((50, 120), np.uint8), (5, 5), (115, 45), 1, 5)
    assert features.align(slanted).shape == pytest.approx((7, 123), abs=2)
    assert features.align(np.ascontiguousarray(slanted.T)).shape == (120, 50)


def test_the_stored_machine_scores_as_the_library_does():
    points = np.random.default_rng(0).normal(size=(600, 4))
    library = SVC(gamma=1).fit((points - 1) * 0.5, np.linalg.norm(points, axis=1) < 2)
    own = Svm(np.ones(4), np.full(4, 0.5), library.support_vectors_, library.dual_coef_[0], library.intercept_)
    assert own.score(points) == pytest.approx(library.decision_function((points - 1) * 0.5), abs=1e-4)


def test_appearance_is_the_same_for_dark_and_light_ink_and_beside_any_other_line():
    lab = np.dstack([np.pad(EH.repeat(3, 0).repeat(3, 1), 20) * np.float32(60)] * 3)
    lines = np.array([[20.0, 20, 41, 35], [0, 0, 50, 40]])
    light = edge_directions(lab, lines, np.full((2, 3), 60.0))
    dark = edge_directions(60 - lab, lines[:1], np.zeros((1, 3)))
    assert dark[0] == pytest.approx(light[0], abs=0.02)
