"""Draws files of each sort that the page plays, and stores their captions without reading them."""

import os
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

import av
import cv2
import numpy as np

from indexer.model import Box, Caption, FileState, Kind, Source
from indexer.store.rows import VideoRow
from indexer.store.writer import Writer
from tests.drawing import write_video

WIDTH, HEIGHT, FPS = 160, 96, 25
BITS = 12  # each frame shows its number, as bars along its top
PATCH = Box(20, 56, 70, 76)  # white, and stands for the text; off centre, so that any turn or flip moves it
MARKUP = '<img src=x onerror="document.title=1"> 😀 hostile & <b>bold</b>'
MARKUP_NAME = '<img src=x onerror=alert(1)> "é";\r\nX: y.mp4'
LONG_NAME = "Evening_news_from_the_harbour_studio_2024_03_{}_with_the_weather_and_sport_uncut_master.mp4"
NAMESAKES = {  # and the seconds for which each shows its text
    "cards/one/DCIM/clip.mp4": 629,
    "cards/two/DCIM/clip.mp4": 600,
    f"cards/{LONG_NAME.format(12)}": 20,
    f"cards/{LONG_NAME.format(13)}": 10,
}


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


def with_sound_tracks(path, loudnesses, video_codec=None, seconds=3):
    """A file with a mono track of noise for each loudness."""
    with av.open(path, "w") as output:
        video = video_codec and output.add_stream(video_codec, FPS, width=WIDTH, height=HEIGHT)
        tracks = [
            output.add_stream("aac" if path.suffix == ".mp4" else "pcm_s16le", 48_000, layout="mono")
            for _ in loudnesses
        ]
        noise = np.random.default_rng(0).uniform(-1, 1, (1, 48_000 // FPS)).astype(np.float32)
        for number in range(seconds * FPS):
            if video:
                output.mux(video.encode(av.VideoFrame.from_ndarray(numbered_frame(number), "bgr24")))
            for track, loudness in zip(tracks, loudnesses, strict=True):
                sound = av.AudioFrame.from_ndarray(noise * loudness, "fltp", "mono")
                sound.sample_rate, sound.pts = 48_000, number * sound.samples
                output.mux(track.encode(sound))
        for stream in output.streams:
            output.mux(stream.encode())
    return path


def caption(start, end, text, kind=Kind.SUBTITLE, confidence=0.99, moment=None):
    picture = cv2.imencode(".jpg", numbered_frame(0)[PATCH.slices])[1].tobytes()
    return Caption(start, end, text, kind, PATCH, confidence, picture=picture, moment=moment)


def fill_archive(folder):
    ids = {}
    (folder / "news").mkdir()
    with Writer(folder / "archive.db") as writer:

        def store(name, captions, duration=6, **fields):
            record = VideoRow(str(folder / name), duration=duration, width=WIDTH, height=HEIGHT, **fields)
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

        crawl = [caption(start, start + 3, "Markets rally", Kind.TICKER, moment=start + 2.2) for start in (1, 5)]
        size = numbered_video(folder / "ticker.mp4", 12).stat().st_size
        store("ticker.mp4", [*crawl, caption(8, 9, "")], 12, size=size, unreadable=1)
        with_sound_tracks(folder / "studio.mxf", [0, 0.2], "mpeg2video")
        store("studio.mxf", [], 3)
        radio = VideoRow(str(with_sound_tracks(folder / "radio.wav", [0.2])), duration=3)
        ids["radio.wav"] = writer.store(
            radio, [Caption(1, 2, "On the wireless", Kind.SUBTITLE, None, 1, Source.SIDECAR)]
        )
        cv2.imwritemulti(str(folder / "pages.tiff"), [numbered_frame(number) for number in range(3)])
        store("pages.tiff", [caption(2, 3, "Overleaf")], 3)
        cues = [
            caption(1, 2, "We sail to New"),
            caption(2, 3, "York with the doctor"),
            caption(4, 5, "Down at the dock"),
        ]
        slide = [
            Caption(5, 6, text, Kind.SLIDE, Box(9, top, 99, top + 20), 1) for text, top in [("GIS", 30), ("Mapping", 5)]
        ]
        draw("voyage.mp4", cues + slide)
        for name, seconds in NAMESAKES.items():
            store(name, [caption(0, seconds, "Namesake")], 700)
    return Library(folder / "archive.db", folder, ids)
