import os

import pytest

from indexer.store.rows import VideoRow
from pipelines.batch.discover import canonical, discover


@pytest.fixture
def find(tmp_path):
    def find(*paths, known=()):
        records = {path: VideoRow(path, size=2, sidecars="some") for path in known}
        found = discover({canonical(tmp_path / path) for path in paths or [""]}, records, tmp_path / "archive")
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


def test_a_nas_folder_gives_each_film_once(tmp_path, find):
    folders = {"@eaDir", "#recycle", "$RECYCLE.BIN", "#snapshot", "@Recently-Snapshot", "@GMT-2024.01.01", "M4ROOT/SUB"}
    others = {"GL010001.LRV", "GX010001.THM", "song.mp3", "film.wav"}
    make(tmp_path, "film.mp4", "film.srt", *others, *(f"{folder}/film.mp4" for folder in folders))
    (tmp_path / "backup.mp4").hardlink_to(tmp_path / "film.mp4")
    files, skipped = find()
    assert (set(files), skipped) == ({"film.mp4"}, folders | others | {"backup.mp4"})
    assert set(find("#recycle")[0]) == {"#recycle/film.mp4"}


def test_a_hard_link_yields_to_the_name_that_the_archive_knows(tmp_path, find):
    make(tmp_path, "seeding/z.mp4", "library/other.mp4")
    (tmp_path / "library/a.mp4").hardlink_to(tmp_path / "seeding/z.mp4")
    assert set(find("library", known=[str(tmp_path / "seeding/z.mp4")])[0]) == {"library/other.mp4"}


@pytest.mark.parametrize("path", ["", "film.mp4"])
@pytest.mark.parametrize(
    "name",
    [
        *("FILM.en.SRT", "film.pt-BR.forced.ass", "film.mp4.vtt", "film.es-419.srt", "film.x264.srt"),
        *("film_en.srt", "film-eng.srt", "film_en_US.srt", "film - English (SDH).srt", "film [ger].srt"),
        *("film_subtitles.vtt", "film-zh-Hans.srt", "film_eng_forced.srt"),
        *("Subs/film.en.srt", "subtitles/film_fr.vtt", "Subs/2_English.srt", "Subs/film/3_Any name.srt"),
    ],
)
def test_sidecars_are_found_as_people_name_them(tmp_path, find, path, name):
    make(tmp_path, "film.mp4", "film.jpg", name)
    files, skipped = find(path)
    assert (files["film.mp4"].sidecars, skipped) == ((str(tmp_path / name),), set())


@pytest.mark.parametrize("path", ["", "film.mp4"])
def test_a_video_takes_no_sidecar_of_another(tmp_path, find, path):
    of_neighbours = ["film.extras.mkv", "film.extras.en.srt", "film_de.mp4", "film_de.srt", "Subs/film.extras/en.srt"]
    of_none = ["film.part2.srt", "film.2.srt", "film2.srt", "film_trailer.srt", "film-bob.srt", "Subs/English.srt"]
    make(tmp_path, "film.mp4", "Café.MOV", "cafe\u0301.srt", *of_neighbours, *of_none)
    assert find(path)[0]["film.mp4"].sidecars == ()
    assert find("Café.MOV")[0]["Café.MOV"].sidecars == (str(tmp_path / "cafe\u0301.srt"),)


def test_sidecars_in_a_closed_folder_do_not_count_as_removed(tmp_path, find, monkeypatch):
    def refuse(folder):
        raise PermissionError

    make(tmp_path, "film.mp4", "new.mp4", "Subs/film.srt")
    monkeypatch.setattr(os, "listdir", refuse)
    files, _ = find(known=[str(tmp_path / "film.mp4")])
    assert (files["film.mp4"].sidecars, files["new.mp4"].sidecars) == ((str(tmp_path / "Subs"),), ())
