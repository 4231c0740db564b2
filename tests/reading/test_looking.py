"""Where the detector is sent, and what becomes of a line that touches another."""

from fractions import Fraction
from itertools import product
from types import SimpleNamespace

import av
import numpy as np
import pytest

from indexer.model import Box
from indexer.track.gate import Gate
from indexer.track.history import Glance, History
from indexer.track.overlaps import claim
from indexer.track.strips import Strip, StripDetector
from indexer.video.frame import Frame, Geometry
from tests.drawing import Text, draw_frames
from tests.reading.scripted import OUTLINED, BrightDetector


def frames(texts, times):
    for time, picture in zip(times, draw_frames(texts, times, size=(640, 360)), strict=True):
        yield Frame(av.VideoFrame.from_ndarray(picture, "bgr24").reformat(format="yuv420p"), time, 0.04, Geometry())


def test_text_that_comes_just_as_its_place_is_examined_is_still_new_at_the_next_glance():
    history, gate = History(), None
    for frame in frames([Text("Boats stay in harbour", 1.5, 9)], [number / 6 for number in range(11)]):
        history.frames.append(frame)
        history.add_glance(Glance(frame, frame.time))
        gate = gate or Gate(history, lambda glance: glance.small)
        edges = gate.advance([])
        if frame.time <= 1.5:
            gate.mark_examined(frame.bounds)
    assert np.count_nonzero(edges.fresh) > 500


def test_a_cut_line_is_found_whole_without_searching_the_page_around_it():
    page = [Text("the tide turns at noon and again at night", at=(40, 10 + 28 * row), size=18) for row in range(12)]
    [frame] = frames(page, [0])
    strips, wanted = StripDetector(BrightDetector()), page[6].box(640, 360, 0)
    _, lines = strips.find(frame, Strip(wanted._replace(left=150, right=250).grown(0, 14), 1), [])
    assert any(wanted.covered_by(line) > 0.9 for line in lines)
    assert len(lines) <= 7


def still_track(box):
    return SimpleNamespace(box=box, style=OUTLINED, before=None, course=SimpleNamespace(moving=False))


def test_a_headline_leaves_out_the_small_logo_that_stood_before_it():
    [frame] = frames([], [0])
    logo = still_track(Box(14, 306, 66, 318))
    assert claim(Box(2, 300, 500, 324), [logo], frame).line == Box(73, 300, 500, 324)


def test_a_whole_column_takes_over_from_its_parts():
    [frame] = frames([], [0])
    parts = [still_track(Box(561, 41, 594, 77)), still_track(Box(553, 87, 603, 319))]
    assert claim(Box(558, 37, 599, 318), parts, frame).outgrown == parts


@pytest.mark.parametrize("aspect", [Fraction(1), Fraction(4, 3)])
@pytest.mark.parametrize("turns", list(product([False, True], repeat=3)))
def test_a_watched_row_is_the_same_as_in_the_whole_picture(aspect, turns):
    stored = np.random.default_rng(0).integers(0, 255, (48, 64, 3), np.uint8)
    frame = Frame(av.VideoFrame.from_ndarray(stored, "bgr24"), 0, 0.04, Geometry(aspect, *turns))
    assert np.array_equal(frame.gray_rows(5, 20), frame.gray[5:20])


def test_a_large_caption_keeps_the_letters_that_cover_a_small_sign():
    [frame] = frames([], [0])
    line = Box(70, 200, 560, 300)
    assert claim(line, [still_track(Box(80, 210, 150, 232))], frame).line == line
