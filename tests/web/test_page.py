"""Searching and the library, in each browser."""

import re

import pytest
from playwright.sync_api import expect

from pipelines.web.guard import Access
from tests.web.library import LONG_NAME, MARKUP, MARKUP_NAME


def test_results_come_while_a_word_is_still_being_typed(page, library):
    page.goto("/")
    expect(page.locator("#holdings")).to_contain_text(f"{len(library.ids)} files")
    page.keyboard.type("harb")
    expect(page.locator("#rows mark")).to_have_text(["Harbour"])
    expect(page.locator("#rows .facts")).to_contain_text("0:21tape.mpgsubtitle")
    expect(page.locator("#rows img")).to_have_js_property("naturalWidth", 50)
    expect(page).to_have_url(re.compile(r"\?q=harb$"))


def test_results_come_while_a_phrase_is_still_being_typed(page):
    page.goto('/?q="lecture par')
    expect(page.locator("#summary")).to_contain_text('hits for "lecture par*"')
    expect(page.locator("#rows mark").first).to_have_text("Lecture part")


def test_the_start_of_a_word_is_completed_although_it_is_near_to_another(page):
    page.goto("/?q=doct")
    expect(page.locator("#summary")).to_have_text("1 hit for doct*")
    expect(page.locator("#rows mark")).to_have_text(["doctor"])
    expect(page.locator("#rows .near")).to_have_count(0)
    expect(page.locator("#bars a")).to_have_text(["voyage.mp41 s"])


@pytest.mark.parametrize(("query", "marked"), [('"new york"', ["New", "York"]), ("gis mapping", ["Mapping", "GIS"])])
def test_a_hit_over_two_captions_shows_both(page, query, marked):
    page.goto(f"/?q={query}")
    expect(page.locator("#rows li")).to_have_count(1)
    expect(page.locator("#rows mark")).to_have_text(marked)
    page.locator("#rows .row").click()
    expect(page.locator("#hit-count")).to_have_text("1 hit")
    expect(page.locator("#captions mark")).to_have_count(2)


def test_a_query_without_hits_gets_a_suggestion_and_missing_files_are_marked(page):
    page.goto("/?q=harbour or undecodable")
    page.locator("#summary").get_by_role("link", name="harbour OR undecodable").click()
    expect(page.locator("#rows li")).to_have_count(2)
    expect(page.locator("#rows li:has(.missing) .text")).to_have_text(["Undecodable"])


def test_a_bar_counts_what_its_click_lists(page):
    page.goto("/?q=namesake&by=folder&from=5&to=15")
    cards = page.locator("#bars a", has=page.get_by_text("cards", exact=True))
    expect(cards.locator(".time")).to_have_text("35 s")
    cards.click()
    expect(page.locator("#bars .time")).to_have_text(["10 s", "10 s", "10 s", "5 s"])


def test_repeats_are_folded_near_hits_marked_and_the_chart_drawn(page):
    page.goto("/?q=storm")
    expect(page.locator("#summary")).to_have_text("3 hits, 4 appearances")
    expect(page.locator(".repeats a")).to_have_text(["0:09"])
    expect(page.locator("#rows li:has(.near) mark")).to_have_text(["st0rm"])
    expect(page.locator("#bars a")).to_have_text(["evening.mp43.5 s", "tape.mpg1.5 s"])
    expect(page.locator("#bars a:has(.near) .name")).to_have_text(["evening.mp4"])
    page.get_by_label("Group the chart").select_option("folder")
    page.locator("#bars a", has_text="news").click()
    expect(page.locator("#summary")).to_have_text("2 hits, 3 appearances")


def test_filters_are_in_the_address_and_follow_the_back_button(page):
    page.goto("/?q=storm")
    page.get_by_role("button", name="Filters", exact=True).click()
    page.get_by_label("subtitle").check()
    expect(page.locator("#rows mark")).to_have_text(["storm", "st0rm"])
    page.get_by_label("Exact spelling only").check()
    expect(page.locator("#rows mark")).to_have_text(["storm"])
    page.reload()
    expect(page.locator("#filter-count")).to_have_text("2")
    page.go_back()
    expect(page.locator("#rows mark")).to_have_text(["storm", "st0rm"])
    expect(page.get_by_label("Exact spelling only")).not_to_be_checked()


