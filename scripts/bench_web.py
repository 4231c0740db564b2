"""Time each route of `capdex serve` over HTTP, and the wait for a converted video's first picture.

    python -m scripts.bench_web [--captions 1000000] [--keep FOLDER] [--cpu]

`--keep` holds the made-up archives and videos for the next run; it may be the folder that bench_search.py keeps.
`--cpu` reports CPU time, for a machine that is busy.
"""

import json
import random
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from fractions import Fraction
from functools import partial
from http.client import HTTPConnection
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import cv2
import numpy as np

from indexer import Archive
from indexer.export import HitFormat
from indexer.model import Box, Caption, Kind
from indexer.store.rows import VideoRow
from indexer.store.writer import Writer
from indexer.video.drawing.write import write_video
from pipelines.web.guard import Access
from pipelines.web.server import build_server, listen
from scripts.bench_search import CHANNELS, Language, give_fields, kept, made_up_archive, main
from scripts.measuring import Clock, start_timings, time_calls

QUERIES = 60
LIBRARY_FILES = 10_000
SECONDS = 4
FIRST_PIECE_SECONDS = 0.512  # what the page asks for
FORMATS: dict[str, tuple[tuple[int, int], dict[str, Any]]] = {
    "mpeg2_576.mpg": ((720, 576), {"codec": "mpeg2video", "gop": 12, "audio": "mp2"}),
    "mpeg2_1080.mxf": ((1920, 1080), {"codec": "mpeg2video", "gop": 12, "pix_fmt": "yuv422p"}),
    "dv_576.avi": ((720, 576), {"codec": "dvvideo", "pixel_aspect": Fraction(16, 15)}),
    "prores_1080.mov": ((1920, 1080), {"codec": "prores", "pix_fmt": "yuv422p10le", "audio": "pcm_s16le"}),
    "mpeg4_480.avi": ((640, 480), {"codec": "mpeg4", "gop": 250, "audio": "mp2"}),
    "h264_1080.ts": ((1920, 1080), {"audio": "ac3"}),
    "h264_720.mp4": ((1280, 720), {"audio": "aac"}),
}


class Client:
    def __init__(self, connection: HTTPConnection) -> None:
        self.connection = connection

    def fetch(self, route: str, first_bytes: int = 0, **parameters: Any) -> bytes:
        headers = {"Range": f"bytes=0-{first_bytes - 1}"} if first_bytes else {}
        self.connection.request("GET", f"/{route}?{urlencode(parameters, doseq=True)}", headers=headers)
        return self._answer(f"{route} {parameters}")

    def send(self, method: str, route: str, **change: Any) -> bytes:
        self.connection.request(method, f"/{route}", json.dumps(change), {"Content-Type": "application/json"})
        return self._answer(route)

    def json(self, route: str, **parameters: Any) -> Any:
        return json.loads(self.fetch(route, **parameters))

    def _answer(self, request: str) -> bytes:
        response = self.connection.getresponse()
        body = response.read()
        if response.status >= 400:
            raise RuntimeError(f"{request}: {body.decode()}")
        return body


@contextmanager
def serving(db: Path) -> Iterator[Client]:
    with Archive(db) as archive, listen("127.0.0.1", 0) as listener:
        archive.refresh()
        server = build_server(archive, Access(edit=True))
        server.config.timeout_keep_alive = 3600
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            with closing(HTTPConnection(*listener.getsockname())) as connection:
                client = Client(connection)
                figures = client.json("api/archive")
                start_timings(f"HTTP, {figures['captions']:,} captions in {figures['files']:,} files")
                yield client
        finally:
            server.should_exit = True
            thread.join()


