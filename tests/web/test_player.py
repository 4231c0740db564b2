"""The player, in each browser."""

import re

import pytest
from playwright.sync_api import expect

from tests.web.library import FPS
from tests.web.watching import expect_frame, expect_outline_on_the_text, wait_at, wait_until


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


def test_an_original_that_the_browser_fails_on_is_converted(browser, client, library):
    # In the shared tab, Firefox may play its cached copy of the file and never ask for it.
    with browser.new_context(base_url=str(client.base_url)) as context:
        page = context.new_page()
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


def test_a_hit_opens_at_its_moment_and_moving_text_is_outlined_only_then(page, library):
    page.goto("/?q=markets")
    expect(page.locator("#rows .facts .time")).to_have_text("0:03")
    expect(page.locator("#rows .row")).to_have_attribute("href", re.compile(r"t=3\.2&"))
    page.goto(f"/?q=markets&watch={library.ids['ticker.mp4']}")
    wait_at(page, 3.2)
    expect_outline_on_the_text(page)
    page.locator("#position").fill("3.6")
    expect(page.locator(".outline")).to_have_count(0)
    expect(page.locator("#captions [aria-current] .text")).to_have_text("Markets rally")
    page.keyboard.press("n")
    wait_at(page, 7.2)
    expect(page.locator(".outline")).to_have_count(1)
    page.locator(".repeats a").click()
    wait_until(page, "v.currentTime > 7.4")
    assert page.evaluate("document.querySelector('video').played.start(0)") == pytest.approx(7.2, abs=0.01)
    expect(page.locator(".outline")).to_have_count(0)


def test_text_that_could_not_be_read_is_listed_from_the_library(page):
    page.goto("/library?name=ticker")
    page.locator("#rows").get_by_role("link", name="1 caption could not be read").click()
    expect(page.locator("#captions a")).to_have_text(["0:08"])
    expect(page.locator("#captions img")).to_have_js_property("naturalWidth", 50)
    page.locator("#unreadable").click()
    expect(page.locator("#captions .text")).to_have_text(["Markets rally"] * 2)


@pytest.mark.parametrize("typed", ["0:23,5", "0m23.5s"])
def test_the_address_takes_a_time_as_people_type_it(page, library, typed):
    page.goto(f"/?watch={library.ids['tape.mpg']}&t={typed}")
    wait_at(page, 23.5)


def test_a_time_that_is_none_is_named(page):
    page.goto("/?watch=1&t=noon")
    expect(page.locator("#complaint")).to_contain_text("'noon' is not a time")
    expect(page.locator("#clock")).to_have_text("0:00 / 0:12")


def test_the_address_follows_playback(page):
    page.goto("/?q=harbour")
    page.locator("#rows .row").click()
    expect(page).to_have_url(re.compile(r"t=2[2-9]"))
    expect(page.locator("#play")).to_have_accessible_name("Pause")


@pytest.mark.parametrize("control", ["#mute", "#next-hit", "#show-filters", "#position"])
def test_space_plays_after_a_click_on_a_control(page, control):
    page.goto("/?q=channel&watch=1&t=0")
    wait_at(page, 0)
    page.locator(control).click()
    page.locator(control).evaluate("control => (control.onclick = () => (document.title = 'again'))")
    page.keyboard.press("Space")
    expect(page.locator("#play")).to_have_accessible_name("Pause")
    assert page.title() != "again"


def test_space_presses_a_button_that_was_reached_by_tab(page):
    page.goto("/?watch=1&t=0")
    wait_at(page, 0)
    page.locator("#position").click()
    for key in ["Tab", "Tab", "Tab", "Space"]:  # past Play and the field for a time
        page.keyboard.press(key)
    expect(page.locator("#mute")).to_have_attribute("aria-pressed", "true")


def test_sound_tracks_are_offered_and_a_silent_one_is_passed_over(page, library):
    page.goto(f"/library?watch={library.ids['studio.mxf']}&t=1")
    wait_at(page, 1)
    expect(page.get_by_label("Sound track")).to_have_value("2")
    with page.expect_request(re.compile(r"preview\?start=1\..*track=1")):
        page.get_by_label("Sound track").select_option("1")
    wait_at(page, 1)
    page.locator("#rows .row", has_text="tape.mpg").click()
    expect(page).not_to_have_url(re.compile("track="))
    expect(page.get_by_label("Sound track")).to_be_hidden()


def test_an_audio_file_plays_with_its_words_shown(page, library):
    page.goto(f"/?q=wireless&watch={library.ids['radio.wav']}")
    wait_at(page, 1)
    expect(page.locator("#overlay")).to_have_text("On the wireless")
    page.locator("#play").click()
    wait_until(page, "v.currentTime > 1.3")


def test_a_picture_with_pages_opens_at_the_page_of_the_hit(page):
    page.goto("/?q=overleaf")
    page.locator("#rows .row").click()
    expect(page.locator("#still")).to_have_js_property("naturalWidth", 160)
    expect_frame(page, 2)


def test_a_file_that_failed_is_not_said_to_have_no_text(page, library):
    page.goto(f"/library?watch={library.ids['notes.mp4']}")
    expect(page.locator("#captions")).to_have_text("This file could not be indexed: a text file, not a video.")


@pytest.mark.parametrize(("width", "height", "least"), [(844, 390, 290), (667, 331, 240), (390, 700, 200)])
def test_a_phone_gets_a_large_picture_both_ways(page, width, height, least):
    page.set_viewport_size({"width": width, "height": height})
    page.goto("/?q=storm&watch=1&t=4")
    expect(page.locator(".outline")).to_be_visible()
    assert page.locator("#picture").bounding_box()["height"] > least
    for part in ("#picture", "#controls", "#close"):
        expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
