"""Slides, chapters and layout, from captions that are stored as a lecture would give them."""

from pathlib import Path

import matplotlib
import numpy as np
import pypdfium2
import pytest

from indexer import Box, InputError, Kind
from indexer.video.drawing.draw import Text, draw_texts
from indexer.video.drawing.write import write_video
from tests.search.archives import caption, store

TIDES = ["Why the tides turn", "The moon pulls on the near side", "The far side lags behind", "Two bulges go round"]
NEAP = ["Spring and neap", "Sun and moon in one line", "Ranges grow every fortnight"]
MONOSPACED = str(Path(matplotlib.get_data_path(), "fonts", "ttf", "DejaVuSansMono.ttf"))
CODE = """def height(hours):
    total = 0     # metres
    for wave in waves:
        total += wave

    return total"""


def line(text, row, start, end, kind=Kind.SLIDE):
    """Row 0 is the title's."""
    top = 40 + 30 * row
    return caption(text, start, end, kind, Box(20, top, 20 + 9 * len(text), top + (20 if row else 28)))


def slide(texts, start, end, step=0):
    return [line(text, row, start + step * row, end) for row, text in enumerate(texts)]


def found(db, captions):
    archive = store(db, {"/talk.mp4": captions})
    return [(slide.title, [span.start for span in slide.showings]) for slide in archive.slides("talk.mp4")]


def test_builds_make_no_slide_and_a_returning_one_is_kept_once(db, run):
    captions = [*slide(TIDES, 0, 10, step=2), *slide(NEAP, 10, 20, step=3), *slide(TIDES, 24, 30)]
    assert found(db, [*captions, line("Hello all", 6, 3, 5, Kind.SUBTITLE)]) == [(TIDES[0], [0, 24]), (NEAP[0], [10])]
    assert run("export", "--format", "chapters").out.split("\n\n") == [
        "WEBVTT",
        f"00:00:00.000 --> 00:00:10.000\n{TIDES[0]}",
        f"00:00:10.000 --> 00:00:24.000\n{NEAP[0]}",
        f"00:00:24.000 --> 00:00:30.000\n{TIDES[0]}",
        "",
    ]


@pytest.mark.parametrize("overlap", [0.4, 2])
def test_a_cross_fade_neither_joins_slides_nor_makes_one(db, overlap):
    captions = [*slide(TIDES, 0, 10 + overlap), *slide(NEAP, 10, 20), line("Tbe rnoon pul in", 5, 10, 10.3)]
    assert found(db, captions) == [(TIDES[0], [0]), (NEAP[0], [10])]


def test_ink_a_speaker_and_a_page_number_make_no_slide(db):
    title, first, second, third = TIDES
    captions = [
        line(title, 0, 0, 30),
        *(line(first, 1, 0, 5), line("The rnoon pulls on the near side", 1, 5, 30), line("why?", 5, 6, 30)),
        *(line(second, 2, 0, 10), line(second, 2, 14, 25), line(third, 3, 0, 14), line(third, 3, 18, 25)),
        *(line("3", 6, 0, 20), line("4", 6, 20, 30)),
    ]
    [only] = store(db, {"/talk.mp4": captions}).slides("talk.mp4")
    assert (only.title, only.showings, only.last_state) == (title, ((0, 30),), (20, 25))


def test_slides_with_one_title_or_one_text_are_still_two(db):
    captions = [
        *(line("Results", 0, 0, 20), *slide(["", *TIDES[1:]], 0, 10)[1:], *slide(["", *NEAP[1:]], 10, 20, 2)[1:]),
        *(*slide(["Step 1", *TIDES[1:]], 20, 30), *slide(["Step 2", *TIDES[1:]], 30, 40)),
    ]
    assert found(db, captions) == [("Results", [0]), ("Results", [10]), ("Step 1", [20]), ("Step 2", [30])]


def test_a_returning_slide_is_known_although_its_title_is_misread(db):
    captions = [*slide(TIDES, 0, 10), *slide(NEAP, 10, 20), *slide(["Why the tides tum", *TIDES[1:]], 20, 30)]
    assert found(db, captions) == [(TIDES[0], [0, 20]), (NEAP[0], [10])]


