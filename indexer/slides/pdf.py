"""Slides -> a PDF: on each page a frame, its times, and invisible text to search and copy."""

import io
from collections.abc import Iterable, Sequence
from contextlib import closing
from itertools import chain
from pathlib import Path
from typing import IO

import cv2
import numpy as np
from fontTools.fontBuilder import FontBuilder
from fontTools.ttLib.tables._g_l_y_f import Glyph
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

from indexer.errors import MediaError
from indexer.export.files import new_file
from indexer.export.text import plain
from indexer.model import Kind
from indexer.ocr.spelling import turned
from indexer.records.stored import StoredCaption, Video
from indexer.slides.finding import Slide
from indexer.slides.screens import Line, lines_of
from indexer.times.seconds import format_time
from indexer.video.decoding.decode import frames_from
from indexer.video.frame import Frame
from indexer.writing import is_right_to_left

_PAGE_WIDTH = 720  # points, as in presentation programs
_FOOTER_HEIGHT, _FOOTER_TEXT = 20, 9  # points
_MOST_SHOWINGS = 4  # the times of this many fit in the footer
_JPEG_QUALITY = 90
_FADE_SECONDS = 2.0  # a slide may begin to fade this long before its captions end
_FADED = 0.98  # text with less than this share of its best contrast is fading
_INVISIBLE = 3  # a PDF text rendering mode
_EM, _ASCENT = 1000, 800  # font units


def write_pdf(
    video: Video, slides: Sequence[Slide], captions: Iterable[StoredCaption], output: Path, *, overwrite: bool = False
) -> None:
    """A page and a bookmark for each slide. Raises MediaError if the video cannot be read.

    `captions` are all those of the video: a page's other text, such as a footer, can be searched too.
    """
    with new_file(output, (".pdf",), [Path(video.path)], overwrite) as file:
        write_pages(video, slides, captions, file)


def write_pages(video: Video, slides: Sequence[Slide], captions: Iterable[StoredCaption], file: IO[bytes]) -> None:
    """`write_pdf` into an open file."""
    others = [line for caption in captions if caption.kind != Kind.TICKER for line in lines_of(caption)]
    path = Path(video.path)
    font = _blank_font(_drawn_order(line.text) for line in chain(others, *(slide.lines for slide in slides)))
    pdf = Canvas(file, pageCompression=1)
    pdf.setTitle(plain(path.name))
    pdf.setAuthor("")
    pdf.setSubject("")
    pdf.setCreator("capdex")
    for number, slide in enumerate(slides):
        frame = last_frame(path, slide)
        scale = _PAGE_WIDTH / frame.width
        height = frame.height * scale + _FOOTER_HEIGHT
        pdf.setPageSize((_PAGE_WIDTH, height))
        jpeg = cv2.imencode(".jpg", frame.color(), [cv2.IMWRITE_JPEG_QUALITY, _JPEG_QUALITY])[1].tobytes()
        pdf.drawImage(ImageReader(io.BytesIO(jpeg)), 0, _FOOTER_HEIGHT, _PAGE_WIDTH, height - _FOOTER_HEIGHT)
        shown = (line for line in others if line.caption.start <= frame.time < line.caption.end)
        for line in chain(slide.lines, (line for line in shown if not any(map(line.shares_place, slide.lines)))):
            _hide_text(pdf, font, line, scale, height)
        pdf.setFont("Helvetica", _FOOTER_TEXT)
        pdf.drawString(_FOOTER_TEXT, (_FOOTER_HEIGHT - _FOOTER_TEXT) * 0.6, _times(slide, video))
        pdf.bookmarkPage(str(number))
        pdf.addOutlineEntry(f"{plain(slide.title)} ({format_time(slide.showings[0].start, 0)})", str(number))
        pdf.showPage()
    pdf.save()


def last_frame(path: Path, slide: Slide) -> Frame:
    """The last frame before the slide's text begins to fade. It has the most of the speaker's writing."""
    start, end = slide.last_state
    chosen, strongest = None, 0.0
    with closing(frames_from(path, max(start, end - _FADE_SECONDS))) as frames:
        for frame in frames:
            if chosen and frame.time + frame.duration / 2 >= end:
                break
            boxes = (line.box.intersection(frame.bounds) for line in slide.lines)
            contrast = float(np.median([frame.gray[box.slices].std() if box.area else 0 for box in boxes]))
            if contrast >= _FADED * strongest:
                chosen, strongest = frame, max(strongest, contrast)
    if chosen is None:
        raise MediaError(f"it has no picture at {start:g} s")
    return chosen


def _times(slide: Slide, video: Video) -> str:
    def time(seconds: float) -> str:
        timecode = video.timebase and video.timebase.timecode(seconds)
        return format_time(seconds, 0) + (f" [{timecode}]" if timecode else "")

    first, *later = (time(start) for start, _ in slide.showings[:_MOST_SHOWINGS])
    return f"{first}, again at {', '.join(later)}{', ...' * (len(slide.showings) > _MOST_SHOWINGS)}" if later else first


def _hide_text(pdf: Canvas, font: str, line: Line, scale: float, page_height: float) -> None:
    """Add a line as invisible text, stretched over its box so that a viewer marks the right words."""
    text, size = _drawn_order(line.text), max(line.box.height, 1) * scale
    layer = pdf.beginText(line.box.left * scale, page_height - line.box.top * scale - size * _ASCENT / _EM)
    layer.setTextRenderMode(_INVISIBLE)
    layer.setFont(font, size)
    layer.setHorizScale(100 * line.box.width * scale / pdfmetrics.stringWidth(text or " ", font, size))
    layer.textOut(text)
    pdf.saveState()
    pdf.drawText(layer)
    pdf.restoreState()


def _drawn_order(text: str) -> str:
    """The text in the order drawn, from left to right. A PDF holds it so, and viewers turn it back."""
    text = "".join(sign if ord(sign) <= 0xFFFF else "\ufffd" for sign in plain(text))  # all that ReportLab can map
    return "".join(sign for _, sign in turned(text)) if is_right_to_left(text) else text


def _blank_font(texts: Iterable[str]) -> str:
    """Registers a font with an empty glyph for every sign of the texts, in whatever script, and returns its name."""
    signs = sorted({ord(sign) for text in texts for sign in text})
    name, glyphs = f"Blank{hash(tuple(signs)):X}", [".notdef", "blank"]
    builder = FontBuilder(_EM)
    builder.setupGlyphOrder(glyphs)
    builder.setupCharacterMap(dict.fromkeys(signs, "blank"))
    builder.setupGlyf({glyph: Glyph() for glyph in glyphs})
    builder.setupHorizontalMetrics(dict.fromkeys(glyphs, (_EM // 2, 0)))
    builder.setupHorizontalHeader(ascent=_ASCENT, descent=_ASCENT - _EM)
    builder.setupNameTable({"familyName": name, "styleName": "Regular", "psName": name})
    builder.setupOS2(sTypoAscender=_ASCENT, sTypoDescender=_ASCENT - _EM, fsType=0)
    builder.setupPost()
    builder.save(file := io.BytesIO())
    file.seek(0)
    pdfmetrics.registerFont(TTFont(name, file))
    return name
