"""Text that moves or is animated: each appearance is one caption, with its final text."""

import re

import pytest

from indexer.model import Kind
from tests.drawing import Text, draw_picture, system_font

ITEMS = ["Storm warning lifted", "Night ferries return in May", "Tours sell out at 9:45"]
NAMES = ["Camera operator", "Sound recordist", "Film editor", "Set builder", "Colour grading", "Music and songs"]


def with_bar(time):
    picture = draw_picture([], time, size=(640, 360), background="moving")
    picture[312:352] = (90, 30, 10)
    return picture


def ticker(speed):
    texts, ahead = [], 0
    for item in ITEMS:
        width = Text(item, size=22, outline=0).box(640, 360).width
        left = 640 + ahead if speed < 0 else -width - ahead
        texts.append(Text(item, at=(left, 322), size=22, outline=0, velocity=(speed, 0)))
        ahead += width + 70
    return texts


def on_screen(text):
    shown = [n / 25 for n in range(400) if (box := text.box(640, 360, n / 25)).left < 640 and box.right > 0]
    return shown[0], shown[-1]


@pytest.mark.parametrize("speed", [-200, 200])
@pytest.mark.parametrize("segment_seconds", [60, 4])
def test_a_ticker_gives_whole_items_with_their_times(read, speed, segment_seconds):
    texts = ticker(speed)
    captions = read(texts, seconds=8, background=with_bar, gop=25, settings={"segment_seconds": segment_seconds})
    assert [(caption.text, caption.kind) for caption in captions] == [(item, Kind.TICKER) for item in ITEMS]
    for caption, text in zip(captions, texts, strict=True):
        assert (caption.start, caption.end) == pytest.approx(on_screen(text), abs=0.6)


def test_a_headline_that_takes_a_ticker_s_place_is_read(read):
    crawling = Text(ITEMS[1], 0, 2.4, at=(560, 322), size=22, outline=0, velocity=(-200, 0))
    headline = Text("BREAKING NEWS FROM THE COAST", 2.4, 6, at=(150, 322), size=22, outline=0)
    captions = read([crawling, headline], seconds=6.4, background=with_bar)
    assert [(caption.text, caption.kind is Kind.TICKER) for caption in captions] == [
        (crawling.text, True),
        (headline.text, False),
    ]
    assert (captions[1].start, captions[1].end) == pytest.approx((2.4, 6))


def roll(start=0.0, end=float("inf"), top=360, speed=-90):
    return [
        Text(name, start, end, at=(320 - 6 * len(name), top + 50 * index), size=24, velocity=(0, speed))
        for index, name in enumerate(NAMES)
    ]


@pytest.mark.parametrize("segment_seconds", [60, 3])
def test_rolling_credits_give_each_line_once(read, segment_seconds):
    captions = read(roll(), seconds=7.4, gop=25, settings={"segment_seconds": segment_seconds})
    assert [(caption.text, caption.kind) for caption in captions] == [(name, Kind.CREDITS) for name in NAMES]
    assert [caption.start for caption in captions] == pytest.approx([50 * n / 90 for n in range(6)], abs=0.6)


def test_credits_that_start_and_stop_give_each_line_once(read):
    texts = roll(0, 1.2, top=70, speed=0) + roll(1.2, 2.4, top=70, speed=-50) + roll(2.4, 3.6, top=10, speed=0)
    captions = read(texts, seconds=3.6, background=(0, 0, 0))
    assert sorted(line for caption in captions for line in caption.text.splitlines()) == sorted(NAMES)


WHOLE = "Harbour reopens today"
PLACE = {"at": (60, 270), "size": 30}
ANIMATIONS = {
    "fade": [Text(WHOLE, 0.4, 3.4, opacity=lambda age: min(age / 0.8, 1, (3 - age) / 0.8), **PLACE)],
    "typewriter": [Text(WHOLE[:n], (10 + n) / 25, (11 + n) / 25, **PLACE) for n in range(1, len(WHOLE))]
    + [Text(WHOLE, (10 + len(WHOLE)) / 25, 3.4, **PLACE)],
    "slide-in": [Text(WHOLE, 0.4, 1, at=(-300, 270), size=30, velocity=(600, 0)), Text(WHOLE, 1, 3.4, **PLACE)],
    "karaoke": [Text(WHOLE, 0.4, 3.4, **PLACE)]
    + [Text(WHOLE[:n], 0.6 + n * 0.12, 3.4, color=(0, 220, 255), **PLACE) for n in range(1, len(WHOLE))],
    "covered": [Text(WHOLE, 0.4, 3.4, **PLACE), Text("_" * 7, 1.6, 2.1, at=(130, 240), size=60, bar=(0, 90, 0))],
}


