"""The 8-bit networks against the originals that they are made from."""

from pathlib import Path

import numpy as np
import pytest

from indexer.networks.loading import load_network, shipped_network, start_network
from indexer.ocr.features import HEIGHT, QUICK_HEIGHT, Backbone, LinePicture
from indexer.ocr.scripts import ScriptNetwork
from indexer.ocr.sequences import Sequences
from tests.drawing import Text, draw_picture
from tests.ocr.lines import DEJAVU, LINES, font, line

TEXTS = [Text("Harbour news at 10:45", at=(20, 6), size=28)]
ORIGINALS = Path(__file__).parents[2] / "scripts" / "reader" / "originals"


@pytest.fixture(scope="module")
def own_networks():
    return Backbone(), ScriptNetwork(Sequences()), ScriptNetwork(Sequences(), ORIGINALS)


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


@pytest.mark.parametrize("height", [QUICK_HEIGHT, HEIGHT])
@pytest.mark.parametrize(("text", "name"), [*LINES[::3], LINES[-1], ("¡Hasta luego, amigo!", DEJAVU)])
def test_our_own_network_sees_what_its_original_does(own_networks, text, name, height):
    backbone, shipped, exact = own_networks
    picture = LinePicture(line(text, font=font(name), size=36))
    features = backbone.features(picture, picture.natural_steps, height)
    look, exact_look = shipped.look(features), exact.look(features)
    assert np.count_nonzero(exact_look.chances.argmax(axis=1)) >= len(text)
    assert np.abs(look.chances - exact_look.chances).max(axis=1).mean() < 0.02
    assert look.scripts == pytest.approx(exact_look.scripts, abs=0.03)


def test_the_detector_marks_what_the_original_does():
    picture = tones((384, 128))
    marked, exact = load_network("det").run(None, {"x": picture})[0] > 0.3, original("det", picture) > 0.3
    assert exact.sum() > 1000
    assert (marked & exact).sum() / (marked | exact).sum() > 0.9
