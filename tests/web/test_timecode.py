"""Timecode, chapters and the downloads for edit suites."""

import csv
import json
from contextlib import closing
from fractions import Fraction

import pypdfium2
import pytest
from playwright.sync_api import expect

from indexer.model import Box, Caption, Kind
from indexer.store.rows import VideoRow
from indexer.store.writer import Writer
from indexer.times.timecode import Timebase
from pipelines.web.replies import timebase_reply
from tests.web.library import HEIGHT, WIDTH, caption, numbered_video
from tests.web.watching import wait_at

in_chromium = pytest.mark.parametrize("browser", ["chromium"], indirect=True, scope="module")
NTSC = Fraction(30000, 1001)


@pytest.fixture(scope="module")
def suite(serving, tmp_path_factory):
    folder = tmp_path_factory.mktemp("suite")
    titles = {0: "Why maps lie", 2: "Projections <b>", 4: "Storm surges"}
    slides = [Caption(start, start + 2, title, Kind.SLIDE, Box(9, 5, 99, 25), 1) for start, title in titles.items()]
    videos = {
        numbered_video(folder / "lecture.mp4", 6): (Timebase(Fraction(25), "10:00:00:00"), slides),
        folder / "tape.mxf": (
            Timebase(NTSC, "01:00:00;00"),
            [caption(1, 2, "Storm", moment=1.5), caption(3, 4, "Storm")],
        ),
    }
    with Writer(folder / "a.db") as writer:
        for path, (timebase, captions) in videos.items():
            writer.store(VideoRow(str(path), duration=6, width=WIDTH, height=HEIGHT, timebase=str(timebase)), captions)
    with serving(folder / "a.db") as client:
        yield client


def test_a_timecode_is_taken_wherever_a_time_is(suite):
    def answer(route, **parameters):
        return suite.get(f"/api/{route}", params=parameters)

    assert answer("videos/1/time", t="10:00:02:05").json() == {"seconds": 2.2}
    assert answer("videos/1/at", t="10:00:02:05").json()["captions"][0]["text"] == "Projections <b>"
    assert answer("videos/1/frame", t="10:00:02:05").content == answer("videos/1/frame", t="2.2").content
    assert answer("search", q="storm", **{"from": "01:00:02;15", "video": "tape.mxf"}).json()["hits"][0]["start"] == 3
    assert "runs from 10:00:00:00" in answer("videos/1/time", t="11:00:00:00").json()["detail"]


def test_a_hit_has_the_timecode_of_the_moment_that_it_opens_at(suite):
    (hit,) = suite.get("/api/search?q=storm&video=tape.mxf").json()["hits"]
    assert (hit["timecode_in"], hit["timecode"]) == ("01:00:01;00", "01:00:01;15")


def test_every_appearance_is_downloaded(suite):
    def saved(file_format):
        return suite.get("/api/search/export", params={"q": "storm", "order": "time", "format": file_format})

    rows = csv.DictReader(saved("csv").text.splitlines())
    assert [row["timecode_in"] for row in rows] == ["10:00:04:00", "01:00:01;00", "01:00:03;00"]
    assert len(saved("otio").json()["tracks"]["children"][0]["children"]) == 3


@in_chromium
def test_the_running_timecode_is_that_of_the_exports(page, suite):
    page.goto(f"{suite.base_url}/")
    times = [n * 0.0167 + base for base in (0, 59.9, 599.8, 659.9, 3599.9, 7200) for n in range(20)]
    script = "async ([times, base]) => { const m = await import('./static/timecode.js'); return times.map((t) => m.timecodeAt(t, base)); }"  # noqa: E501
    for timebase in (
        Timebase(NTSC, "23:00:00;00"),
        Timebase(NTSC * 2, "00:09:00;04"),
        Timebase(NTSC, "01:00:00:00"),
        Timebase(Fraction(24000, 1001), "23:59:30:10"),
    ):
        assert page.evaluate(script, [times, timebase_reply(timebase)]) == list(map(timebase.timecode, times))


@in_chromium
def test_the_player_has_timecode_and_chapters(page, suite):
    page.goto(f"{suite.base_url}/?q=surges&watch=1")
    expect(page.locator("#rows .timecode")).to_have_text("10:00:04:00")
    wait_at(page, 4)
    expect(page.locator("#chapters :checked")).to_have_text("0:04 Storm surges")
    page.keyboard.type("t10:00:02:05\n")
    wait_at(page, 2.2)
    expect(page.locator("#go-to")).to_have_value("10:00:02:05")
    expect(page.locator("#chapters :checked")).to_have_text("0:02 Projections <b>")
    page.locator("#chapters").select_option(label="0:00 Why maps lie")
    wait_at(page, 0)
    with page.expect_download() as saving:
        page.get_by_role("link", name="IIIF").click()
    assert saving.value.suggested_filename == "lecture.json"
    assert len(json.loads(saving.value.path().read_text())["items"]) == 3
    with page.expect_download() as saving:
        page.get_by_role("link", name="Slides PDF").click()
    assert saving.value.suggested_filename == "lecture.pdf"
    with closing(pypdfium2.PdfDocument(saving.value.path())) as deck:
        assert len(deck) == 3


@in_chromium
def test_hits_are_saved_as_an_edit_list_or_the_page_says_why_not(page, suite):
    page.goto(f"{suite.base_url}/?q=storm")
    page.get_by_role("link", name="EDL").click()
    expect(page.locator("#toast")).to_contain_text("an EDL has one frame rate")
    page.goto(f"{suite.base_url}/?q=surg")
    with page.expect_download() as saving:
        page.get_by_role("link", name="EDL").click()
    assert saving.value.suggested_filename == "hits.edl"
    assert "10:00:04:00 10:00:06:00" in saving.value.path().read_text()
