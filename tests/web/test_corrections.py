"""Correcting through the server, and the guard around it."""

import pytest
from playwright.sync_api import expect

from indexer import Archive
from indexer.model import Kind
from indexer.store.rows import VideoRow
from indexer.store.writer import Writer
from pipelines.web import replies
from pipelines.web.guard import Access
from tests.web.library import HEIGHT, MARKUP, WIDTH, caption

in_chromium = pytest.mark.parametrize("browser", ["chromium"], indirect=True, scope="module")


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    folder = tmp_path_factory.mktemp("corrections")
    doubtful = [
        caption(1, 2, "Fl00d warning", confidence=0.5),
        caption(3, 4, "Good evening", confidence=0.6),
        caption(5, 6, "~~ ii", Kind.SCENE, confidence=0.4),
        caption(7, 8, "", confidence=0),
    ]
    filler = [caption(n, n + 1, f"Line {n}", confidence=0.9) for n in range(20)]
    with Writer(folder / "a.db") as writer:
        for name, captions, unreadable in ("news.mp4", doubtful, 1), ("other.mp4", filler, 0):
            record = VideoRow(str(folder / name), duration=30, width=WIDTH, height=HEIGHT, unreadable=unreadable)
            writer.store(record, captions)
    return folder / "a.db"


@pytest.fixture(scope="module")
def editing(serving, db):
    with serving(db, Access(edit=True)) as client:
        yield client


@pytest.fixture
def archive(db):
    with Archive(db) as archive:
        yield archive
        for made in archive.corrections():
            archive.undo(made.id)


def texts(archive):
    return [each.text for each in archive.captions("news.mp4")]


def waiting(client, **parameters):
    return [each["text"] for each in client.get("/api/review", params=parameters).json()["captions"]]


def test_without_edit_the_server_changes_nothing(client, library):
    for answer in client.patch("/api/captions/1", json={"hide": True}), client.delete("/api/corrections/1"):
        assert (answer.status_code, "--edit" in answer.json()["detail"]) == (403, True)
    assert client.get("/review").status_code == 403
    assert 'id="editor"' not in client.get("/").text
    assert Archive(library.db).corrections() == []


@pytest.mark.parametrize(
    "headers",
    [
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"},
        {"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "document"},
        {"Origin": "http://other.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
    ],
)
def test_other_sites_cannot_send_changes(editing, archive, headers):
    assert editing.patch("/api/captions/1", json={"hide": True}, headers=headers).status_code == 403
    assert editing.options("/api/captions/1", headers=headers).status_code == 403
    assert archive.corrections() == []


def test_a_change_needs_the_token_too(serving, db, archive):
    with serving(db, Access("a-token-of-some-length", edit=True)) as client:
        assert client.patch("/api/captions/1", json={"hide": True}).status_code == 401
    assert archive.corrections() == []


def test_a_correction_shows_in_search_and_can_be_undone(editing, archive):
    own = {"Origin": str(editing.base_url)}
    made = editing.patch("/api/captions/1", json={"text": "Flood warning", "kind": "title"}, headers=own).json()
    assert replies.Correction(**made).read_text == "Fl00d warning"
    assert editing.get("/api/search?q=flood&exact=true&kind=title").json()["total"] == 1
    hidden = editing.patch("/api/captions/3", json={"hide": True}).json()
    assert editing.get(hidden["picture"]).content.startswith(b"\xff\xd8")
    assert editing.get("/api/corrections").json() == {"total": 2, "corrections": [hidden, made]}
    assert editing.get("/api/corrections?kind=title&name=NEWS").json()["corrections"] == [made]
    assert editing.delete("/api/corrections/1").json() == made
    assert texts(archive) == ["Fl00d warning", "Good evening"]


@pytest.mark.parametrize(
    ("caption_id", "body", "status", "cause"),
    [
        (1, '{"text": " "}', 400, "hide it"),
        (1, '{"kind": "poem"}', 400, "kind:"),
        (1, '{"txet": "a"}', 400, "txet:"),
        (1, "{", 400, "JSON"),
        (1, "", 400, "body"),
        pytest.param(1, " " * 200_001, 413, "at most", id="too long"),
        (999, '{"hide": true}', 404, "no caption"),
    ],
)
def test_a_bad_change_is_answered_with_its_cause(editing, archive, caption_id, body, status, cause):
    answer = editing.patch(f"/api/captions/{caption_id}", content=body, headers={"Content-Type": "application/json"})
    assert (answer.status_code, cause in answer.json()["detail"]) == (status, True)
    assert archive.corrections() == []


def test_the_review_list_skips_nothing_while_it_is_being_corrected(editing, archive):
    assert waiting(editing, limit=2) == ["~~ ii", "Fl00d warning"]
    archive.correct(3, hide=True)
    archive.correct(1, text="Flood warning")
    assert waiting(editing, limit=2, after=1) == ["Good evening", "Line 0"]
    assert waiting(editing, name="NEWS") == ["Good evening"]
    assert waiting(editing, unreadable=True) == [""]
    assert waiting(editing, kind="title") == waiting(editing, name="nowhere") == []


@in_chromium
def test_the_review_list_is_worked_through_by_keyboard(page, editing, archive):
    page.goto(f"{editing.base_url}/review")
    fields = page.locator("#rows textarea")
    expect(fields.first).to_be_focused()
    expect(page.locator("#rows img").first).to_have_js_property("naturalWidth", 50)
    page.keyboard.press("Alt+h")
    page.keyboard.press("Control+a")
    page.keyboard.type("Flood\n\n")
    expect(page.locator("#rows .badge")).to_have_text(["hidden", "corrected", "confirmed"])
    assert texts(archive) == ["Flood", "Good evening"]
    for key in ["ArrowUp"] * 3 + ["Alt+r"]:
        page.keyboard.press(key)
    expect(page.locator("#rows .badge")).to_have_text(["corrected", "confirmed"])
    fields.last.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(fields).to_have_count(3)
    expect(fields.first).to_be_focused()
    expect(fields.first).to_have_value("Line 17")

    page.get_by_label("Could not be read").check()
    expect(fields).to_have_count(1)
    fields.fill(MARKUP)
    fields.press("Enter")
    expect(page.locator("#rows .badge")).to_have_text(["corrected"])
    assert texts(archive)[-1] == MARKUP


@in_chromium
def test_a_hit_and_a_caption_are_corrected_in_place(page, editing, archive):
    page.goto(f"{editing.base_url}/?q=warning&watch=1")
    expect(page.locator("#hit-count")).to_have_text("1 hit")
    page.locator("#rows .row").press("e")
    page.get_by_label("Text", exact=True).fill("Flood warning")
    page.keyboard.press("Enter")
    expect(page.locator("#rows .text")).to_have_text(["Flood warning"])
    expect(page.locator("#captions .text")).to_have_text(["Flood warning", "Good evening", "~~ ii"])

    page.locator("#captions .pencil").last.click()
    page.get_by_label("Text", exact=True).fill("")
    page.keyboard.press("Enter")
    expect(page.locator(".editor .notice")).to_contain_text("hide it")
    page.get_by_role("button", name="Hide").click()
    expect(page.locator("#captions .text")).to_have_text(["Flood warning", "Good evening"])
    assert texts(archive) == ["Flood warning", "Good evening"]