def time_searching(client: Client, clock: Clock) -> None:
    measure, chance = partial(time_calls, clock), random.Random(1)
    videos = [video for video in client.json("api/videos", limit=1000)["videos"] if video["captions"]]
    routes = [f"api/videos/{video['id']}" for video in chance.choices(videos, k=QUERIES)]
    captions = [chance.choice(client.json(f"{route}/captions")["captions"]) for route in routes]
    texts = [[word.lower() for word in c["text"].split() if word.isalnum()] or ["news"] for c in captions]
    words = [chance.choice(text) for text in texts]  # as often as they are used, so many are very common
    kinds = {
        "word": words,
        "phrase": [f'"{" ".join(text[: chance.randint(2, 4)])}"' for text in texts],
        "prefix": [f"{word[: chance.randint(1, 5)]}*" for word in words],
    }
    for exact, label, target in (True, "exact", 100), (False, "near", 250):
        for name, queries in kinds.items():
            calls = (partial(client.fetch, "api/search", q=query, exact=exact) for query in queries)
            measure(f"search: {name}, {label}", target, calls)
    moments = zip(routes, captions, strict=True)
    measure("at", 5, (partial(client.fetch, f"{route}/at", t=caption["start"]) for route, caption in moments))
    few = list(zip(routes, words, strict=True))[:20]
    measure("stats", None, (partial(client.fetch, "api/stats", q=word, limit=12) for _, word in few))
    unfinished = (partial(client.fetch, "api/search", q=word[:-1] or word, complete=True) for word in words)
    measure("search: as typed", 250, unfinished)
    measure("suggestion", None, (partial(client.fetch, "api/suggestion", q=f"{word} xqzv") for _, word in few))
    measure("stats.csv", None, (partial(client.fetch, "api/stats.csv", q=word) for _, word in few))
    measure("a video's hits", None, (partial(client.fetch, f"{route}/hits", q=word) for route, word in few))
    measure("a video's captions", None, (partial(client.fetch, f"{route}/captions") for route, _ in few))
    measure("a video's SRT", None, (partial(client.fetch, f"{route}/export", format="srt") for route, _ in few))
    measure("a video", None, (partial(client.fetch, route) for route, _ in few))
    measure("a video's chapters", None, (partial(client.fetch, f"{route}/chapters") for route, _ in few))
    measure("a video's IIIF", None, (partial(client.fetch, f"{route}/export", format="iiif") for route, _ in few))
    time_the_catalogue(client, clock, words)


def time_the_catalogue(client: Client, clock: Clock, words: list[str]) -> None:
    measure, chosen = partial(time_calls, clock), [f"channel={channel}" for channel in CHANNELS[:2]]
    measure("fields", None, [partial(client.fetch, "api/fields")] * 8)
    measure("fields, by part of a value", None, (partial(client.fetch, "api/fields", containing=w) for w in words[:8]))
    search = partial(client.fetch, "api/search", where=chosen, since="2024-03", until="2024-10", order="aired")
    measure("search: by channel and dates", 100, (partial(search, q=word) for word in words))
    trend = partial(client.fetch, "api/trend", split="channel", period="day")
    measure("trend: a year by channel and day", 300, (partial(trend, q=word) for word in words))
    for name in HitFormat:
        export = partial(
            client.fetch, "api/search/export", format=name, where=chosen, since="2024-W01", until="2024-W01"
        )
        measure(f"a week's hits as {name}", None, (partial(export, q=word) for word in words[:8]))


def time_correcting(client: Client, clock: Clock) -> None:
    def correct_and_find(caption_id: int) -> None:
        client.send("PATCH", f"api/captions/{caption_id}", text=f"corrected{caption_id}")
        if not client.json("api/search", q=f"corrected{caption_id}", exact=True)["total"]:
            raise RuntimeError("a correction was not found")

    measure = partial(time_calls, clock)
    measure("review", None, [partial(client.fetch, "api/review")] * 8)
    ids = [caption["id"] for caption in client.json("api/review")["captions"]]
    measure("correct a caption, and find it", 1000, (partial(correct_and_find, caption_id) for caption_id in ids))
    measure("corrections", None, [partial(client.fetch, "api/corrections")] * 8)
    measure("undo", None, (partial(client.send, "DELETE", f"api/corrections/{caption_id}") for caption_id in ids))


