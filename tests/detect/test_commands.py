"""`capdex detect`, `evaluate` and `train`, and `index` with a classical detector."""

import json
import shutil
import subprocess
import sys

import cv2
import numpy as np
import pytest

from indexer.evaluate.deteval import Score, deteval
from indexer.evaluate.plots import plot_scores
from indexer.model import Box
from pipelines.cli.app import main
from pipelines.training.svm import Classifier
from pipelines.training.tehsin import fit_cluster_choice
from tests.drawing import Text, draw_video


@pytest.fixture
def capdex(monkeypatch, capfd, tmp_path):
    """Run a command in a scratch folder: its exit code, output and messages."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("gc.freeze", lambda: None)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["capdex", *map(str, arguments)])
        with pytest.raises(SystemExit) as ending:
            main()
        return ending.value.code, *capfd.readouterr()

    return run


def objects(output):
    return [json.loads(line) for line in output.splitlines()]


def test_detect_names_a_bad_file_and_goes_on(capdex, labelled, page):
    code, output, messages = capdex("detect", "absent.png", labelled / "img_1.png", "--json")
    [found] = objects(output)
    assert (code, found["image"]) == (4, str(labelled / "img_1.png"))
    assert deteval(page(1)[1], [Box(*box) for box in found["boxes"]]).recall == 1
    assert "absent.png: No such file" in messages
    assert capdex("detect", "absent.png", "--detector", "tehsin")[0] == 2


@pytest.mark.parametrize(
    ("name", "steps"),
    [("tehsin", "stretched clusters filtered merged classified"), ("ghoshal", "clusters components text classified")],
)
def test_each_stage_is_drawn(capdex, labelled, tmp_path, name, steps):
    shutil.copy(labelled / "img_2.png", tmp_path / "img_1.png")
    options = "--detector", name, "--variant", "published", "--draw", "out"
    assert capdex("detect", labelled / "img_1.png", "img_1.png", *options)[0] == 0
    assert [path.stem.split("-")[-1] for path in sorted(tmp_path.glob("out/img_1.0*"))] == steps.split()
    for drawn in "out/img_1.boxes.png", "out/img_1-2.boxes.png":
        assert (cv2.imread(drawn) == (0, 200, 0)).all(axis=2).sum() > 200


def test_evaluate_scores_each_picture_then_all(capdex, labelled, tmp_path):
    for name in "img_0.png", "img_1.png", "gt_img_0.txt":
        shutil.copy(labelled / name, tmp_path)
    (tmp_path / "gt_img_1.txt").write_text((labelled / "gt_img_1.txt").read_text() + '390, 0, 399, 5, "absent"')
    code, output, _ = capdex("evaluate", ".", "--detector", "tehsin", "--json", "--plot", "scores.svg")
    recalls = [(row["image"], row["recall"]) for row in objects(output)]
    assert (code, recalls) == (0, [("img_0.png", 1), ("img_1.png", pytest.approx(2 / 3)), (None, 0.8)])
    assert "recall 80.00%" in (tmp_path / "scores.svg").read_text()
    assert capdex("evaluate", ".", "--detector", "tehsin")[1].splitlines()[-1].startswith(" 80.00%")


def test_the_plot_has_each_pictures_scores_and_their_histogram():
    each, binned = plot_scores([Score(1, 1, 1, 1), Score(1, 4, 1, 1)], "title").axes
    assert [line.get_ydata().tolist() for line in each.lines] == [[25, 100], [100, 100], [40, 100]]
    assert [bar.get_height() for bar in binned.containers[0]] == [0, 0, 1, 0, 0, 0, 0, 0, 0, 1]


@pytest.mark.parametrize(("name", "file"), [("tehsin", "tehsin.npz"), ("ghoshal", "ghoshal.json")])
def test_a_trained_model_serves_detect_and_index(capdex, labelled, page, tmp_path, name, file):
    assert capdex("train", labelled, "--detector", name)[0] == 0
    options = "--detector", name, "--detector-model", file
    picture, lines = page(8)  # later pages have smaller letters than the fitted size limits allow
    cv2.imwrite("unseen.png", picture)
    [found] = objects(capdex("detect", "unseen.png", "--json", *options)[1])
    assert deteval(lines, [Box(*box) for box in found["boxes"]]).recall == 1
    # The ground is plain because a model of eight pictures takes wide patterns for lines.
    draw_video(tmp_path / "clip.mp4", [Text("Floods close the coast road", 0.4, 1.6)])
    subprocess.run(
        [sys.executable, "-c", "from pipelines.cli.app import main; main()", "index", "clip.mp4", *options], check=True
    )
    assert [row["text"] for row in objects(capdex("export", "--format", "jsonl")[1])] == ["Floods close the coast road"]
    assert "exists" in capdex("train", labelled, "--detector", name)[2]


@pytest.mark.parametrize(
    ("options", "rows"),
    [
        (["--detector", "tehsin", "--kernels", "--out", "model.npz"], "RBF polynomial MLP linear"),
        (["--detector", "ghoshal", "--out", "model.json"], "AR OBR ER TH MIH MXH"),
    ],
)
def test_training_is_seeded_and_prints_the_papers_table(capdex, labelled, tmp_path, options, rows):
    results = []
    for _ in range(2):
        output = capdex("train", labelled, "--variant", "published", *options)[1]
        results.append((output, (tmp_path / options[-1]).read_bytes()))
    assert results[0] == results[1]
    assert [line.split()[0] for line in output.split("\n\n")[0].splitlines()[1:]] == rows.split()


def test_bootstrap_retrains_on_errors(monkeypatch):
    monkeypatch.setattr("pipelines.training.svm.FIRST_SAMPLES", 10)
    points = np.random.default_rng(0).normal(size=(2000, 2))
    labels = (points.prod(axis=1) > 0).astype(int)
    accuracy = []
    for rounds in 0, 2:
        monkeypatch.setattr("pipelines.training.svm.ROUNDS", rounds)
        accuracy.append(np.mean((Classifier(points, labels, 0).score(points) > 0) == labels))
    assert accuracy[1] > accuracy[0] + 0.03


def test_the_choice_of_k_is_fitted_to_where_three_clusters_helped():
    textures = np.column_stack([np.ones(10), np.arange(10), np.ones(10)])
    weights, threshold = fit_cluster_choice(textures, np.repeat([-3, 3], 5))
    assert (textures @ weights > threshold).tolist() == [False] * 5 + [True] * 5


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("detect x.png --variant published", "no variant"),
        ("detect x.png --detector tehsin --variant correlated", "no variant"),
        ("detect x.png --detector-model m.npz", "takes no model"),
        ("detect x.png --detector tehsin --draw LABELLED/img_0.png", "not a folder"),
        ("evaluate absent", "not a folder"),
        ("evaluate .", "no pictures"),
        ("evaluate LABELLED --plot scores.doc", "must end in"),
        ("train LABELLED --detector neural", "cannot train"),
        ("train LABELLED --detector tehsin --out absent/m.npz", "folder that exists"),
        ("train LABELLED --detector tehsin --part held-out", "at least 5 pictures"),
    ],
)
def test_mistakes_are_explained(capdex, labelled, arguments, message):
    code, output, messages = capdex(*(word.replace("LABELLED", str(labelled)) for word in arguments.split()))
    assert (code, output) == (2, "")
    assert message in messages
