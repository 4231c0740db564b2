"""The tracker and the transcriber, with a scripted detector and reader."""

from dataclasses import replace
from functools import reduce

import numpy as np
import pytest

from indexer.model import Box, Change, Motion
from indexer.transcribe.transcriber import Transcriber
from tests.drawing import Text
from tests.reading.scripted import BrightDetector, ScriptedReader, reading, sightings_of


def times(sightings):
    return [(round(each.piece.start, 2), round(each.piece.end, 2)) for each in sightings]


def drawn(texts):
    return [(round(text.start, 2), round(text.end, 2)) for text in texts]


def test_a_line_that_cuts_in_is_clear_from_its_first_frame():
    [sighting] = sightings_of([Text("Boats stay in harbour", 0.52, 1.68)], 2.2)
    piece = sighting.piece
    assert (piece.start, piece.moment, piece.end) == pytest.approx((0.52, 0.52, 1.68))
    assert (piece.came, piece.went, piece.motion) == (Change.AT_ONCE, Change.AT_ONCE, Motion.STILL)


def test_a_line_that_fades_in_has_its_moment_when_it_is_clear():
    text = Text("Boats stay in harbour", 0.4, 3.4, opacity=lambda age: min(age, 1, 3 - age))
    [sighting] = sightings_of([text], 3.8)
    assert (sighting.piece.came, sighting.piece.went) == (Change.FADE, Change.FADE)
    assert sighting.piece.start < 0.8 and 1.1 < sighting.piece.moment < 1.6


def test_a_line_that_comes_and_goes_with_its_shot_says_so():
    def shots(time):
        return np.full((360, 640, 3), 120 if 1 <= round(time, 3) < 2 else 30, np.uint8)

    [sighting] = sightings_of([Text("Boats stay in harbour", 1, 2)], 2.6, background=shots)
    assert (sighting.piece.came, sighting.piece.went, sighting.piece.stir) == (Change.CUT, Change.CUT, 0)


def test_words_of_four_frames_are_found_where_captions_keep_appearing():
    words = ["and", "then", "it", "was", "gone", "for", "good"]
    texts = [Text("It came at night", 0.2, 1, at=(220, 200), size=32)]
    texts += [Text(word, (25 + 4 * n) / 25, (29 + 4 * n) / 25, at=(280, 202), size=32) for n, word in enumerate(words)]
    assert times(sightings_of(texts, 2.6)) == drawn(texts)


def test_a_lone_character_needs_no_detector_in_a_watched_row():
    texts = [Text("Which gate", 0.2, 1, at=(250, 300)), Text("B", 1.4, 2.2, at=(310, 302))]
    assert times(sightings_of(texts, 2.6, detector=BrightDetector(narrowest=2))) == drawn(texts)


@pytest.mark.parametrize("after", ["You saw the car?", "You saw the cat.", "You saw the car"])
def test_one_changed_mark_ends_a_track(after):
    texts = [Text("You saw the car.", 0.2, 1.2, at=(100, 200)), Text(after, 1.2, 2.2, at=(100, 200))]
    assert sorted(set(times(sightings_of(texts, 2.6)))) == drawn(texts)


@pytest.mark.parametrize("seed", range(3))
def test_jitter_moves_no_end(seed):
    shifts = np.random.default_rng(seed).integers(-1, 2, (100, 2))
    texts = [Text("The tide turns at four", 0.4, 1.8), Text("Bring the lantern", 2, 3.6)]
    sightings = sightings_of(texts, 4, alter=lambda picture, number: np.roll(picture, shifts[number], (0, 1)))
    ends = {time for span in times(sightings) for time in span}
    assert {0.4, 1.8, 2, 3.6} <= ends and not any(time < 0.4 or 1.8 < time < 2 or time > 3.6 for time in ends)
    assert {sighting.piece.motion for sighting in sightings} == {Motion.STILL}


def test_a_still_picture_costs_no_more_detections():
    brief, long = BrightDetector(), BrightDetector()
    sightings_of([Text("Boats stay in harbour")], 2, detector=brief)
    sightings_of([Text("Boats stay in harbour")], 20, detector=long)
    assert long.calls == brief.calls


def test_a_running_clock_is_not_read_at_every_tick():
    values = [f"21:20:{second}" for second in range(30, 38)]
    sightings = sightings_of([Text(value, n, n + 1, at=(440, 20)) for n, value in enumerate(values)], 8)
    reader = ScriptedReader(*map(reading, values))
    transcriber = Transcriber(reader)
    for sighting in sightings:
        transcriber.add(sighting)
    assert transcriber.finish()[-1].end == pytest.approx(8)
    assert reader.calls == 3 < len(sightings)


def test_an_unsure_line_in_too_high_a_box_is_read_again_cut_closer():
    [sighting] = sightings_of([Text("Boats stay in harbour", 0.2, 1)], 1.2)
    loose = replace(sighting, views=(np.pad(sighting.views[0], ((30, 30), (0, 0)), "edge"),))
    transcriber = Transcriber(ScriptedReader(reading("Bo s", "s", 0.4), reading("Boats stay in harbour")))
    transcriber.add(loose)
    assert [piece.text for piece in transcriber.finish()] == ["Boats stay in harbour"]


def test_two_large_rows_in_one_box_are_read_apart():
    class OneBox(BrightDetector):
        def detect(self, picture):
            return [reduce(Box.union, boxes)] if (boxes := super().detect(picture)) else []

    [sighting] = sightings_of(
        [Text("BIG HARBOUR\nSTORM NEWS", 0.2, 1.4, at=(100, 100), size=48)], 1.6, detector=OneBox()
    )
    transcriber = Transcriber(ScriptedReader(reading("B", "B", 0.3), reading("BIG HARBOUR"), reading("STORM NEWS")))
    transcriber.add(sighting)
    upper, lower = transcriber.finish()
    assert (upper.text, lower.text) == ("BIG HARBOUR", "STORM NEWS") and upper.box.bottom == lower.box.top
