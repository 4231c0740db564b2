"""Captions that stand still: each one whole and once, with its exact first and last frame."""

import random
import re
from fractions import Fraction

import cv2
import numpy as np
import pytest

from indexer.captions.assemble import assemble
from indexer.model import Kind
from indexer.settings import Settings
from indexer.video.decoding.segments import plan_segments
from indexer.video.probe import probe
from pipelines.extract import extract_segment
from tests.drawing import Text, draw_frames, draw_picture, draw_video, system_font, write_video

WORDS = [
    "harbour",
    "bridge",
    "pilots",
    "water",
    "prices",
    "village",
    "paper",
    "crews",
    "night",
    "dawn",
    "jury",
    "river",
]
BLUE = (120, 50, 20)


def timeline(captions):
    return [(caption.text, round(caption.start, 2), round(caption.end, 2)) for caption in captions]


def drawn(texts):
    return [(text.text, round(text.start, 2), round(text.end, 2)) for text in texts]


def test_the_hard_cuts_are_exact(read):
    texts = [
        Text("The first of the file", 0, 0.92),
        Text("Gone in a blink", 1.24, 1.64),
        Text("She sold the museum roof", 1.64, 2.52),
        Text("She sold the museum boat", 2.52, 3.32),
        Text("This one outlasts\ntwo cuts behind it", 3.6, 5.48),
        Text("The last of the file", 5.48, 6.4),
    ]
    captions = read(texts, seconds=6.4, background="cuts")
    assert timeline(captions) == drawn(texts)
    assert {caption.kind for caption in captions} == {Kind.SUBTITLE}
    for caption, text in zip(captions, texts, strict=True):
        assert text.box(640, 360).covered_by(caption.box) > 0.8 and caption.box.covered_by(text.box(640, 360)) > 0.6
        assert cv2.imdecode(np.frombuffer(caption.picture, np.uint8), cv2.IMREAD_COLOR).shape[1] > 100


@pytest.mark.parametrize("seed", range(4))
def test_random_subtitles_come_once_wherever_the_seams_fall(read, seed):
    rng, texts, frame = random.Random(seed), [], 0
    while frame < 170:
        start = frame + rng.choice([0, 0, 3, 11])
        frame = start + rng.choice([10, 17, 31])
        words = " ".join(rng.sample(WORDS, rng.randint(2, 5))).capitalize()
        texts.append(Text(words, start / 25, frame / 25, size=rng.randint(20, 34), outline=rng.randint(1, 3)))
    settings = {"segment_seconds": rng.choice([1.5, 2.5])}
    captions = read(texts, seconds=frame / 25, background="cuts", gop=13, settings=settings)
    assert [caption.text.lower() for caption in captions] == [text.text.lower() for text in texts]
    for caption, text in zip(captions, texts, strict=True):
        assert (caption.start, caption.end) == pytest.approx((text.start, text.end), abs=0.001)


@pytest.mark.parametrize("bar", [BLUE, None])
def test_one_changed_digit_makes_a_new_caption(read, bar):
    texts = [
        Text(f"FLOOD LEAVES {count} DEAD", index, index + 1, at=(40, 280), bar=bar)
        for index, count in enumerate([12, 13, 18, 10, 18, 19, 15, 16])
    ]
    captions = read(texts, seconds=8)
    assert timeline(captions) == drawn(texts)
    assert {caption.kind for caption in captions} == {Kind.LOWER_THIRD}


def test_a_large_word_that_returns_is_found_again(read):
    texts = [Text("GO", start, start + 1, at=(240, 140), size=90, outline=4) for start in (0, 2)]
    assert timeline(read(texts, seconds=3.4, background="plain")) == drawn(texts)


def test_a_line_that_stays_belongs_to_each_subtitle(read):
    pairs = ["North wind\nover the harbour", "South wind\nover the harbour", "South wind\nunder a bridge"]
    texts = [Text(pair, (10 + 25 * index) / 25, (35 + 25 * index) / 25) for index, pair in enumerate(pairs)]
    assert timeline(read(texts, seconds=3.6)) == drawn(texts)


@pytest.mark.parametrize(
    "text",
    [
        Text("Archive footage from 1987", 0.4, 1.6, at=(380, 10), size=12, outline=1),
        Text("STORM", 0.4, 1.6, at=(60, 100), size=160, outline=4),
        Text("Barely there at all", 0.4, 1.6, opacity=0.3, outline=0),
        Text("7", 0.4, 1.6, size=36),
        Text("Edge to edge it goes, I think", 0.4, 1.6, at=(0, 0), size=52),
    ],
    ids=["tiny", "huge", "faint", "one character", "at the edge"],
)
def test_unusual_sizes(read, text):
    assert timeline(read([text], seconds=2, background="plain" if text.opacity < 1 else "moving")) == drawn([text])


@pytest.mark.parametrize("words", ["THE JURY FINDS HIM GUILTY", "Donaudampfschiff crews work at night"])
def test_spaces_follow_the_picture_in_heavy_type(read, words):
    text = Text(words, 0.4, 1.2, size=26, outline=4, font=system_font("DejaVuSans-Bold.ttf"))
    assert timeline(read([text], seconds=1.6)) == drawn([text])


def test_chinese_across_and_down(read):
    noto = system_font("NotoSansCJK-Regular.ttc")
    texts = [
        Text("一个问题很难解决", 0.2, 1.2, size=30, font=noto),
        Text("\n".join("我们今天要去"), 1.6, 2.6, at=(560, 40), size=32, font=noto),
    ]
    assert timeline(read(texts, seconds=3)) == [("一个问题很难解决", 0.2, 1.2), ("我们今天要去", 1.6, 2.6)]