@pytest.mark.parametrize("animation", ANIMATIONS)
def test_animated_text_is_one_caption(read, animation):
    [caption] = read(ANIMATIONS[animation], seconds=3.8)
    assert caption.text == WHOLE
    assert caption.start == pytest.approx(0.7, abs=0.35) and caption.end == pytest.approx(3.25, abs=0.3)


def test_bullets_that_build_up_come_once_each(read):
    texts = [
        Text(name, 0.4 + index, 4.4, at=(50, 40 + 70 * index), color=(0, 0, 0), outline=0)
        for index, name in enumerate(NAMES[:3])
    ]
    captions = read(texts, seconds=4.8, background=(245, 245, 245))
    assert [(c.text, c.start, c.end, c.kind) for c in captions] == [(t.text, t.start, 4.4, Kind.SLIDE) for t in texts]


def test_a_half_transparent_logo_is_one_caption(read):
    [logo] = read([Text("COAST TV", at=(500, 20), outline=0, opacity=0.55)], seconds=6, background="cuts")
    assert (logo.text, logo.kind) == ("COAST TV", Kind.LOGO)
    assert logo.start < 1.1 and logo.end > 4.9


@pytest.mark.parametrize(("step", "pattern"), [(1, "21:20:{:02}"), (0.04, "00:10:{1:02}:{2:02}")])
def test_a_running_clock_is_one_caption(read, step, pattern):
    values = [pattern.format(n, *divmod(n, 25)) for n in range(round(7 / step))]
    texts = [
        Text(value, round(n * step, 2), round((n + 1) * step, 2), at=(440, 20), bar=(0, 0, 0))
        for n, value in enumerate(values)
    ]
    [clock] = read(texts, seconds=7)
    assert clock.kind is Kind.CLOCK
    assert clock.start < 0.5 and clock.end > 6.5


def test_a_sign_before_a_moving_camera_is_scene_text(read):
    sign = Text("BAKERY", at=(200, 120), color=(70, 70, 70), bar=(170, 170, 170), velocity=(-50, -15))
    assert [(caption.text, caption.kind) for caption in read([sign], seconds=3)] == [("BAKERY", Kind.SCENE)]


def test_keyframes_alone_give_moving_text_once(read):
    texts = ticker(-120) + [Text(name, at=(240, 200 + 50 * n), velocity=(0, -30)) for n, name in enumerate(NAMES[:2])]
    captions = read(texts, seconds=12, background=with_bar, gop=30, settings={"sampling": "keyframes"})
    assert sorted(caption.text for caption in captions if len(caption.text) > 4) == sorted(ITEMS + NAMES[:2])


def test_a_ticker_item_has_its_moment_when_it_is_whole_and_its_box_is_on_it_then(read):
    texts = ticker(-200)
    for caption, text in zip(read(texts, seconds=8, background=with_bar), texts, strict=True):
        shown = text.box(640, 360, caption.moment)
        assert shown.left >= 0 and shown.right <= 640
        assert shown.covered_by(caption.box.grown(8, 4)) > 0.95 and caption.box.width <= shown.width + 30


def test_a_dash_does_not_split_a_ticker_item_and_a_logo_beside_it_stays_apart(read):
    item = Text("The ferry -- two hours late -- is in", at=(400, 322), size=22, outline=0, velocity=(-150, 0))
    logo = Text("COAST NEWS", at=(0, 313), size=22, bar=(90, 30, 10))
    captions = read([item, logo], seconds=5, background=with_bar)
    assert sorted(re.sub(r"[^A-Za-z]+", " ", caption.text) for caption in captions) == [
        "COAST NEWS",
        "The ferry two hours late is in",
    ]


def test_a_right_to_left_ticker_gives_its_items_in_logical_order(read):
    items, font = ["שלום לכולם מהעיר", "מזג האוויר מחר"], system_font("DejaVuSans.ttf")
    texts = [
        Text(item, at=(-220 - 320 * n, 320), size=24, outline=0, velocity=(180, 0), font=font)
        for n, item in enumerate(items)
    ]
    captions = read(texts, seconds=6.5, background=with_bar)
    assert [(caption.text, caption.kind) for caption in captions] == [(item, Kind.TICKER) for item in items]