def test_a_banner_is_no_title(db):
    banner = caption("Ocean Science 101", 0, 30, Kind.SLIDE, Box(20, 0, 200, 28))
    captions = [banner, *slide(TIDES, 0, 10), *slide(NEAP, 10, 20), *slide(["Questions from the floor"], 20, 30)]
    assert [title for title, _ in found(db, captions)] == [TIDES[0], NEAP[0], "Questions from the floor"]


def test_the_pdf_has_the_last_frame_before_a_fade_with_its_text_and_times(db, run, tmp_path):
    def picture(time):
        page = np.full((240, 320, 3), 255, np.uint8)
        fade = min(max(3 - time, 0), 1) if time < 3 else 1
        draw_texts(page, [Text("Title here", at=(20, 44), size=24, color=(0, 0, 0), outline=0, opacity=fade)], time)
        page[200:, : round(time * 50)] = (0, 0, 255)  # ink that grows
        return page

    path = write_video(tmp_path / "talk.mp4", (picture(n / 10) for n in range(50)), fps=10)
    others = ["Приливы 潮汐", "(a) \\ <b>", "שלום עולם"]
    store(db, {path: [*slide(["Title here"], 0, 2.8), line("Logo", 4, 0, 5, Kind.LOGO), *slide(others, 3, 5)]})
    assert run("slides", "talk.mp4").out == "talk.pdf\n"
    with pytest.raises(InputError, match="exists already"):
        run("slides", "talk.mp4")
    pdf = pypdfium2.PdfDocument("talk.pdf")
    texts = [page.get_textpage().get_text_range().splitlines() for page in pdf]
    assert texts == [["Title here", "Logo", "0:00"], [*others, "Logo", "0:03"]]
    assert [mark.get_title() for mark in pdf.get_toc()] == ["Title here (0:00)", "Приливы 潮汐 (0:03)"]
    blues = [np.asarray(page.render(scale=320 / 720).to_pil())[220, :, 2] for page in pdf]
    assert [(blue < 100).sum() / 50 for blue in blues] == pytest.approx([2.0, 4.9], abs=0.05)
    left, _, right, top = pdf[0].get_textpage().get_charbox(0, loose=True)
    assert (left, right, top) == pytest.approx((45, 45 + 20.25, 20 + 200 * 2.25), abs=1)
    pdf.close()


def test_a_video_without_slides(db, run):
    store(db, {"/film.mp4": ["Good evening."]})
    assert run("slides", "film.mp4") == (1, "", "No slide. The video has other text: try --kind all.\n")
    assert run("export", "--format", "chapters").out == "WEBVTT\n\n"
    with pytest.raises(InputError, match="not there now"):
        run("slides", "film.mp4", "--kind", "all")


def test_layout_keeps_indentation_and_takes_corrections(db, run, tmp_path):
    rows = [(n, row) for n, row in enumerate(CODE.split("\n")) if row]
    texts = [
        Text(row.strip(), at=(30 + 12.04 * (len(row) - len(row.lstrip())), 20 + 30 * n), size=20, font=MONOSPACED)
        for n, row in rows
    ]
    path = write_video(tmp_path / "code.mp4", [draw_texts(np.zeros((240, 480, 3), np.uint8), texts, 0)] * 25)
    body = caption("\n".join(row.strip() for _, row in rows[:4]), kind=Kind.SLIDE, box=Box(30, 16, 360, 136))
    archive = store(db, {path: [body, caption("return total", kind=Kind.SLIDE, box=Box(78, 170, 230, 190))]})
    assert run("at", "code.mp4", "0.5", "--layout").out == CODE + "\n"
    archive.correct(2, text="yield all")
    assert run("at", "code.mp4", "0.5", "--layout").out.endswith("\n    yield all\n")
    archive.correct(2, hide=True)
    assert run("at", "code.mp4", "0.5", "--layout").out.endswith("total += wave\n")
    path.unlink()
    assert run("at", "code.mp4", "0.5", "--layout").out == body.text + "\n"
