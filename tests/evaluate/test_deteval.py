"""DetEval on cases worked out on paper."""

import pytest

from indexer.evaluate.deteval import Score, deteval, pool
from indexer.model import Box


def span(left, right, top=0, bottom=10):
    return Box(left, top, right, bottom)


WORD = span(0, 100)


@pytest.mark.parametrize(
    ("words", "found", "recalled", "correct"),
    [
        pytest.param([WORD], [WORD], 1, 1, id="exact"),
        pytest.param([WORD], [span(0, 80)], 1, 1, id="recall of just 0.8"),
        pytest.param([WORD], [span(0, 79)], 0, 0, id="recall of 0.79"),
        pytest.param([WORD], [span(0, 250)], 1, 1, id="precision of just 0.4"),
        pytest.param([WORD], [span(0, 251)], 0, 0, id="precision under 0.4"),
        pytest.param([WORD], [WORD, span(200, 300)], 1, 1, id="a false box"),
        pytest.param([WORD], [span(0, 10), span(30, 100)], 0.8, 1.6, id="split, 0.1 + 0.7"),
        pytest.param([WORD], [span(0, 30), span(50, 99)], 0, 0, id="split, 0.3 + 0.49"),
        pytest.param([WORD], [WORD, WORD], 0.8, 1.6, id="found twice"),
        pytest.param([WORD], [WORD, span(99, 200)], 1, 1, id="grazed by another box"),
        pytest.param([span(0, 40), span(60, 100)], [WORD], 2, 1, id="a line of two words"),
        pytest.param([span(0, 80), span(90, 100)], [WORD], 2, 1, id="a long word does not take its line"),
        pytest.param([span(0, 19), span(80, 100)], [WORD], 0, 0, id="words fill 0.39 of the line"),
        pytest.param([span(0, 50), span(90, 140)], [WORD], 1, 1, id="a line that cuts its second word"),
        pytest.param([span(0, 40), span(60, 100)], [WORD, span(0, 40)], 0.8, 1.6, id="a box is used in one pass only"),
        pytest.param(
            [WORD, span(110, 200), span(210, 230)],
            [span(0, 50), span(50, 112), span(112, 230)],
            1.8,
            2.6,
            id="a matched box still counts as an overlap",
        ),
    ],
)
def test_matching(words, found, recalled, correct):
    assert deteval(words, found) == pytest.approx((recalled, len(words), correct, len(found)))


def test_boxes_on_ignored_text_count_for_nothing():
    ignored = [span(200, 300)]
    assert deteval([WORD], [WORD, span(210, 290)], ignored) == (1, 1, 1, 1)
    assert deteval([WORD], [WORD, span(290, 390)], ignored) == (1, 1, 1, 2)


def test_sums_are_pooled_before_they_are_divided():
    total = pool([Score(1, 1, 1, 1), Score(2, 9, 1, 3)])
    assert (total.recall, total.precision, total.harmonic_mean) == pytest.approx((0.3, 0.5, 0.375))


@pytest.mark.parametrize(("words", "found", "expected"), [([], [], 1), ([WORD], [], 0), ([], [WORD], 0)])
def test_empty_pictures(words, found, expected):
    assert deteval(words, found).harmonic_mean == expected
