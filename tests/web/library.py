"""Draws files of each sort that the page plays, and stores their captions without reading them."""

import os
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

import cv2
import numpy as np

from indexer.model import Box, Caption, FileState, Kind, Source
from indexer.store.records import VideoRecord
from indexer.store.writer import Writer
from tests.drawing import write_video

WIDTH, HEIGHT, FPS = 160, 96, 25
BITS = 12  # each frame shows its number, as bars along its top
PATCH = Box(20, 56, 70, 76)  # white, and stands for the text; off centre, so that any turn or flip moves it
MARKUP = '<img src=x onerror="document.title=1"> 😀 hostile & <b>bold</b>'
MARKUP_NAME = '<img src=x onerror=alert(1)> "é";\r\nX: y.mp4'


@dataclass
class Library:
    db: Path
    folder: Path
    ids: dict[str, int]


def numbered_frame(number):
    picture = np.full((HEIGHT, WIDTH, 3), 40, np.uint8)
    picture[PATCH.slices] = 255
    for bit in range(BITS):
        picture[:24, bit * WIDTH // BITS : (bit + 1) * WIDTH // BITS] = 255 * (number >> bit & 1)
    return picture


def frame_number(picture):
    """The number on an upright frame of any size."""
    height, width = picture.shape[:2]
    return sum(int(picture[height // 8, int((bit + 0.5) * width / BITS)].mean() > 128) << bit for bit in range(BITS))


def numbered_video(path, seconds, stored=lambda picture: picture, **encoding):
    count = len(encoding.get("times", ())) or seconds * FPS
    frames = (np.ascontiguousarray(stored(numbered_frame(number))) for number in range(count))
    return write_video(path, frames, fps=FPS, **encoding)


def caption(start, end, text, kind=Kind.SUBTITLE, confidence=0.99):
    picture = cv2.imencode(".jpg", numbered_frame(0)[PATCH.slices])[1].tobytes()
    return Caption(start, end, text, kind, PATCH, confidence, picture=picture)


def fill_archive(folder):
    ids = {}
    (folder / "news").mkdir()
    with Writer(folder / "archive.db") as writer:

        def store(name, captions, duration=6, **fields):
            record = VideoRecord(str(folder / name), duration=duration, width=WIDTH, height=HEIGHT, **fields)
            ids[name] = writer.store(record, captions)

        def draw(name, captions, seconds=6, **encoding):
            store(name, captions, seconds, size=numbered_video(folder / name, seconds, **encoding).stat().st_size)

        news = [
            caption(0, 12, "CHANNEL", Kind.LOGO),
            caption(1, 2, "Good evening"),
            caption(3.48, 5, "Storm warning\nfor the coast", Kind.LOWER_THIRD),
            caption(6, 7, "A st0rm is coming", confidence=0.75),
            caption(9, 10, "Storm warning\nfor the coast", Kind.LOWER_THIRD),
            Caption(10, 11, "Spoken farewell", Kind.SUBTITLE, None, 1, Source.SIDECAR),
        ]
        draw("news/evening.mp4", news, 12, audio="aac")
        tape = [caption(21.48, 23, "Harbour storm"), caption(50.2, 51, "Closing words")]
        draw("tape.mpg", tape, 60, codec="mpeg2video", gop=12, audio="mp2")

        moment = [caption(3.48, 5, "Geometry")]
        draw("late.mp4", moment, start=7)
        draw("turned.mp4", moment, stored=lambda picture: np.rot90(picture, -1), rotation=90)
        draw("mirrored.mp4", moment, stored=np.fliplr, mirrored=True)
        squeezed = {"stored": lambda picture: cv2.resize(picture, (WIDTH // 2, HEIGHT)), "pixel_aspect": Fraction(2)}
        draw("anamorphic.mp4", moment, **squeezed)
        draw("anamorphic.avi", moment, codec="mpeg4", **squeezed)
        draw("slides.avi", moment, codec="mjpeg", pix_fmt="yuvj420p")
        draw(MARKUP_NAME, [caption(1, 2, MARKUP)], 2)

        cv2.imwrite(str(folder / "poster.tiff"), numbered_frame(5))
        store("poster.tiff", [caption(0, 1, "Poster")], 1)
        store("unplugged.mp4", [caption(n * 2, n * 2 + 1, f"Lecture part {n}") for n in range(700)], 1400)
        store(os.fsdecode(b"caf\xe9.mp4"), [caption(1, 2, "Undecodable")])
        (folder / "notes.mp4").write_text("private notes")
        store("notes.mp4", [], 0, state=FileState.FAILED, reason="a text file, not a video")
        (folder / "secret.txt").write_text("private notes")
        store("secret.txt", [])  # as in an archive from elsewhere, which names a file that is no video here
    return Library(folder / "archive.db", folder, ids)