def test_paging(page):
    page.goto("/?q=lecture&order=time")
    page.get_by_role("link", name="Next").click()
    expect(page.locator("#rows .text").first).to_have_text("Lecture part 20")
    page.goto("/?q=lecture&order=time&page=99")
    expect(page.locator("#rows .text").last).to_have_text("Lecture part 699")


def test_a_malformed_query_shows_its_message_until_it_is_mended(page, client):
    page.goto("/?q=(storm")
    expect(page.locator("#problem")).to_have_text(client.get("/api/search?q=(storm").json()["detail"])
    page.locator("#query").fill("(storm)")
    expect(page.locator("#rows li")).to_have_count(3)
    expect(page.locator("#problem")).to_be_hidden()


def test_caption_text_and_file_names_stay_text(page):
    page.goto("/?q=hostile")
    expect(page.locator("#rows .text")).to_have_text(MARKUP)
    expect(page.locator("#rows mark")).to_have_text("hostile")  # after a character that is two units in JavaScript
    page.locator("#rows .row").click()
    expect(page.locator("#name")).to_have_text(MARKUP_NAME)
    expect(page.locator("#captions .text")).to_have_text(MARKUP)
    expect(page.locator("#bars bdi")).to_have_text(MARKUP_NAME)
    expect(page.locator("img[src=x], .text b")).to_have_count(0)


def test_the_library_shows_states_and_gives_captions(page, library):
    page.goto("/library")
    expect(page.locator("#rows li")).to_have_count(len(library.ids))
    expect(page.locator("#rows li").first).to_contain_text(MARKUP_NAME)
    page.get_by_label("failed 1").check()
    expect(page.locator("#rows li")).to_have_text([re.compile("notes.mp4.*a text file, not a video")])
    page.get_by_label(f"all {len(library.ids)}").check()
    page.locator("#query").fill("EVENING.")
    expect(page.locator("#rows li")).to_have_count(1)
    with page.expect_download() as download:
        page.get_by_role("link", name="SRT").click()
    assert download.value.suggested_filename == "evening.srt"
    assert "00:00:03,480 --> 00:00:05,000" in download.value.path().read_text()


def test_it_works_by_keyboard_alone(page):
    page.goto("/")
    expect(page.locator("#query")).to_be_focused()
    page.keyboard.type("coast")
    expect(page.locator("#rows mark")).to_have_text(["coast"])
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator("#hit-count")).to_have_text("2 hits")
    expect(page.locator("#play")).to_have_accessible_name("Pause")
    page.keyboard.press("Space")
    expect(page.locator("#play")).to_have_accessible_name("Play")
    page.keyboard.press("n")
    expect(page.locator("#clock")).to_have_text("0:09 / 0:12")
    page.keyboard.press("ArrowLeft")
    expect(page.locator("#clock")).to_have_text("0:04 / 0:12")
    page.keyboard.press("Escape")
    expect(page.locator("#player")).to_be_hidden()
    expect(page.locator("#rows .row")).to_be_focused()
    page.keyboard.press("/")
    expect(page.locator("#query")).to_be_focused()


@pytest.mark.parametrize(
    ("address", "ready"),
    [
        ("/?q=hostile", "#bars a"),
        ("/?q=storm&watch=1&t=4", ".outline"),
        ("/?q=namesake", "#bars a"),
        ("/library", "#rows .row"),
        ("/docs", "#Hit"),
    ],
)
def test_nothing_is_wider_than_a_phone(page, address, ready):
    page.set_viewport_size({"width": 340, "height": 640})
    page.goto(address)
    expect(page.locator(ready).first).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= 340


def test_colours_follow_the_system(page, browser):
    if browser.browser_type.name == "firefox":
        pytest.skip("Playwright cannot set Firefox's colour scheme")
    page.goto("/")
    for scheme, colour in [("dark", "rgb(17, 19, 24)"), ("light", "rgb(245, 246, 248)")]:
        page.emulate_media(color_scheme=scheme)
        expect(page.locator("body")).to_have_css("background-color", colour)


def test_the_printed_link_signs_a_browser_in(tab, serving, library):
    with serving(library.db, Access("a-token-of-some-length")) as client:
        tab.goto(f"{client.base_url}/?q=harbour&token=a-token-of-some-length")
        expect(tab.locator("#rows img")).to_have_js_property("naturalWidth", 50)
        assert tab.url == f"{client.base_url}/?q=harbour"


