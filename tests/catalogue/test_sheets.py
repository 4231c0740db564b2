import pytest

from indexer import InputError

FIELDS = {"title": "Café société, la première émission à être diffusée après Noël", "channel": "Télé"}


@pytest.fixture
def load(tmp_path):
    def run(archive, text, saved_as="utf-8", **options):
        (tmp_path / "c.csv").write_bytes(text.encode(saved_as))
        return archive.load_catalogue(tmp_path / "c.csv", **options)

    return run


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("separator", ";,\t")
@pytest.mark.parametrize("above", ["", "sep=;\r\n", "Catalogue;;;\r\nExported;2024\r\n;;;\r\n"])
def test_a_catalogue_as_spreadsheets_save_it(archive_of, load, encoding, separator, above):
    archive = archive_of("/v/e\u0301te\u0301.mp4", "/v/b.mp4")
    text = f"""{above} Title ;Fichier;CHANNEL;Aired\r\nPerdu;gone.mp4;Télé;25/03/2024\r
"{FIELDS["title"]}";ÉTÉ.MP4;Télé;03/04/2024 18:00\r\n;;;\r\n"""
    result = load(archive, text.replace(";", separator), encoding)
    assert (archive.video(1).fields, archive.video(1).aired.isoformat()) == (FIELDS, "2024-04-03T18:00:00")
    assert (result.unmatched, result.left_out) == (((above.count("\n") + 2, "gone.mp4", 0),), ("/v/b.mp4",))


@pytest.mark.parametrize(
    ("cell", "ids", "rivals"),
    [
        ("cnn/news.ts", [1], None),
        ("D:\\Video\\BBC\\News.ts", [2], None),
        ("file:///nas/a%20talk.mp4", [3], None),
        ("A Talk", [3, 4], None),
        ("news.ts", [], 2),
        ("news", [], 2),
        ("zdf/a talk.mp4", [], 0),
        ("talk.mp4", [], 0),
    ],
)
def test_which_videos_a_cell_names(archive_of, load, cell, ids, rivals):
    archive = archive_of("/v/CNN/news.ts", "/v/BBC/news.ts", "/v/a talk.mp4", "/v/a talk.mxf", "/v/x.ts")
    result = load(archive, f"file,title\nx.ts,\n{cell},Found\n")
    assert sorted(video.id for video in archive.videos() if video.fields) == ids
    assert [row.rivals for row in result.unmatched] == [rivals] * (rivals is not None)


def test_the_row_with_more_of_the_path_wins_and_a_name_may_be_beside_the_catalogue(archive_of, load, tmp_path):
    archive = archive_of("/v/CNN/news.ts", tmp_path / "x.ts", "/v/x.ts")
    result = load(archive, "file,channel\n/nas/BBC/news.ts,BBC\n/nas/CNN/news.ts,CNN\nx.ts,Here\n")
    assert [archive.video(n).fields.get("channel") for n in (1, 2, 3)] == ["CNN", "Here", None]
    assert [row.line for row in result.unmatched] == [2]


def test_a_second_catalogue_adds_and_an_empty_cell_takes_away(archive_of, load):
    archive = archive_of("/v/a.ts")
    load(archive, "file,title,rights,aired\na.ts,One,Ours,unknown\n")
    load(archive, "file,rights,Day,Time\na.ts,,03/04/2024,18:00\n", aired=["day", "TIME"], dates="month-first")
    video = archive.video(1)
    assert video.fields == {"title": "One", "day": "03/04/2024", "time": "18:00"}
    assert video.aired.isoformat() == "2024-03-04T18:00:00"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("file,aired\na.ts,2024-01-01\nb.ts,03/04/2024", "line 3: '03/04/2024' could be day-first or month-first"),
        ("file,aired\na.ts,25/03/2024\nb.ts,03/25/2024", "line 2: .* is day-first, but .* on line 3"),
        ("file,title\na.ts,One\nA.TS,Two", "line 3: .* on line 2 too"),
        ("file,title\na.ts,One, two", "line 2: it has more cells"),
        ('file,title\na.ts,"One\nb.ts,Two', "line 2: a quotation mark"),
        ("file,title,Title\na.ts,1,2", "two columns are called title"),
        ("gone.ts,One\na.ts,Two", "no header"),
        ("file\na.ts", "no column beside"),
        ("file,title\nz.ts,One", "no row names a file"),
        ("", "needs a header"),
        ("PK\x03\x04", "workbook"),
    ],
)
def test_a_doubtful_catalogue_changes_nothing(archive_of, load, text, cause):
    archive = archive_of("/v/a.ts", "/v/b.ts")
    with pytest.raises(InputError, match=cause):
        load(archive, text)
    assert not any(video.fields or video.aired for video in archive.videos())


def test_a_code_page_can_be_named(archive_of, load):
    archive = archive_of("/v/a.ts")
    load(archive, "file,title\na.ts,č", "cp1250", encoding="cp1250")
    assert archive.video(1).fields == {"title": "č"}
