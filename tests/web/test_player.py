"""The player, in Chromium. Frames carry their numbers, which are read back from screenshots."""

import re

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

from tests.web.library import FPS, frame_number


def wait_until(page, condition):
    """Waits for a condition on the video element, `v`."""
    page.wait_for_function(f"() => {{ const v = document.querySelector('video'); return {condition}; }}", polling=30)


def wait_at(page, seconds):
    wait_until(page, f"v.paused && !v.seeking && v.readyState >= 2 && Math.abs(v.currentTime - {seconds}) < 0.01")


def screenshot(page, selector):
    png = page.screenshot(clip=page.locator(selector).bounding_box())
    return cv2.imdecode(np.frombuffer(png, np.uint8), cv2.IMREAD_COLOR)


def expect_frame(page, number):
    for _ in range(20):  # a frame is painted a little after it is ready
        if (shown := frame_number(screenshot(page, "#picture"))) == number:
            break
    assert shown == number


def expect_outline_on_the_text(page):
    expect(page.locator(".outline")).to_have_count(1)
    assert screenshot(page, ".outline")[8:-8, 8:-8].min() > 200


@pytest.mark.parametrize(("query", "start", "mode"), [("coast", 3.48, "original"), ("harbour", 21.48, "converted")])
def test_a_click_plays_from_the_hit(page, query, start, mode):
    page.goto(f"/?q={query}")
    page.locator("#rows .row").click()
    wait_until(page, "v.played.length && v.played.end(0) - v.played.start(0) > 0.2")
    assert page.evaluate("document.querySelector('video').played.start(0)") == pytest.approx(start, abs=0.01)
    expect(page.locator("#screen")).to_have_attribute("data-mode", mode)
    expect(page.locator("#rows .row")).to_have_attribute("aria-current", "true")


@pytest.mark.parametrize(
    ("name", "mode"),
    [
        ("turned.mp4", "original"),
        ("anamorphic.mp4", "original"),
        ("late.mp4", "converted"),
        ("mirrored.mp4", "converted"),
        ("anamorphic.avi", "converted"),
    ],
)
def test_a_shared_link_shows_the_very_frame_with_its_text_outlined(page, library, name, mode):
    page.goto(f"/?q=geometry&watch={library.ids[name]}&t=3.48")
    wait_at(page, 3.48)
    expect(page.locator("#screen")).to_have_attribute("data-mode", mode)
    expect_frame(page, 87)
    expect_outline_on_the_text(page)


def test_a_converted_video_seeks_anywhere_and_plays_to_its_end(page, library):
    page.goto(f"/library?watch={library.ids['tape.mpg']}")
    for text, start in [("Closing words", 50.2), ("Harbour storm", 21.48)]:
        page.locator("#captions a", has_text=text).click()
        wait_until(page, f"v.currentTime > {start} + 0.1 && v.currentTime < {start} + 9")
        page.keyboard.press("Space")
    for seconds in (2.02, 55.02):
        page.locator("#position").fill(str(seconds))
        wait_at(page, seconds)
        expect_frame(page, int(seconds * FPS))
    page.evaluate("document.querySelector('video').playbackRate = 4")
    page.locator("#play").click()
    wait_until(page, "v.ended && v.currentTime > 59.9")
    assert page.evaluate("document.querySelector('video').buffered.length") == 1
    page.locator("#position").fill("30.02")
    wait_at(page, 30.02)
    expect_frame(page, 30 * FPS)


def test_an_original_that_the_browser_fails_on_is_converted(page, library):
    page.route("**/file", lambda route: route.fulfill(body="not a video", content_type="video/mp4"))
    page.goto(f"/?watch={library.ids['news/evening.mp4']}&t=9")
    wait_at(page, 9)
    expect(page.locator("#screen")).to_have_attribute("data-mode", "converted")
    expect_frame(page, 9 * FPS)


def test_the_caption_list_and_the_timeline_follow_playback(page, library):
    page.goto(f"/?q=coast&watch={library.ids['news/evening.mp4']}")
    wait_at(page, 3.48)
    showing = page.locator("#captions [aria-current] .text")
    expect(showing).to_have_text(["CHANNEL", "Storm warning for the coast"])
    expect(page.locator("#hit-marks")).to_have_attribute("d", re.compile(r"^M290\.0 [^M]*M750\.0 [^M]*$"))
    page.locator("#captions a", has_text="farewell").click()
    wait_until(page, "v.ended")
    expect(showing).to_have_count(0)
    page.locator("#position").fill("10.5")
    expect(showing).to_have_text(["CHANNEL", "Spoken farewell"])
    expect(page.locator("#overlay")).to_have_text("Spoken farewell")
    expect(page).to_have_url(re.compile(r"t=10\.5"))


def test_a_bar_of_the_chart_plays_its_video_from_the_first_hit(page):
    page.goto("/?q=storm")
    page.locator("#bars a", has_text="tape.mpg").click()
    wait_until(page, "v.currentTime > 21.6")
    page.keyboard.press("Space")
    expect(page).to_have_url(re.compile(r"watch=2&t=2\d"))
    page.go_back()
    expect(page.locator("#player")).to_be_hidden()


def test_a_still_picture_is_shown_with_its_text_outlined(page):
    page.goto("/?q=poster")
    page.locator("#rows .row").click()
    expect(page.locator("#still")).to_have_js_property("naturalWidth", 160)
    expect_frame(page, 5)
    expect_outline_on_the_text(page)


def test_a_missing_file_shows_its_stored_pictures_and_its_long_caption_list(page, library):
    page.goto(f"/?q=lecture&watch={library.ids['unplugged.mp4']}&t=1300")
    expect(page.locator("#notice")).to_contain_text("not there")
    expect(page.locator("#overlay img")).to_have_js_property("naturalWidth", 50)
    expect_outline_on_the_text(page)
    expect(page.locator("#captions [aria-current] .text")).to_have_text("Lecture part 650")
    expect(page.locator("#captions [aria-current]")).to_be_in_viewport()
    page.get_by_role("button", name="Earlier").click()
    page.locator("#captions a", has_text="Lecture part 399").click()
    expect(page.locator("#overlay img")).to_have_attribute("alt", "Lecture part 399")
