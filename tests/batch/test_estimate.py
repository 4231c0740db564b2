import random
from itertools import islice

import pytest

import pipelines
from indexer.store.writer import Writer
from pipelines.batch import estimation
from pipelines.batch.sampling import Sample
from tests.batch.conftest import SEGMENTED
from tests.batch.support import capdex


def test_a_sample_finds_the_total_and_knows_its_error():
    misses = 0
    for seed in range(50):
        draw = random.Random(seed)
        weights = [draw.lognormvariate(0, 1) for _ in range(500)]
        values = [weight * draw.uniform(0.2, 3) for weight in weights]
        sample = Sample(weights)
        total, error = sample.total({part: values[part] for part in islice(sample, 30)})
        assert error < 0.15 * total
        misses += abs(total - sum(values)) > 2 * error
    assert misses <= 5


def test_a_sample_of_everything_is_exact():
    sample = Sample([1, 5, 2])
    assert sample.total(dict.fromkeys(sample, 4)) == (12, 0)


def test_an_estimate_measures_and_stores_nothing(videos, db, undisturbed, tmp_path):
    (videos / "empty.mp4").touch()
    estimate = pipelines.estimate(videos, db, settings=SEGMENTED)
    assert list(tmp_path.iterdir()) == [videos]
    assert (estimate.files, estimate.unreadable, estimate.video_seconds) == (2, 1, pytest.approx(9.6))
    assert estimate.seconds > 0
    assert estimate.disk_bytes == pytest.approx(undisturbed.stat().st_size, rel=0.25)
    Writer(db).close()
    assert estimate.disk_bytes > db.stat().st_size


def test_files_that_are_not_opened_count_like_the_others(originals, tmp_path, db, monkeypatch):
    for number in range(6):
        (tmp_path / f"{number}.mp4").write_bytes((originals / "short.mp4").read_bytes())
    monkeypatch.setattr(estimation, "_FILES_OPENED", 2)
    estimate = pipelines.estimate(tmp_path, db, settings=SEGMENTED)
    assert (estimate.files, estimate.video_seconds, estimate.sampled_seconds) == pytest.approx((6, 9.6, 3.2))


def test_the_command_says_when_there_is_nothing_to_read(indexed):
    before = indexed.read_bytes()
    assert capdex("index", "--estimate", "--db", indexed).stdout == "Files to read  0 (besides 2 unchanged)\n"
    assert indexed.read_bytes() == before
