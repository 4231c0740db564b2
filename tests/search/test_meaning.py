"""What people mean by a query: words that belong together, word forms, and no noise."""

import pytest

from indexer import Box, Filters, Kind, Source
from tests.search.archives import caption, store, texts

ENGLISH = "It is the one that we have, and they were not there with us when he was here"


def sure(*lines, **fields):
    return [caption(text, 10.0 * n, **{"confidence": 1} | fields) for n, text in enumerate(lines)]


def marked(hit):
    return [[shown.text[start:end] for start, end in spans] for shown, spans in hit.excerpts]


@pytest.mark.parametrize("query", ['"new york"', "new york", "in new york today", '"new yo*"', "new york -paris"])
def test_a_phrase_runs_into_the_next_subtitle(db, query):
    cues = [caption("We are in New", 1, 3), caption("NEWS 24", 2, kind=Kind.LOGO), caption("York today", 3.2, 5)]
    archive = store(db, {"/a.mp4": cues})
    [hit] = archive.search(query).hits
    assert [shown.text for shown, _ in hit.excerpts] == ["We are in New", "York today"]
    assert (marked(hit)[0][-1], marked(hit)[1][0], hit.near) == ("New", "York", False)
    assert (hit.appearances[0][1:], archive.stats(query)[0].seconds) == ((1, 5), 4)
    assert archive.search("new york -today").total == 0


@pytest.mark.parametrize(
    "second", [{"start": 20}, {"start": 1}, {"start": 3, "source": Source.SIDECAR}, {"start": 3, "kind": Kind.TICKER}]
)
def test_a_phrase_does_not_run_into_other_text(db, second):
    archive = store(db, {"/a.mp4": [caption("New", 1, 3), caption("York", **second)], "/b.mp4": ["York"]})
    assert archive.search('"new york"').total == archive.search("new york").total == 0


def test_two_tracks_each_read_on(db):
    cues = [caption(text, 2 * (n // 2), 2 * (n // 2) + 2) for n, text in enumerate(["New", "Nueva", "York", "Ciudad"])]
    archive = store(db, {"/a.mp4": cues})
    assert [archive.search(f'"{q}"').total for q in ("new york", "nueva ciudad", "nueva york")] == [1, 1, 0]


def test_words_on_one_slide(db):
    lines = [("Using GIS software", 28, 95, 400), ("Mapping and analysis", 12, 90, 100), ("More GIS", 90, 99, 100)]
    slide = [caption(text, start, end, Kind.SLIDE, Box(0, top, 99, top + 30)) for text, start, end, top in lines]
    archive = store(
        db, {"/a.mp4": [*slide, caption("Weather", 0, 99, Kind.TICKER), caption("Exit", 0, 99, Kind.SCENE)]}
    )
    [hit] = archive.search("GIS mapping").hits
    assert (marked(hit), hit.appearances[0][1:], hit.near) == ([["Mapping"], ["GIS"]], (28, 90), False)
    assert [(marked(hit), hit.near) for hit in archive.search("gis maping").hits] == [([["Mapping"], ["GIS"]], True)]
    for query in "mapping more", "mapping weather", "mapping exit", "gis mapping -analysis", '"analysis using"':
        assert archive.search(query).total == 0


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("resigns", "The minister resigned"),
        ("cities", "A city"),
        ("elecciones", "La elección de los jueces"),
        ("démissionner", "Les médecins démissionnaient"),
        ("arrêter", "Elle est arrêtée"),
        ("eleição", "As eleições"),
        ("Häuser", "Das Haus ist alt"),
        ("giornali", "Il giornale della sera"),
        ("президент", "Встреча с президентом"),
        ("новый", "Новая газета"),
        ("κυβέρνηση", "της κυβέρνησης"),
        ("حكومة", "قالت الحكومة"),
        ("ממשלה", "ראש הממשלה"),
        ("लड़का", "लड़कों ने"),
        ("医生", "實習醫生"),
        ("發現", "我们发现了"),
    ],
)
def test_word_forms_are_near_hits(db, query, text):
    archive = store(db, {"/a.mp4": sure(query, *[text] * 4)})
    assert [(hit.caption.text, hit.near) for hit in archive.search(query).hits] == [(query, False), (text, True)]
    assert archive.search(query).hits[1].spans


def test_word_forms_follow_the_language_of_the_video(db):
    archive = store(db, {"/a.mp4": sure(ENGLISH, *["Plan", "Plane", "Planes"] * 3)})
    assert texts(archive.search("plane")) == ["Plane", "Planes"]  # in French and German, "plan" has their stem too


def test_another_word_is_a_hit_only_if_doubtful_or_rare_or_nothing_is_exact(db):
    words = sure("store", *["storm"] * 12, *["ST0RE"] * 3, "stere", "house", "lighthouse", "the jury", "THEJURY")
    archive = store(db, {"/a.mp4": words, "/b.mp4": sure("storm?", confidence=0.8), "/c.mp4": sure("big storm")})
    assert texts(archive.search("store")) == ["store", "ST0RE", "stere", "storm?"]
    assert texts(archive.search("house")) == ["house"]
    assert texts(archive.search("jury")) == ["the jury", "THEJURY"]
    assert texts(archive.search("big store")) == ["big storm"]
    assert archive.search("stprm").total_appearances == 14


def test_captions_that_differ_in_a_sign_do_not_fold(db):
    lines = ["5 degrees", "-5 degrees", "+5 degrees", "$5 degrees", "£5 degrees", "5 DEGREES."]
    assert sorted(texts(store(db, {"/a.mp4": sure(*lines)}).search("degrees"))) == sorted(lines[:5])


def test_operators_between_capitals_still_work(db):
    archive = store(db, {"/a.mp4": sure("NATO summit", "NATO and UN", "UN vote")})
    assert texts(archive.search("NATO NOT UN")) == texts(archive.search("NOT un")) == ["NATO summit"]
    assert archive.search("NATO OR UN").total == 3


@pytest.mark.parametrize(
    ("typed", "searched"),
    [
        ("doct", "doct*"),
        ("poli", "poli*"),
        ("junior doc", "junior doc*"),
        ("police OR doct", "police OR doct*"),
        ('"junior doct', '"junior doct*"'),
        ('"junior doctors', '"junior doctors"'),
        ("doctors file:mp", "doctors file:mp*"),
        ("doc", "doc"),
        ("doctr", "doctr"),
        ('"doct"', '"doct"'),
        ("junior -poli", "junior -poli"),
    ],
)
def test_an_unfinished_word_is_completed(db, typed, searched):
    archive = store(db, {"/a.mp4": sure("Junior doctors", "Police", "Politics", "Doc")})
    assert archive.search(typed, complete=True) == archive.search(searched)
    assert archive.stats(typed, complete=True) == archive.stats(searched)


@pytest.mark.parametrize(
    ("typed", "suggested"),
    [
        ("parlamint vote", "parliament vote"),
        ("doctors or nurses", "doctors OR nurses"),
        ('"strike doctors"', "strike doctors"),
        ("doctors xylophone strike", "doctors strike"),
        ("par", "par*"),
        ("doctors strike vote", "doctors strike"),
        ("xylophone", None),
    ],
)
def test_a_query_without_hits_gets_one_that_has_some(db, typed, suggested):
    archive = store(db, {"/a.mp4": sure("Parliament vote", "Doctors strike", "Nurses vote")})
    assert (archive.search(typed).total, archive.suggest(typed)) == (0, suggested)
    assert archive.suggest(typed, Filters(kinds="logo")) is None
