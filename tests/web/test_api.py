import mimetypes
import os
from pathlib import Path
from urllib.parse import unquote

import cv2
import numpy as np
import pytest

from indexer.model import FileState, TimeRange
from indexer.store.rows import VideoRow
from indexer.store.writer import Writer
from pipelines.web import replies
from tests.web.library import MARKUP, frame_number


def texts(client, **parameters):
    return [hit["text"].split("\n")[0] for hit in client.get("/api/search", params=parameters).json()["hits"]]


@pytest.mark.parametrize(
    ("route", "model"),
    [
        ("search?q=storm OR spoken", replies.Results),
        ("videos/1/hits?q=storm", replies.Results),
        ('search?q="new york"', replies.Results),
        ("suggestion?q=storm nonsense", replies.Suggestion),
        ("stats?q=storm&by=folder", replies.Stats),
        ("archive", replies.Overview),
        ("videos?name=evening", replies.Videos),
        ("videos/1", replies.Video),
        ("videos/1/captions", replies.Captions),
        ("videos/1/at?t=4", replies.Captions),
        ("videos/1/playback", replies.Playback),
        ("videos/1/time?t=0:05", replies.Time),
        ("activity", replies.Activity),
        ("places?name=e", replies.Places),
        ("videos/1/chapters", replies.Chapters),
        ("fields", replies.Fields),
        ("review", replies.Review),
        ("videos/999", replies.Problem),
    ],
)
def test_answers_have_the_documented_fields(client, route, model):
    answer = client.get(f"/api/{route}")
    assert model.model_validate_json(answer.content).model_dump(mode="json") == answer.json()


def test_the_manual_and_the_reference_page_name_every_route_and_parameter(client):
    manual, reference = (Path(__file__).parents[2] / "docs/api.md").read_text(), client.get("/docs").text
    for path, methods in client.get("/openapi.json").json()["paths"].items():
        (route,) = methods.values()
        for name in [path, *(each["name"] for each in route.get("parameters", []) if each["in"] == "query")]:
            assert f"`{name}`" in manual
            assert f"<code>{name}</code>" in reference


def test_a_hit_has_what_is_needed_to_show_it(client, library):
    (hit,) = client.get("/api/search?q=coast").json()["hits"]
    assert (hit["video"], hit["start"], hit["spans"]) == (str(library.folder / "news/evening.mp4"), 3.48, [[22, 27]])
    assert hit["times"] == [[3.48, 5], [9, 10]]
    assert client.get(hit["picture"]).content.startswith(b"\xff\xd8")


@pytest.mark.parametrize(
    ("parameters", "expected"),
    [
        ({}, ["Storm warning", "A st0rm is coming", "Harbour storm"]),
        ({"exact": "true"}, ["Storm warning", "Harbour storm"]),
        ({"fold": "false", "kind": "lower_third"}, ["Storm warning", "Storm warning"]),
        ({"kind": ["logo", "subtitle"]}, ["A st0rm is coming", "Harbour storm"]),
        ({"not_kind": "subtitle"}, ["Storm warning"]),
        ({"source": "sidecar"}, []),
        ({"video": "tape.mpg"}, ["Harbour storm"]),
        ({"video_id": 2}, ["Harbour storm"]),
        ({"from": "0:05,5", "to": "8s"}, ["A st0rm is coming"]),
        ({"min_confidence": 0.8}, ["Storm warning", "Harbour storm"]),
        ({"with": "channel"}, ["Storm warning", "A st0rm is coming"]),
        ({"limit": 1, "offset": 1}, ["A st0rm is coming"]),
    ],
)
def test_search_options(client, parameters, expected):
    assert texts(client, q="storm", order="time", **parameters) == expected


def test_stats(client):
    answer = client.get("/api/stats?q=storm&limit=1").json()
    (row,) = answer["rows"]
    assert (answer["total"], row["appearances"], row["near_appearances"]) == (2, 2, 1)
    assert (row["seconds"], row["indexed_seconds"]) == (pytest.approx(2.52), 12)
    assert len(client.get("/api/stats.csv?q=storm").text.splitlines()) == 3


def test_at(client):
    captions = client.get("/api/videos/1/at?t=0:01,5").json()["captions"]
    assert {caption["text"] for caption in captions} == {"CHANNEL", "Good evening"}


def test_text_that_could_not_be_read_is_listed_apart(client, library):
    route = f"/api/videos/{library.ids['ticker.mp4']}/captions"
    (unread,) = client.get(f"{route}?unreadable=true").json()["captions"]
    assert (unread["text"], unread["start"]) == ("", 8)
    assert client.get(unread["picture"]).status_code == 200
    assert [caption["moment"] for caption in client.get(route).json()["captions"]] == [3.2, 7.2]


@pytest.mark.parametrize(
    ("typed", "names"),
    [
        ("TWO", ["two"]),
        ("two/dcim/", ["two/DCIM"]),
        ("clip.mp4", ["one/DCIM/clip.mp4", "two/DCIM/clip.mp4"]),
        ("evening.mp4", ["evening.mp4"]),
        ("nowhere", []),
    ],
)
def test_places(client, typed, names):
    assert [place["name"] for place in client.get("/api/places", params={"name": typed}).json()["places"]] == names