def test_an_unknown_script_is_kept_without_text(tmp_path, read_file):
    lines = ["დღეს კარგი ამინდია", "მატარებელი გვიან ჩამოვიდა", "ზღვა ძალიან მშვიდია"]
    texts = [Text(line, index, index + 1, font=system_font("DejaVuSans.ttf")) for index, line in enumerate(lines)]
    result = read_file(draw_video(tmp_path / "a.mp4", texts, seconds=3, size=(640, 360), background="moving"))
    assert [(caption.text, caption.start, caption.end) for caption in result] == [("", n, n + 1) for n in range(3)]
    assert all(caption.picture and caption.box for caption in result)


def test_noise_is_averaged_away(tmp_path, read_file):
    text, rng = Text("Investors blocked 14 satellites", 0.4, 2.4, size=20, outline=1), np.random.default_rng(0)
    frames = draw_frames([text], np.arange(70) / 25, size=(480, 270), background="moving")
    noisy = (np.clip(frame + rng.normal(0, 24, (270, 480, 1)), 0, 255).astype(np.uint8) for frame in frames)
    assert timeline(read_file(write_video(tmp_path / "a.mp4", noisy, fps=25))) == drawn([text])


def test_scenery_gives_nothing(read):
    assert read([], seconds=4, background="cuts") == []


@pytest.mark.parametrize(
    ("encoding", "stored"),
    [
        ({"rotation": 90}, lambda frame: cv2.rotate(frame, cv2.ROTATE_90_CLOCKWISE)),
        ({"pixel_aspect": Fraction(2)}, lambda frame: cv2.resize(frame, (320, 360), interpolation=cv2.INTER_AREA)),
        ({"start": 100}, lambda frame: frame),
    ],
    ids=["turned", "anamorphic", "late start"],
)
def test_boxes_and_times_are_those_of_a_player(tmp_path, read_file, encoding, stored):
    text = Text("Upright and square", 0.4, 1.2, at=(60, 200))
    frames = map(stored, draw_frames([text], np.arange(40) / 25, size=(640, 360), background="moving"))
    [caption] = read_file(write_video(tmp_path / "a.mp4", frames, fps=25, **encoding))
    assert timeline([caption]) == drawn([text])
    assert np.abs(np.subtract(caption.box, text.box(640, 360))).max() < 10


def test_frames_that_last_keep_their_times(read):
    texts = [Text("A slide that stays", 0, 7), Text("And the next one", 7, 7.6)]
    assert timeline(read(texts, times=[0, 7, 7.6, 7.64, 12], background="plain")) == drawn(texts)


def test_a_page_is_a_slide_and_a_picture_is_one_frame(tmp_path, read_file):
    lines = [f"{index + 1} {' '.join(WORDS[index : index + 4])}" for index in range(9)]
    texts = [
        Text(line, at=(30, 12 + 38 * index), size=16, color=(0, 0, 0), outline=0) for index, line in enumerate(lines)
    ]
    cv2.imwrite(str(tmp_path / "page.png"), draw_picture(texts, size=(640, 360), background=(250, 250, 250)))
    captions = read_file(tmp_path / "page.png")
    assert [(caption.text, caption.kind) for caption in captions] == [(line, Kind.SLIDE) for line in lines]


@pytest.mark.parametrize("size", [(2, 2), (16, 2), (2, 64), (18, 14), (640, 6), (34, 500)])
def test_any_size_of_picture_can_be_read(tmp_path, read_file, size):
    rng = np.random.default_rng(1)
    scenes = [rng.integers(0, 2, (size[1], size[0], 1), np.uint8).repeat(3, axis=2) * 255 for _ in range(3)]
    frames = (np.roll(scenes[number // 20], number * (number >= 40), axis=1) for number in range(60))
    assert read_file(write_video(tmp_path / "a.mp4", frames, fps=25)) == []


def test_a_crowded_stretch_is_named_and_the_rest_is_read(tmp_path):
    cells = [Text(f"Cell {n}", 1, 2, at=(20 + 150 * (n % 4), 20 + 50 * (n // 4)), size=20) for n in range(12)]
    path = draw_video(tmp_path / "a.mp4", [*cells, Text("After the table", 2.6, 3.6)], seconds=4, size=(640, 360))
    settings = Settings(max_lines_per_frame=5)
    info = probe(path, settings)
    result = extract_segment(path, info, plan_segments(path, info, 60)[0], settings)
    assert "max_lines_per_frame" in result.problems[0]
    assert all(0.8 < start < end < 2.3 for start, end in result.unread) and result.unread
    assert timeline(assemble([result]))[-1] == ("After the table", 2.6, 3.6)


@pytest.mark.parametrize(("ink", "bar"), [((40, 40, 230), (230, 110, 20)), ((60, 150, 20), (150, 60, 170))])
def test_text_that_differs_from_its_bar_only_in_colour(read, ink, bar):
    texts = [Text("Bring your own basket", 0.4, 1.6, color=ink, bar=bar, size=32)]
    assert timeline(read(texts, seconds=2)) == drawn(texts)


def test_a_subtitle_takes_in_no_letters_from_a_sign_behind_it(read):
    sign = Text("FRESH BREAD AND CHEESE", at=(110, 296), size=32, color=(150, 160, 160), bar=(80, 95, 60))
    texts = [Text("It looks smaller", 0.6, 1.8, size=26), Text("Shall we go in", 2.2, 3.4, size=26)]
    captions = read([sign, *texts], seconds=3.8, background="plain")
    brief = [(re.sub(r"\W+", " ", text), start, end) for text, start, end in timeline(captions) if end - start < 2]
    assert brief == drawn(texts)
