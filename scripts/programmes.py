"""Draws short programmes of several kinds from a seed, each with its truth in the format of scripts/scoring.py."""

import random
from collections.abc import Callable, Iterator
from importlib.resources import files
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np

from indexer.model import Kind
from indexer.pictures.pixels import Image
from indexer.video.drawing.draw import Text, draw_texts
from indexer.video.drawing.write import write_video

SIZE, FPS, SECONDS = (640, 360), 25, 7
_PHOTOGRAPHS = ["astronaut.png", "brick.png", "chelsea.png", "coffee.png", "grass.png", "gravel.png"]
_FONTS = ["DejaVuSans", "DejaVuSans-Bold", "DejaVuSans-Oblique", "DejaVuSerif", "DejaVuSerif-Bold"]
_WORDS = """
    harbour bridge water prices village paper crews night dawn jury river market storm garden winter doctor train
    north money school every seven under again before closed opened warned found moved votes costs
""".split()  # noqa: SIM905 - a list of words is easier to read as text
_LIGHT = [(255, 255, 255), (60, 235, 255), (230, 255, 160)]


class Shown(NamedTuple):
    text: Text
    kind: Kind
    edges: str = "cut"


class _Maker:
    def __init__(self, seed: int) -> None:
        self.rng = random.Random(seed)
        self.font = str(files("matplotlib") / "mpl-data" / "fonts" / "ttf" / f"{self.rng.choice(_FONTS)}.ttf")

    def words(self, fewest: int, most: int) -> str:
        return " ".join(self.rng.sample(_WORDS, self.rng.randint(fewest, most))).capitalize()

    def turns(self, shortest: int, longest: int, pauses: tuple[int, ...]) -> Iterator[tuple[float, float]]:
        """Times for captions that follow one another. The arguments are numbers of frames."""
        start = 5
        while (end := start + self.rng.randint(shortest, longest)) < SECONDS * FPS:
            yield start / FPS, end / FPS
            start = end + self.rng.choice(pauses)

    def text(self, words: str, start: float, end: float, **look: Any) -> Text:
        return Text(words, start, end, font=self.font, **look)

    def film(self) -> list[Shown]:
        look: dict[str, Any] = {"size": self.rng.randint(19, 26), "color": self.rng.choice(_LIGHT)}
        at = self.rng.choice([None, None, (30, 300), (30, 50)])
        spoken = [self.text(self.words(3, 5), *span, at=at, **look) for span in self.turns(25, 45, (0, 3, 10))]
        logo = self.text("COAST 24", 0, SECONDS, at=(530, 12), size=18, outline=1)
        return [Shown(logo, Kind.LOGO, "outside"), *(Shown(text, Kind.SUBTITLE) for text in spoken)]

    def short(self) -> list[Shown]:
        look: dict[str, Any] = {"size": 36, "outline": 3, "color": self.rng.choice(_LIGHT)}
        words = iter(self.rng.sample(_WORDS, len(_WORDS)))
        texts = [self.text(next(words).upper(), *span, **look) for span in self.turns(5, 12, (0, 0, 1))]
        return [Shown(text, Kind.SUBTITLE) for text in texts]

    def news(self) -> list[Shown]:
        bar = self.rng.choice([(130, 50, 20), (30, 20, 150)])
        straps = [
            self.text(self.words(3, 4).upper(), *span, at=(30, 255), size=20, bar=bar)
            for span in ((0.4, 3.2), (3.6, 6.6))
        ]
        item = self.text(self.words(5, 6), 0, SECONDS, at=(640, 322), size=20, velocity=(-150, 0), outline=0)
        return [*(Shown(text, Kind.LOWER_THIRD) for text in straps), Shown(item, Kind.TICKER, "moving")]

    def lecture(self) -> list[Shown]:
        look = {"color": (40, 30, 20), "outline": 0}
        title = self.text(self.words(2, 3), 0, SECONDS, at=(30, 20), size=30, **look)
        points = [self.text(self.words(3, 5), 1 + n, SECONDS, at=(60, 100 + 55 * n), size=20, **look) for n in range(4)]
        return [Shown(text, Kind.SLIDE) for text in (title, *points)]

    def credits(self) -> list[Shown]:
        lines = (
            self.text(self.words(2, 3), 0, SECONDS, at=(190, 360 + 48 * n), size=22, velocity=(0, -70))
            for n in range(6)
        )
        return [Shown(text, Kind.CREDITS, "moving") for text in lines]

    def footage(self) -> Callable[[float], Image]:
        """Photographs, one for each shot, before a camera that pans or stands."""
        shots = []
        for name in self.rng.sample(_PHOTOGRAPHS, 3):
            photograph = cv2.imread(str(files("skimage") / "data" / name))
            assert photograph is not None
            shots.append((cv2.resize(photograph, (900, 700))[100:], self.rng.choice([0, 12, 35])))

        def at(time: float) -> Image:
            photograph, speed = shots[int(time / SECONDS * len(shots))]
            left = round(speed * time)
            return photograph[: SIZE[1], left : left + SIZE[0]].copy()

        return at


GENRES = ("film", "tape", "short", "news", "lecture", "credits")


def draw_programme(folder: Path, genre: str, seed: int) -> tuple[Path, dict[str, Any]]:
    """The video and its truth. A tape is a film with noise, and a picture that jumps by a pixel."""
    maker = _Maker(seed)
    shown: list[Shown] = getattr(maker, "film" if genre == "tape" else genre)()
    footage, noise = maker.footage(), np.random.default_rng(seed)

    def picture(time: float) -> Image:
        ground = np.full((SIZE[1], SIZE[0], 3), 240, np.uint8) if genre == "lecture" else footage(time)
        if genre == "news":
            ground[314:350] = (70, 30, 10)
        drawn = draw_texts(ground, (each.text for each in shown), time)
        if genre != "tape":
            return drawn
        jumped = np.roll(cv2.blur(drawn, (2, 1)), noise.integers(-1, 2, 2), (0, 1))
        return np.clip(jumped + noise.integers(-10, 11, (SIZE[1], SIZE[0], 1)), 0, 255).astype(np.uint8)

    times = [number / FPS for number in range(SECONDS * FPS)]
    path = write_video(folder / f"{genre}-{seed}.mp4", map(picture, times), fps=FPS, gop=FPS)
    return path, {"seconds": SECONDS, "fps": FPS, "captions": [_truth(each, times) for each in shown]}


def _truth(shown: Shown, times: list[float]) -> dict[str, Any]:
    text, frame = shown.text, (0, 0, *SIZE)
    visible = [t for t in times if text.start <= t < text.end and text.box(*SIZE, t).intersection(frame).area]  # type: ignore[arg-type]
    start, end = visible[0], visible[-1] + 1 / FPS
    return {"text": text.text, "start": start, "end": end, "kind": shown.kind.value, "edges": shown.edges}