def test_scripts_have_their_type_whatever_the_system_says(serving, library, monkeypatch):
    mimetypes.init()
    monkeypatch.setitem(mimetypes.types_map, ".js", "text/plain")  # as Windows' registry often does
    with serving(library.db) as client:
        assert client.get("/static/search.js").headers["content-type"].startswith("text/javascript")


def test_the_library_pages_and_filters(client):
    answer = client.get("/api/videos?state=missing&state=failed&limit=2&offset=1").json()
    assert (answer["total"], [video["state"] for video in answer["videos"]]) == (7, ["missing", "missing"])


@pytest.mark.parametrize(
    ("route", "status", "cause"),
    [
        ("search", 400, "q"),
        ("search?q=(storm", 400, "not closed"),
        ("search?q=storm&kind=banner", 400, "lower_third"),
        ("search?q=storm&from=noon", 400, "not a time"),
        ("search?q=storm&limit=100000", 400, "1000"),
        ("search?q=storm&min_confidence=nan", 400, "min_confidence"),
        ("search?q=storm&video=nothing.mp4", 404, "nothing.mp4"),
        (f"videos/{10**30}", 400, "id"),
        ("videos/999/file", 404, "999"),
        ("videos/1/frame?t=1h", 400, "no frame"),
        ("videos/1/preview?start=0&end=1000", 400, "at most"),
        ("videos/1/preview?start=2&end=1", 400, "after its start"),
        ("videos/1/preview?start=nan&end=1", 400, "start"),
        ("videos/1/preview?start=0&end=1&track=2", 400, "no sound track 2"),
        ("captions/99999/picture", 404, "99999"),
    ],
)
def test_bad_input_is_answered_with_its_cause(client, route, status, cause):
    answer = client.get(f"/api/{route}")
    assert answer.status_code == status
    assert cause in answer.json()["detail"]


def test_a_file_is_served_in_ranges(client, library):
    whole = (library.folder / "news/evening.mp4").read_bytes()
    part = client.get("/api/videos/1/file", headers={"Range": "bytes=100-199"})
    assert (part.status_code, part.content, part.headers["content-type"]) == (206, whole[100:200], "video/mp4")
    assert client.get("/api/videos/1/file", headers={"Range": f"bytes={len(whole)}-"}).status_code == 416
    assert client.head("/api/videos/1/file").headers["content-length"] == str(len(whole))


@pytest.mark.parametrize("name", ["notes.mp4", "secret.txt", "unplugged.mp4"])
def test_only_what_is_a_video_now_is_served(client, library, name):
    video = f"/api/videos/{library.ids[name]}"
    assert client.get(f"{video}/playback").json()["mode"] == "unavailable"
    for route in ("file", "frame", "preview?start=0&end=1"):
        assert client.get(f"{video}/{route}").status_code == 404


def test_no_route_takes_a_path(client, library):
    assert client.get("/static/%2e%2e/app.py").status_code == 404
    assert client.get("/api/videos/tape.mpg/file").status_code == 400


def test_a_changed_file_is_pointed_out(client, library):
    route = f"/api/videos/{library.ids['slides.avi']}/playback"
    assert client.get(route).json()["reason"] is None
    with (library.folder / "slides.avi").open("ab") as file:
        file.write(bytes(8))
    assert "changed" in client.get(route).json()["reason"]


def test_a_damaged_file_is_converted(serving, library, tmp_path):
    record = VideoRow(str(library.folder / "turned.mp4"), FileState.PARTIAL, unread=(TimeRange(1, 2),))
    with Writer(tmp_path / "a.db") as writer:
        writer.store(record, [])
    with serving(tmp_path / "a.db") as client:
        assert client.get("/api/videos/1/playback").json()["mode"] == "converted"


def test_a_frame_is_upright_and_exact(client, library):
    jpeg = client.get(f"/api/videos/{library.ids['turned.mp4']}/frame?t=3.48").content
    assert frame_number(cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)) == 87


def test_file_names_stay_text_in_headers(client):
    (hit,) = client.get("/api/search?q=hostile").json()["hits"]
    answer = client.get(f"/api/videos/{hit['video_id']}/export?format=jsonl")
    assert answer.json()["text"] == MARKUP
    assert "x" not in answer.headers
    disposition, name = answer.headers["content-disposition"].split("''")
    assert disposition == "attachment; filename*=UTF-8"
    assert unquote(name) == r'<img src=x onerror=alert(1)> "é";\x0d\x0aX: y.jsonl'


def test_an_undecodable_file_name_comes_through(client):
    (hit,) = client.get("/api/search?q=undecodable").json()["hits"]
    assert os.fsencode(hit["video"]).endswith(b"caf\xe9.mp4")
    for route in (f"videos/{hit['video_id']}/export?format=csv", "stats.csv?q=undecodable", "videos"):
        assert client.get(f"/api/{route}").status_code == 200