def time_library(client: Client, clock: Clock) -> None:
    requests: dict[str, Callable[[], bytes]] = {
        "the search page": partial(client.fetch, ""),
        "the API's page": partial(client.fetch, "docs"),
        "archive": partial(client.fetch, "api/archive"),
        "activity": partial(client.fetch, "api/activity"),
        "places": partial(client.fetch, "api/places", name="12"),
        "videos": partial(client.fetch, "api/videos"),
        "videos, by name": partial(client.fetch, "api/videos", name="12"),
        "videos, by state": partial(client.fetch, "api/videos", state="missing"),
    }
    for name, request in requests.items():
        time_calls(clock, name, None, [request] * 8)


def time_playing(client: Client, clock: Clock) -> None:
    """From a click to the bytes of the first picture, a quarter, half and three quarters into each video."""

    def first_picture(route: str, start: float) -> None:
        if client.json(f"{route}/playback")["mode"] == "original":
            client.fetch(f"{route}/file", first_bytes=1 << 20)
        else:
            client.fetch(f"{route}/preview", start=start, end=start + FIRST_PIECE_SECONDS)

    videos = client.json("api/videos", state=["indexed", "no_text"], limit=30)["videos"]
    for video in videos:
        route, name = f"api/videos/{video['id']}", Path(video["video"]).name
        starts = [video["duration"] * share for share in (0.25, 0.5, 0.75)]
        time_calls(
            clock, f"first picture: {name[:28]}", 1000, (partial(first_picture, route, start) for start in starts)
        )
    routes = [f"api/videos/{video['id']}" for video in videos]
    time_calls(clock, "frame", None, (partial(client.fetch, f"{route}/frame") for route in routes))
    pictures = [c["picture"] for route in routes for c in client.json(f"{route}/captions")["captions"] if c["picture"]]
    if pictures:
        time_calls(clock, "a caption's picture", None, (partial(client.fetch, picture) for picture in pictures[:50]))


def add_files(db: Path) -> None:
    with Writer(db) as writer:
        for number in range(LIBRARY_FILES):
            writer.store(VideoRow(f"/archive/{number // 100}/tape-{number}.mxf", duration=1800), [])


def add_formats(db: Path) -> None:
    """A pan over fine detail, which costs a codec about as much as real footage does."""
    detail = np.random.default_rng(0).integers(0, 256, (140, 300, 3), np.uint8)
    scene = cv2.resize(detail, (2400, 1120), interpolation=cv2.INTER_CUBIC)
    jpeg = cv2.imencode(".jpg", scene[:40, :400])[1].tobytes()
    with Writer(db) as writer:
        for name, ((width, height), encoding) in FORMATS.items():
            frames = (np.ascontiguousarray(scene[:height, 3 * n : 3 * n + width]) for n in range(SECONDS * 25))
            path = write_video(db.with_name(name), frames, **encoding)
            caption = Caption(1, 2, name, Kind.TITLE, Box(0, 0, 400, 40), 1, picture=jpeg)
            writer.store(VideoRow(str(path), duration=SECONDS, width=width, height=height), [caption])


def run(folder: Path, hours: int, clock: Clock) -> None:
    db = made_up_archive(folder, hours)
    with Archive(db) as archive:
        if not archive.fields().values:
            give_fields(archive, Language())
    with serving(db) as client:
        time_searching(client, clock)
        time_library(client, clock)
        time_correcting(client, clock)
    with serving(kept(folder / "files.db", add_files)) as client:
        time_library(client, clock)
    with serving(kept(folder / "formats.db", add_formats)) as client:
        time_playing(client, clock)


if __name__ == "__main__":
    main(__doc__, run)
