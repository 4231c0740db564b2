"""The shipped detectors, whole."""

import json
import pickle
import subprocess
import sys

import cv2
import numpy as np
import pytest

from indexer.detect.registry import create_detector, shipped_model
from indexer.errors import InputError
from indexer.evaluate.deteval import deteval, pool
from pipelines.pictures import picture_detector

CLASSICAL = ["tehsin", "ghoshal"]
PLAIN_VARIANTS = [("tehsin", "published"), ("ghoshal", "published"), ("ghoshal", "correlated")]


@pytest.mark.parametrize("name", [*CLASSICAL, "neural"])
def test_each_line_gets_one_box(page, name):
    detector = picture_detector(name)
    total = pool(deteval(lines, detector.detect(picture)) for picture, lines in map(page, range(6)))
    assert total.recall == 1
    assert total.precision >= 0.85


@pytest.mark.parametrize(("name", "variant"), PLAIN_VARIANTS)
def test_the_papers_own_methods_find_clean_text(page, name, variant):
    picture, lines = page(7)
    assert deteval(lines[:1], picture_detector(name, variant=variant).detect(picture[:55])).recall >= 0.8


@pytest.mark.parametrize("name", CLASSICAL)
def test_boxes_are_repeatable_and_in_the_pixels_of_a_picture_that_had_to_be_reduced(page, name, monkeypatch):
    picture, lines = page(3)
    detector = create_detector(name)
    assert detector.detect(picture) == detector.detect(picture)
    monkeypatch.setattr("indexer.detect.components.MAX_PIXELS", picture.size // 3)
    found = detector.detect(cv2.resize(picture, None, fx=3, fy=3))
    assert deteval([line.scaled(3) for line in lines], found).recall == 1


@pytest.mark.parametrize("name", CLASSICAL)
def test_very_large_letters(page, name):
    picture, lines = page(1)
    found = create_detector(name).detect(cv2.resize(picture[:, :200], None, fx=8, fy=8, interpolation=cv2.INTER_CUBIC))
    assert deteval([line._replace(right=200).scaled(8) for line in lines], found).recall == 1


def test_candidates_beyond_the_limit_keep_their_first_score(page, monkeypatch):
    monkeypatch.setattr("indexer.detect.tehsin.detector.MAX_DESCRIBED", 2)
    picture, lines = page(2)
    assert deteval(lines, create_detector("tehsin").detect(picture)).recall == 1


@pytest.mark.parametrize(("name", "variant"), [("tehsin", None), ("ghoshal", None), ("neural", None), *PLAIN_VARIANTS])
def test_empty_and_tiny_pictures_have_no_text(name, variant):
    detector = picture_detector(name, variant=variant)
    noise = np.random.default_rng(0).integers(256, size=(50, 50, 3), dtype=np.uint8)
    for picture in np.zeros((40, 300, 3), np.uint8), noise[:1, :1], noise[:1], noise[:, :1], noise[:3, :4]:
        assert detector.detect(picture) == []


def test_detecting_imports_no_training_library():
    code = (
        "import sys; from indexer.detect.registry import create_detector as c; c('tehsin'); c('ghoshal');"
        "print([name for name in ('sklearn', 'scipy.stats', 'matplotlib', 'onnxruntime') if name in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"


@pytest.mark.parametrize("name", CLASSICAL)
def test_files_that_are_not_the_detectors_model(tmp_path, name):
    own, others = (shipped_model(n, "improved").read_bytes() for n in sorted(CLASSICAL, key=lambda n: n != name))
    for content in b"", b"{}", pickle.dumps([1]), own[: len(own) // 2], others:
        (tmp_path / "model").write_bytes(content)
        with pytest.raises(InputError, match=f"not a model from `capdex train {name}`"):
            create_detector(name, tmp_path / "model")
    with pytest.raises(InputError, match="No such file"):
        create_detector(name, tmp_path / "absent")


@pytest.mark.parametrize("change", [{"svm_vectors": np.zeros((3, 2))}, {"svm_bias": np.array([{}], object)}])
def test_arrays_that_do_not_fit_or_need_unpickling_are_refused(tmp_path, change):
    with np.load(shipped_model("tehsin", "published")) as arrays:
        np.savez(tmp_path / "model.npz", **{**arrays, **change})
    with pytest.raises(InputError, match="not a model"):
        create_detector("tehsin", tmp_path / "model.npz")


def test_impossible_parameters_are_refused(tmp_path):
    model = json.loads(shipped_model("ghoshal", "published").read_bytes())
    model["components"]["text"]["features"][0]["parameters"][-1] = -1
    (tmp_path / "model.json").write_text(json.dumps(model))
    with pytest.raises(InputError, match="not the parameters of"):
        create_detector("ghoshal", tmp_path / "model.json")
