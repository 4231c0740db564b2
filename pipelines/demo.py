"""Draws the demo: a short news item with subtitles, a lower third, a logo and a ticker, and bulletins for a trend."""

import filecmp
import itertools
import math
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np

from indexer.errors import InputError
from indexer.pictures.pixels import Image
from indexer.video.drawing.draw import Color, Text, draw_texts
from indexer.video.drawing.write import write_video

QUERY = "lighthouse"
_WIDTH, _HEIGHT, _FPS, _SECONDS = 960, 540, 25, 14
_HORIZON, _TICKER_TOP = 310, 496
_NAVY, _RED, _WHITE = (62, 32, 14), (48, 40, 196), (250, 250, 250)
_SUBPIXEL_BITS = 4
_PLAYABLE = {"movflags": "faststart"}
_BULLETIN_SIZE, _BULLETIN_FPS, _BULLETIN_SECONDS = (480, 270), 5, 6
_BULLETINS = [  # the channel, the day in March, a caption and its seconds
    ("Coast", 12, "Who will pay for the lighthouse?", 1.2),
    ("Coast", 13, "The lighthouse gets its new lamp.", 3.0),
    ("Metro", 12, "The new tram line opens today.", 3.0),
    ("Metro", 13, "Rain is on its way.", 2.0),
    ("Metro", 14, "A lighthouse shines again.", 2.0),
]


def _texts() -> list[Text]:
    subtitles = [
        ("For twelve years the harbour was dark.", 0.4, 3.0),
        ("Tonight the old lighthouse\nshines again.", 7.6, 10.6),
        ("The first ferry is already on its way.", 10.8, 13.6),
    ]
    texts = [Text("COAST NEWS", at=(790, 24), size=22, bar=_RED)]
    for words, start, end in subtitles:
        box = Text(words, size=32).box(_WIDTH, _HEIGHT)
        texts.append(Text(words, start, end, at=(box.left, _TICKER_TOP - 22 - box.height), size=32))
    texts.append(Text("LIGHTHOUSE RELIT AFTER 12 YEARS", 3.4, 7.2, at=(48, 378), size=34, color=_NAVY, bar=_WHITE))
    texts.append(Text("Volunteers raised $48,000 for a new lamp", 3.4, 7.2, at=(48, 428), size=24, bar=_RED))
    left = 500
    for item in ("Storm warning lifted", "Night ferries return in May", "Lighthouse tours sell out"):
        texts.append(Text(item, at=(left, _TICKER_TOP + 12), size=24, outline=0, velocity=(-100, 0)))
        left += texts[-1].box(_WIDTH, _HEIGHT).width + 110
    return texts


def draw_demo(folder: Path) -> Path:
    """Write the video into `folder` and return its path."""
    texts, scenery = _texts(), _scenery()
    times = (number / _FPS for number in range(_SECONDS * _FPS))
    frames = (draw_texts(_animated(scenery, time), texts, time) for time in times)
    return _put(folder / "harbour.mp4", partial(write_video, frames=frames, fps=_FPS, container_options=_PLAYABLE))


def draw_bulletins(folder: Path, demo: Path) -> tuple[list[Path], Path]:
    """Short videos of the days before the demo, in which its story grows, and a catalogue of them and the demo."""
    backdrop = cv2.resize(_scenery(), _BULLETIN_SIZE, interpolation=cv2.INTER_AREA)
    videos, rows = [], ["file,channel,aired", f"{demo.name},Coast,2024-03-14 18:00"]
    for channel, day, words, seconds in _BULLETINS:
        texts = [Text(words, 0.4, 0.4 + seconds, size=22)]
        times = (number / _BULLETIN_FPS for number in range(_BULLETIN_SECONDS * _BULLETIN_FPS))
        frames = [draw_texts(backdrop.copy(), texts, time) for time in times]
        write = partial(write_video, frames=frames, fps=_BULLETIN_FPS, container_options=_PLAYABLE)
        videos.append(_put(folder / f"{channel.lower()}-{day}.mp4", write))
        rows.append(f"{videos[-1].name},{channel},2024-03-{day} 18:00")
    return videos, _put(folder / "catalogue.csv", lambda path: path.write_text("\n".join([*rows, ""])))