def test_a_visitor_without_the_token_is_asked_for_it(page, serving, library):
    with serving(library.db, Access("another-token-of-some-length")) as client:
        page.goto(f"{client.base_url}/?q=harbour")
        page.get_by_label("Token").fill("a-wrong-token")
        page.keyboard.press("Enter")
        expect(page.get_by_role("alert")).to_have_text("That is not this server's token.")
        page.get_by_label("Token").fill(f"{client.base_url}/?token=another-token-of-some-length ")
        page.get_by_role("button", name="Sign in").click()
        expect(page.locator("#rows mark")).to_have_text(["Harbour"])
        assert page.url == f"{client.base_url}/?q=harbour"


def test_namesakes_are_told_apart_and_so_are_their_times(page):
    names = ["one/DCIM/clip.mp4", "two/DCIM/clip.mp4", LONG_NAME.format(12), LONG_NAME.format(13)]
    page.goto("/?q=namesake")
    expect(page.locator("#bars .name")).to_have_text(names)
    expect(page.locator("#bars .time")).to_have_text(["10 min 29 s", "10 min", "20 s", "10 s"])
    assert sorted(page.locator("#rows .name").all_text_contents()) == sorted(names)
    is_whole = """name => {
        const text = new Range();
        text.selectNodeContents(name);
        return text.getBoundingClientRect().right <= name.closest("li").getBoundingClientRect().right;
    }"""
    assert all(name.evaluate(is_whole) for name in page.locator("li .name").all())


def test_the_video_filter_suggests_and_takes_several(page):
    page.goto("/?q=namesake OR harbour")
    page.get_by_role("button", name="Filters", exact=True).click()
    field = page.get_by_placeholder("Type part of a name")
    field.fill("dcim")
    expect(page.locator("#suggested-places .name")).to_have_text(["one/DCIM", "two/DCIM"])
    expect(page.locator("#rows li")).to_have_count(5)
    page.get_by_role("button", name="two/DCIM").click()
    field.fill("no such")
    field.press("Enter")
    expect(page.locator("#suggested-places")).to_contain_text("No video or folder")
    field.fill("tape")
    field.press("Enter")
    expect(page.locator("#chosen-places button")).to_have_count(2)
    page.get_by_label("Order").select_option("time")
    expect(page.locator("#rows .name")).to_have_text(["two/DCIM/clip.mp4", "tape.mpg"])
    page.locator("#chosen-places button").first.click()
    expect(page.locator("#rows .name")).to_have_text(["tape.mpg"])


def test_half_a_time_is_no_error(page):
    page.goto("/?q=storm")
    page.get_by_role("button", name="Filters", exact=True).click()
    page.get_by_label("From", exact=True).press_sequentially("0:20", delay=200)
    assert "from" not in page.url
    page.keyboard.press("Enter")
    expect(page.locator("#rows .text")).to_have_text(["Harbour storm"])


def test_back_returns_to_each_search_where_it_was_left(page):
    page.goto("/")
    for query, first in [("lecture", "Lecture"), ("harbour", "Harbour"), ("coast", "coast")]:
        page.locator("#query").fill(query)
        page.keyboard.press("Enter")
        expect(page.locator("#rows mark").first).to_have_text(first)
        page.evaluate("scrollTo(0, 500)")
    page.go_back()
    expect(page.locator("#rows mark")).to_have_text(["Harbour"])
    page.go_back()
    expect(page.locator("#query")).to_have_value("lecture")
    page.wait_for_function("() => scrollY === 500")


def test_the_focus_goes_to_the_new_rows(page):
    page.goto("/?q=lecture&order=time")
    page.get_by_role("link", name="Next").press("Enter")
    expect(page.locator("#rows .row:focus .text")).to_have_text("Lecture part 20")
    page.locator("#query").fill("harbour")
    page.keyboard.press("ArrowDown")
    expect(page.locator("#rows .row:focus .text")).to_have_text("Harbour storm")


def test_a_subtitle_file_without_a_cue_is_explained_and_not_saved(page):
    page.goto("/library?name=ticker")
    with page.expect_download() as download:
        page.get_by_role("link", name="SRT").click()
        expect(page.locator("#toast")).to_contain_text("leave out logos, clocks, tickers")
        page.get_by_role("link", name="CSV").click()
    assert download.value.suggested_filename == "ticker.csv"
