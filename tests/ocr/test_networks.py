"""The 8-bit networks against the originals that they are made from."""

import numpy as np

from indexer.networks.loading import load_network, shipped_network, start_network
from tests.drawing import Text, draw_picture

TEXTS = [Text("Harbour news at 10:45", at=(20, 6), size=28)]


def tones(size):
    picture = draw_picture(TEXTS, size=size, background="moving")
    return picture.transpose(2, 0, 1)[None].astype(np.float32) / 127.5 - 1


def original(task, picture):
    return start_network(shipped_network(task).read_bytes()).run(None, {"x": picture})[0]


def test_the_two_halves_of_the_reader_read_what_the_original_does():
    picture, letters = tones((384, 48)), load_network("letters")
    features = load_network("features").run(None, {"x": picture})
    (chances,) = letters.run(None, {letters.get_inputs()[0].name: features[-1]})
    exact = original("rec", picture)
    assert np.count_nonzero(exact.argmax(axis=2)) > 15
    assert (chances.argmax(axis=2) == exact.argmax(axis=2)).mean() > 0.93
    assert np.abs(chances - exact).max(axis=2).mean() < 0.05


def test_the_detector_marks_what_the_original_does():
    picture = tones((384, 128))
    marked, exact = load_network("det").run(None, {"x": picture})[0] > 0.3, original("det", picture) > 0.3
    assert exact.sum() > 1000
    assert (marked & exact).sum() / (marked | exact).sum() > 0.9
