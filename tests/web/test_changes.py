"""An open page, while its archive and the files change."""

import shutil

import pytest
from playwright.sync_api import expect

from indexer.store.rows import VideoRow
from indexer.store.writer import Writer
from tests.web.library import HEIGHT, WIDTH, caption
from tests.web.watching import wait_until

pytestmark = pytest.mark.parametrize("browser", ["chromium"], indirect=True, scope="module")


@pytest.fixture
def db(tmp_path):
    Writer(tmp_path / "a.db").close()
    return tmp_path / "a.db"


@pytest.fixture
def address(serving, db):
    with serving(db) as client:
        yield client.base_url


def store(writer, path, text="Flood warning", **fields):
    writer.store(VideoRow(str(path), duration=12, width=WIDTH, height=HEIGHT, **fields), [caption(1, 3, text)])


def test_the_page_shows_indexing_and_what_it_adds(page, address, db, tmp_path):
    with Writer(db) as writer:
        page.goto(f"{address}/?q=flood")
        expect(page.locator("#summary")).to_contain_text("No hits")
        expect(page.locator("#indexing")).to_be_visible()
        store(writer, tmp_path / "a.mp4")
        expect(page.locator("#bars .name")).to_have_text(["a.mp4"])
        store(writer, tmp_path / "b.mp4")
    expect(page.locator("#news")).to_be_visible()
    expect(page.locator("#rows li")).to_have_count(1)  # rows do not move under a reader
    page.locator("#query").press("Enter")
    expect(page.locator("#rows li")).to_have_count(2)
    expect(page.locator("#bars .name")).to_have_text(["a.mp4", "b.mp4"])
    expect(page.locator("#activity")).to_be_hidden()


def test_the_open_player_finds_a_file_that_was_put_back_and_read_again(page, address, db, library, tmp_path):
    with Writer(db) as writer:
        store(writer, tmp_path / "a.mp4")
        page.goto(f"{address}/?q=flood")
        page.locator("#rows .row").click()
        expect(page.locator("#notice")).to_contain_text("not there")
        shutil.copy(library.folder / "news/evening.mp4", tmp_path / "a.mp4")
        page.locator("#rows .row").click()
        wait_until(page, "v.currentTime > 1.1")
        expect(page.locator("#notice")).to_be_hidden()
        store(writer, tmp_path / "a.mp4", "Flood alert")
    page.locator("#query").press("Enter")
    expect(page.locator("#captions .text")).to_have_text("Flood alert")
    expect(page.locator("#captions mark")).to_have_text("Flood")


def test_the_notice_of_a_changed_file_outlasts_a_turn_to_conversion(page, address, db, library):
    with Writer(db) as writer:
        store(writer, library.folder / "news/evening.mp4", size=1)
    page.route("**/file", lambda route: route.fulfill(body="not a video", content_type="video/mp4"))
    page.goto(f"{address}/?watch=1")
    expect(page.locator("#screen")).to_have_attribute("data-mode", "converted")
    expect(page.locator("#notice")).to_contain_text("has changed since it was indexed")
