"""Accuracy on a seeded set of varied programmes, through the real decoder and networks."""

from dataclasses import asdict

import pytest

from scripts.programmes import GENRES, draw_programme
from scripts.scoring import Tally, score


@pytest.mark.parametrize("genre", GENRES)
def test_accuracy_holds(tmp_path, read_file, genre):
    tally = Tally()
    for seed in range(2):
        path, truth = draw_programme(tmp_path, genre, seed)
        tally += score(truth, [asdict(caption) for caption in read_file(path)])
    assert tally.f1 >= 0.97
    assert tally.exact >= 0.95 * tally.cuts
    assert tally.right_kind >= 0.95 * tally.matched


@pytest.mark.parametrize(("genre", "seed"), [("film", 2), ("short", 3), ("lecture", 4), ("news", 5)])
def test_cutting_a_video_at_any_time_changes_no_caption(tmp_path, read_file, genre, seed):
    path, _ = draw_programme(tmp_path, genre, seed)

    def captions(seconds):
        found = sorted(read_file(path, segment_seconds=seconds), key=lambda caption: (caption.text, caption.start))
        # A ticker's times are worked out from its speed, to within a few frames.
        return [
            (each.text, each.kind, pytest.approx((each.start, each.end), abs=0.2 if each.kind == "ticker" else 0))
            for each in found
        ]

    whole = [(text, kind, times.expected) for text, kind, times in captions(60)]
    for seconds in (2, 3) if genre == "news" else (1, 2, 3):  # a ticker takes over a second to be known as one
        assert whole == captions(seconds)
