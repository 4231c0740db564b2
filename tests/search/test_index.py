"""The derived index: never stale, never in the way."""

import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from whoosh.index import open_dir
from whoosh.qparser import QueryParser

from indexer import Archive, InputError
from tests.search.archives import CAPDEX, store, texts


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return tmp_path / "cache" / "capdex" / "search"


def segments(cache):
    return {path.stem for path in cache.glob("*/index/*.pst")}


def test_whoosh_itself_finds_the_same_videos(db, cache):
    texts = ["We are in New", "York, at Obama's café", "3,000 doctors", "東京都の天気", "York is new"]
    archive = store(db, {"/a.mp4": texts[:2], "/b.mp4": texts[2:], "/c.mp4": texts[::2], "/d.mp4": ["gone doctors"]})
    archive.refresh()
    store(db, {"/d.mp4": ["nurses"]}).refresh()
    index = open_dir(next(cache.glob("*/index")))
    assert index.doc_count() == 4
    with index.searcher() as searcher:
        for query in ["york", '"new york"', "OBAMA", "cafe OR nurses", "3000", "doct*", "京都", "new AND york"]:
            found = searcher.search(QueryParser("text", index.schema).parse(query), limit=None)
            ours = {hit.caption.video_id for hit in archive.search(query, exact=True).hits}
            assert {int(document["video"]) for document in found} == ours != set()


def test_a_restored_backup_that_takes_another_course_is_not_mistaken(db):
    archive = store(db, {"/a.mp4": ["first"]})
    backup = shutil.copy2(db, db.with_name("backup"))
    assert texts(store(db, {"/b.mp4": ["apples"]}).search("apples")) == texts(archive.search("apples")) == ["apples"]
    shutil.copy2(backup, db)
    store(db, {"/b.mp4": ["oranges"]})  # the same ids as the apples had
    for reader in archive, Archive(db):
        assert texts(reader.search("apples")) == []
        assert texts(reader.search("oranges")) == ["oranges"]


def test_adding_videos_leaves_the_large_segment_alone_and_makes_few_more(db, cache):
    archive = store(db, {f"/old/{n}.mp4": ["old words"] for n in range(150)})
    archive.refresh()
    before = segments(cache)
    taken_in = []
    for number in range(16):
        store(db, {f"/{number}.mp4": ["fresh words"]})
        assert Archive(db, on_update=taken_in.append).search("fresh").total == number + 1
    assert sum(taken_in) <= 16 * 4  # each is added again log2(16) times at most
    assert before < segments(cache)
    assert len(segments(cache)) <= 6


def test_a_correction_waits_for_no_long_merge_until_segments_are_many(db, cache, monkeypatch):
    monkeypatch.setattr("indexer.search.index._QUICK_CAPTIONS", 4)
    monkeypatch.setattr("indexer.search.index._MANY_SEGMENTS", 4)
    taken_in = []
    archive = Archive(store(db, {f"/{n}.mp4": ["old", "words"] for n in range(40)}).path, on_update=taken_in.append)
    archive.refresh()
    for number in range(1, 9):
        archive.correct(next(archive.captions(number)).id, text="new")
        assert (archive.search("new").total, archive.search("words").total) == (number, 40)
        assert len(segments(cache)) <= 4
    assert taken_in == [80, 2, 4, 2, 4, 2, 12, 2, 4]


def test_an_update_that_merges_segments_loses_nothing(db, cache):
    for number in range(12):
        store(db, {f"/{number % 7}.mp4": [f"take {number} in New", "York"], f"/x{number}.mp4": ["other"]}).refresh()
    assert len(segments(cache)) < 8
    hits = Archive(db).search('"new york"', order="time").hits
    assert [hit.caption.text.split()[1] for hit in hits] == ["7", "8", "9", "10", "11", "5", "6"]