def _put(wanted: Path, write: Callable[[Path], object]) -> Path:
    """Put the file in place and return its path. A different file that has the same name is not replaced."""
    try:
        wanted.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=wanted.parent, prefix=".drawing-") as scratch:
            write(drawn := Path(scratch, wanted.name))
            names = (wanted.with_stem(f"{wanted.stem}-{n}") if n > 1 else wanted for n in itertools.count(1))
            path = next(name for name in names if not name.exists() or filecmp.cmp(name, drawn, shallow=False))
            return path if path.exists() else drawn.rename(path)
    except OSError as error:
        raise InputError(
            f"cannot write the demo into {wanted.parent}: {error.strerror}; name another with --folder"
        ) from error


def _scenery() -> Image:
    """A harbour at dusk."""
    stops = [0, 190, _HORIZON - 1, _HORIZON, _HEIGHT]
    shades = np.array([(96, 44, 32), (128, 84, 150), (120, 176, 250), (128, 96, 96), (72, 40, 20)])
    column = np.stack([np.interp(np.arange(_HEIGHT), stops, channel) for channel in shades.T], axis=1)
    picture = np.repeat(column[:, None], _WIDTH, axis=1).astype(np.uint8)
    cv2.circle(picture[:_HORIZON], (300, _HORIZON - 8), 52, (170, 226, 255), -1, cv2.LINE_AA)
    _fill(picture, (104, 74, 104), (0, _HORIZON), (0, 262), (70, 250), (140, 280), (215, _HORIZON))
    _fill(picture, (52, 34, 36), (600, 336), (664, 296), (720, 280), (850, 284), (960, 250), (960, 346))
    _fill(picture, (214, 222, 240), (742, 284), (752, 160), (778, 160), (788, 284))
    _fill(picture, (64, 60, 176), (746, 238), (748, 208), (782, 208), (784, 238))
    _fill(picture, (170, 240, 255), (754, 160), (754, 140), (776, 140), (776, 160))
    _fill(picture, (52, 34, 36), (747, 140), (765, 122), (783, 140))
    return picture


def _animated(scenery: Image, time: float) -> Image:
    picture = scenery.copy()
    for row in range(7):  # the sun on the water
        half, y = 56 - 5 * row + 9 * math.sin(time * 2 + row * 2.1), _HORIZON + 5.0 + row * 9
        _fill(picture, (130, 170, 226), (300 - half, y), (300, y - 1), (300 + half, y), (300, y + 2))
    x, y = 390 + time * 11, 330 + 1.5 * math.sin(time * 2.4)
    _fill(picture, (52, 34, 36), (x, y - 10), (x + 72, y - 12), (x + 60, y), (x + 6, y))
    _fill(picture, (214, 222, 240), (x + 12, y - 10), (x + 16, y - 21), (x + 46, y - 21), (x + 52, y - 11))
    sky, reach = picture[90:210], -600 * math.cos(time * 0.7)
    lit = sky.copy()
    _fill(lit, (190, 240, 255), (765, 60), (765 + reach, 22), (765 + reach, 98))
    glow = np.clip(0.5 - 0.5 * np.abs(np.arange(_WIDTH) - 765) / (abs(reach) + 1), 0, 1).astype(np.float32)
    glow = np.tile(glow, (len(sky), 1))
    sky[:] = cv2.blendLinear(lit, sky, glow, 1 - glow)
    picture[_TICKER_TOP:] = _NAVY
    return picture


def _fill(picture: Image, color: Color, *corners: tuple[float, float]) -> None:
    points = (np.array(corners) * (1 << _SUBPIXEL_BITS)).astype(np.int32)
    cv2.fillPoly(picture, [points], color, cv2.LINE_AA, _SUBPIXEL_BITS)
