import itertools

import numpy as np
import pytest
from scipy import ndimage, sparse

from indexer.detect.boxes import connect, shared_height, shared_width, side_by_side
from indexer.detect.components import find_components
from indexer.detect.lines import choose_lines, finish
from indexer.model import Box
from pipelines.training.labels import NOT_TEXT, TEXT, UNSURE, label_components, label_lines

NONE = np.zeros((0, 4))


@pytest.mark.parametrize("seed", range(5))
def test_neighbours_and_groups_are_those_of_a_plain_scan(seed):
    random = np.random.default_rng(seed)
    corners = random.uniform(0, 200, (120, 2))
    boxes, layer = np.hstack([corners, corners + random.lognormal(2, 0.8, (120, 2))]), random.integers(2, size=120)
    one, other = side_by_side(boxes, 5, layer)
    assert sorted(map(sorted, zip(one, other, strict=True))) == [
        [a, b]
        for a, b in itertools.combinations(range(120), 2)
        if layer[a] == layer[b] and shared_height(boxes[a], boxes[b]) > 0 and shared_width(boxes[a], boxes[b]) >= -5
    ]
    graph = sparse.coo_array((np.ones(len(one)), (one, other)), (120, 120))
    assert (connect(120, one, other) == sparse.csgraph.connected_components(graph, directed=False)[1]).all()


def test_components_are_those_of_each_cluster():
    clusters = np.random.default_rng(0).choice(np.uint8([0, 1, 3]), (30, 40))
    found = find_components(clusters)
    expected = set()
    for cluster in 0, 1, 3:
        labels, _ = ndimage.label(clusters == cluster, np.ones((3, 3)))
        for number, (rows, columns) in enumerate(ndimage.find_objects(labels), 1):
            expected.add((cluster, np.sum(labels == number), columns.start, rows.start, columns.stop, rows.stop))
    assert set(zip(found.cluster, found.areas, *found.boxes.T, strict=True)) == expected
    assert (found.cluster[found.labels] == clusters).all()


def test_pieces_become_one_line_and_rivals_are_dropped():
    scored = {
        (0, 0, 100, 20): 2,
        (110, 2, 200, 22): 1,  # the next word
        (205, 0, 220, 20): -0.1,  # too weak to stand alone, but on the line
        (0, 0, 200, 50): 0.5,  # both lines at once
        (0, 30, 150, 50): 1,
        (0, 80, 20, 100): -0.1,
    }
    lines = choose_lines(np.array(list(scored), float), np.array(list(scored.values())), 0)
    assert sorted(lines.tolist()) == [[0, 0, 220, 22], [0, 30, 150, 50]]


def test_margins_stop_at_the_next_line_and_at_the_edge():
    lines = np.array([(20.0, 62, 195, 112), (20, 10, 100, 60)])
    assert finish(lines, (114, 200)) == [Box(11, 6, 109, 61), Box(11, 61, 200, 114)]


def test_labels_of_lines():
    words = np.array([(0.0, 0, 50, 20), (60, 0, 100, 20), (0, 30, 100, 50)])
    labels = {
        (0, 0, 100, 20): TEXT,
        (60, 0, 100, 20): TEXT,
        (0, 0, 80, 20): UNSURE,  # cuts a word
        (0, 0, 100, 50): NOT_TEXT,  # two lines
        (0, 8, 100, 14): NOT_TEXT,  # a row of counters
        (200, 0, 300, 20): NOT_TEXT,
        (200, 30, 300, 50): UNSURE,  # on ignored text
    }
    found = label_lines(np.array(list(labels), float), words, np.array([(200.0, 30, 300, 50)]))
    assert found.tolist() == list(labels.values())


def test_only_the_letters_of_a_words_main_cluster_are_text():
    letter, counter, dot, outside = (0, 0, 15, 20), (4, 5, 10, 15), (20, 0, 23, 3), (60, 0, 75, 20)
    boxes, word = np.array([letter, counter, dot, outside]), np.array([(0.0, 0, 50, 20)])
    found = label_components(boxes, np.array([150, 60, 9, 150]), np.array([1, 0, 1, 1]), word, NONE)
    assert found.tolist() == [TEXT, NOT_TEXT, NOT_TEXT, NOT_TEXT]
