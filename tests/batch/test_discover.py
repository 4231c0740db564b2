import os

import pytest

from pipelines.batch.discover import canonical, discover


@pytest.fixture
def find(tmp_path):
    def find(*paths, known=()):
        found = discover({canonical(tmp_path / path) for path in paths or [""]}, known, tmp_path / "archive")
        files = {os.path.relpath(path, tmp_path): file for path, file in found.files.items()}
        return files, {os.path.relpath(path, tmp_path) for path in found.skipped}

    return find


def make(folder, *names, content=b"\0\1"):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def test_media_is_found_whatever_its_name(tmp_path, find):
    names = {"A.MP4", "deep/er/café 1.Mkv", os.fsdecode(b"\xff\xfe.ts"), "-x %d.png", "line\nfeed.mov"}
    make(tmp_path, *names, content=b"")
    files, skipped = find()
    assert (set(files), skipped) == (names, set())
    assert not any(file.doubtful for file in files.values())


def test_other_binary_files_are_doubtful_and_the_rest_is_counted(tmp_path, find):
    make(tmp_path, "tape.0042", "mp4", "a.pdf", "._a.mp4", ".Trash/a.mp4", "archive", "archive-wal")
    make(tmp_path, "notes.txt", "lone.srt", content=b"text")
    os.mkfifo(tmp_path / "pipe.mp4")
    (tmp_path / "broken.mp4").symlink_to("nowhere")
    (tmp_path / "self.mp4").symlink_to("self.mp4")
    files, skipped = find()
    assert {name: file.doubtful for name, file in files.items()} == {"tape.0042": True, "mp4": True}
    assert skipped == {"a.pdf", "._a.mp4", ".Trash", "notes.txt", "lone.srt", "pipe.mp4", "broken.mp4", "self.mp4"}


def test_what_is_named_is_never_skipped(tmp_path, find):
    make(tmp_path, "a.pdf", ".hidden/a.mp4")
    files, skipped = find("", "a.pdf", ".hidden")
    assert ({name: file.doubtful for name, file in files.items()}, skipped) == (
        {"a.pdf": False, ".hidden/a.mp4": False},
        set(),
    )


def test_links_lead_to_each_file_once(tmp_path, find):
    make(tmp_path, "in/a.mp4", "out/b.mp4", "annex/blob")
    for link, target in {"loop": "..", "same.mp4": "a.mp4", "c.mp4": "../annex/blob"}.items():
        (tmp_path / "in" / link).symlink_to(target if link != "loop" else ".")
    (tmp_path / "in/out").symlink_to("../out")
    (tmp_path / "out/back").symlink_to("../in")
    assert set(find("in", "in/loop/a.mp4")[0]) == {"in/a.mp4", "out/b.mp4", "in/c.mp4"}
    assert set(find("in", known={str(tmp_path / "in/same.mp4")})[0]) == {"in/same.mp4", "out/b.mp4", "in/c.mp4"}


@pytest.mark.parametrize("path", ["", "a.mp4"])
def test_sidecars_go_with_their_video(tmp_path, find, path):
    make(tmp_path, "a.mp4", "a.srt", "a.en.VTT", content=b"text")
    files, skipped = find(path)
    assert (files["a.mp4"].sidecars, skipped) == ((str(tmp_path / "a.en.VTT"), str(tmp_path / "a.srt")), set())