def test_a_replaced_video_leaves_no_words_behind(db, cache):
    store(db, {"/a.mp4": ["confidential"], "/b.mp4": ["public"]}).refresh()
    assert texts(store(db, {"/a.mp4": []}).search("public")) == ["public"]
    assert not any(b"confidential" in path.read_bytes() for path in cache.glob("*/index/*"))
    store(db, {"/b.mp4": []}).refresh()
    assert segments(cache) == set()


@pytest.mark.filterwarnings("ignore::ResourceWarning")  # Whoosh does not close a table of contents that it cannot read
@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: data[::-1], None], ids=["empty", "junk", "gone"])
def test_any_damaged_file_is_rebuilt(db, cache, damage):
    archive = store(db, {"/a.mp4": ["hello world"]})
    archive.refresh()
    for number in range(len(list(cache.glob("*/index/*")))):
        file = sorted(cache.glob("*/index/*"), key=lambda path: path.suffixes[::-1])[number]
        if damage:
            file.write_bytes(damage(file.read_bytes()))
        else:
            file.unlink()
        assert texts((archive if number % 2 else Archive(db)).search("hello")) == ["hello world"]
    shutil.rmtree(cache)
    assert texts(archive.search("hello")) == ["hello world"]


def test_the_index_is_private_and_not_beside_the_archive(db, cache):
    cache.mkdir(parents=True, mode=0o777)
    store(db, {"/a.mp4": ["hello"]}).refresh()
    assert cache.stat().st_mode & 0o077 == 0
    assert {path.name for path in db.parent.iterdir()} <= {"capdex.db", "capdex.db.lock", "cache"}


def test_a_cache_that_cannot_be_written_is_named(db, cache):
    cache.parent.parent.write_text("a file")
    with pytest.raises(InputError, match=r"cannot keep the search index in .*XDG_CACHE_HOME"):
        store(db, {"/a.mp4": ["hello"]}).search("hello")


def test_the_index_of_a_deleted_archive_goes_too(db, cache):
    store(db, {"/a.mp4": ["hello"]}).refresh()
    db.unlink()
    store(db.with_name("other.db"), {"/a.mp4": ["hello"]}).refresh()
    assert len(list(cache.iterdir())) == 1


@pytest.mark.parametrize("step", ["os.fsync", "os.rename", "os.remove", "os.utime"])
def test_a_killed_update_is_made_good(db, cache, step):
    store(db, {"/a.mp4": ["hello one"]}).refresh()
    archive = store(db, {"/b.mp4": ["hello two"]})
    script = f"""
import os, indexer
{step} = lambda *_: os.kill(os.getpid(), 9)
indexer.Archive().refresh()"""
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == -9
    assert texts(archive.search("hello")) == ["hello one", "hello two"]
    assert len(segments(cache)) == 1


def test_several_processes_build_it_at_once(db):
    store(db, {"/a.mp4": [f"hello {n}" for n in range(2000)]})
    with ThreadPoolExecutor() as pool:
        outputs = pool.map(subprocess.check_output, [[CAPDEX, "search", "hello 1999", "--json"]] * 3)
    assert [output.count(b"hello 1999") for output in outputs] == [1, 1, 1]


def test_threads_see_whole_states_while_an_indexer_writes(db):
    shared = store(db, {"/a.mp4": [f"round 0 line {n}" for n in range(20)]})

    def search(archive):
        for _ in range(30):
            found = texts(archive.search("round"))
            assert len(found) == 20
            assert len({text.split()[1] for text in found}) == 1

    with ThreadPoolExecutor() as pool:
        searches = [pool.submit(search, archive) for archive in (shared, shared, shared, Archive(db))]
        for number in range(1, 10):
            store(db, {"/a.mp4": [f"round {number} line {n}" for n in range(20)]})
        for finished in searches:
            finished.result()
    assert shared.search('"round 9"').total == 20


def test_closing_lets_go_of_every_file(db):
    store(db, {"/a.mp4": ["hello"]}).refresh()
    before = len(os.listdir("/dev/fd"))  # noqa: PTH208
    with Archive(db) as archive:
        assert archive.search("hello").total == 1
    assert len(os.listdir("/dev/fd")) <= before  # noqa: PTH208
