"""Queries as people type them, against text as screens show it."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from indexer import InputError
from indexer.search.query import parse
from indexer.search.words import index_terms, squeezed, tokens
from tests.search.archives import store, texts

EXACT = [  # query, caption, what is highlighted
    ("CAFE", "Le Café noir", ["Café"]),
    ("café", "Le Cafe\u0301 noir", ["Cafe\u0301"]),
    ("strasse", "Große Straße 5", ["Straße"]),
    ("lodz istanbul", "Łódź – İSTANBUL", ["Łódź", "İSTANBUL"]),
    ("office", "Ｔｈｅ oﬃce™", ["oﬃce"]),
    ("ελλας", "ΕΛΛΆΣ", ["ΕΛΛΆΣ"]),
    ("елка", "Ёлка", ["Ёлка"]),
    ("احمد", "قال أَحْمَد", ["أَحْمَد"]),
    ("भारत", "यह भारत है।", ["भारत"]),
    ("us it may 4", "US, IT, May 4", ["US", "IT", "May", "4"]),
    ("“junior doctors”", "Junior\ndoctors strike", ["Junior\ndoctors"]),
    ("‘junior doctors’", "JUNIOR DOCTORS", ["JUNIOR DOCTORS"]),
    ('"junior doc*"', "junior doctor", ["junior doctor"]),
    ('"to be or not to be"', "To be, or not to be?", ["To be, or not to be"]),
    ("9:45", "Doors at 09:45pm", ["09:45"]),
    ("9:45", "Clock 9:45:10", ["9:45:10"]),
    ("3,000", "3000 jobs", ["3000"]),
    ("3000", "OVER3,000 jobs", ["3,000"]),
    ("3,5", "Rate 3.5%", ["3.5"]),
    ("2024", "On 1.5.2024", ["1.5.2024"]),
    ("U.S.", "The US votes", ["US"]),
    ("us", "U.S.-China talks", ["U.S"]),
    ("don't", "I don’t know", ["don’t"]),
    ("dont", "DON'T", ["DON'T"]),
    ("obama", "Obama's plan", ["Obama's"]),
    ("etat", "L’État", ["L’État"]),
    ("covid-19", "COVID 19 cases", ["COVID 19"]),
    ("#metoo & - AT&T?", "AT&T and #MeToo", ["AT&T", "MeToo"]),
    ("doct*", "Doctors' doctrine", ["Doctors", "doctrine"]),
    ("z*", "A zoo", ["zoo"]),
    ("京", "東京都の天気", ["京"]),
    ("京都", "東京\n都の天気", ["京\n都"]),
    ("ガス", "ｶﾞｽ料金", ["ｶﾞｽ"]),
    ("nhk 放送", "NHK放送センター", ["NHK放送"]),
    ("ทย", "ประเทศไทยวันนี้", ["ทย"]),
    ("น้ำ", "แม่น้ำโขง", ["น้ำ"]),
    ("서울", "서울에서 왔다", ["서울"]),
    ("13,000", "13.000 Stellen", ["13.000"]),
    ("13.000", "13,000 jobs", ["13,000"]),
    ("1,234.5", "1.234,5 km", ["1.234,5"]),
    ("3.14*", "Pi is 3.141", ["3.141"]),
    ("-5 degrees", "Lows: −5 degrees", ["−5", "degrees"]),
    ("5", "Lows of -5", ["-5"]),
    ("2-1", "Won 2–1", ["2–1"]),
    ("NOT GUILTY", "JURY: NOT GUILTY", ["NOT GUILTY"]),
    ("READY OR NOT", "Ready or not", ["Ready", "or not"]),
    ("DO NOT ENTER", "DO NOT ENTER", ["DO", "NOT ENTER"]),
    ("Verdict: NOT PROVEN", "Verdict: NOT PROVEN", ["Verdict", "NOT PROVEN"]),
    ("и\u0306од", "ЙОД", ["ЙОД"]),
    ("مدرسه", "في مدرسة", ["مدرسة"]),
    ("كتاب علي ١٢", "کتاب علی ۱۲", ["کتاب", "علی", "۱۲"]),
    ("میخواهم", "می\u200cخواهم", ["می\u200cخواهم"]),
    ("يه هے", "یہ ہے", ["یہ", "ہے"]),
    ('צה"ל', "דובר צה״ל", ["צה״ל"]),
    ("שלום", "שָׁלוֹם", ["שָׁלוֹם"]),
    ("जरूर हूं", "ज़रूर हूँ", ["ज़रूर", "हूँ"]),
    ("เเม่", "แม่บ้าน", ["แม่"]),
    ("viet nam duong", "Đường Việt Nam", ["Đường", "Việt", "Nam"]),
    ("(tea OR milk) NOT sugar", "Milk, please", ["Milk"]),
]
NEAR = [
    ("london", "L0ND0N calling", ["L0ND0N"]),
    ("l0nd0n", "LONDON", ["LONDON"]),
    ("bomb", "B0MB", ["B0MB"]),
    ("illinois", "lllinois", ["lllinois"]),
    ("government", "govemment", ["govemment"]),
    ("minimum", "rninirnum", ["rninirnum"]),
    ("parliament", "parliment", ["parliment"]),
    ("goverment", "Government", ["Government"]),
    ("recieve", "receive", ["receive"]),
    ("москва", "Масква", ["Масква"]),
    ("jury", "THEJURY is out", ["THEJURY"]),
    ("the jury", "THEJURY", ["THEJURY"]),
    ('"the jury is out"', "THEJURYIS 0UT or THEJURYIS OUT", ["THEJURYIS OUT"]),
    ("primeminister", "Prime Minister", ["Prime Minister"]),
    ("election", "elec tion", ["elec tion"]),
    ("12 dead", "12DEAD", ["12DEAD"]),
    ("13,000", "13 000 emplois", ["13 000"]),
    ("می خواهم", "می\u200cخواهم", ["می\u200cخواهم"]),
    ("10am", "at 10 am", ["10 am"]),
    ('"junior doctors"', "JUNI0R\nDOCTRS", ["JUNI0R\nDOCTRS"]),
]
NEVER = [
    ("12 dead", "13 dead"),
    ("12 dead", "13DEAD"),
    ("12dead", "13dead"),
    ("20245", "20246"),
    ("2024", "2O24"),
    ("loss", "1055"),
    ("covid19", "covid18"),
    ("3", "3,000 or 3.5"),
    ("35", "3.5"),
    ("12", "1 2"),
    ("1 2", "12"),
    ("9:45", "19:45 or 9 45"),
    ("-5", "5 degrees or 3-5"),
    ("мой", "мои"),
    ("NOT FOUND", "anything else"),
    ("cat", "car"),
    ("dead", "deal head dread"),
    ("jury", "injury"),
    ("won", "won't"),
    ("東京", "京東"),
    ("東京都庁舎前", "東京府庁舎前"),
    ("カス", "ガス"),
    ("ไม่", "ไม้"),
    ('"doctors junior"', "junior doctors"),
    ("doct*", "dactor"),
]


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    """Each case has a video of its own."""
    cases = {f"/{text.encode().hex()}.mp4": [text] for _, text, *_ in EXACT + NEAR + NEVER}
    return store(tmp_path_factory.mktemp("language") / "a.db", cases)


def found(archive, query, text, **options):
    hits = [hit for hit in archive.search(query, limit=0, **options).hits if hit.caption.text == text]
    return [(hit.near, [text[start:end] for start, end in hit.spans]) for hit in hits]


@pytest.mark.parametrize(("query", "text", "marked"), EXACT)
def test_exact(archive, query, text, marked):
    assert found(archive, query, text) == found(archive, query, text, exact=True) == [(False, marked)]


@pytest.mark.parametrize(("query", "text", "marked"), NEAR)
def test_near(archive, query, text, marked):
    assert found(archive, query, text) == [(True, marked)]
    assert found(archive, query, text, exact=True) == []


@pytest.mark.parametrize(("query", "text"), NEVER)
def test_never(archive, query, text):
    assert found(archive, query, text) == []


def test_not_drops_only_exact_words(db):
    archive = store(db, {"/a.mp4": ["news of trump", "news of tramp"]})
    assert texts(archive.search("news NOT trump")) == ["news of tramp"]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ('tea -sugar -"hot milk"', 'tea NOT sugar NOT "hot milk"'),
        ("tea | milk", "tea OR milk"),
        ("-Who? -Me.", "who me"),
        ('frost -5 "said -no"', 'frost "-5" "said no"'),
    ],
)
def test_the_signs_of_search_engines(typed, meant):
    assert parse(typed) == parse(meant)


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("", "no letter or digit"),
        ("?! *", "no letter or digit"),
        ('say "cheese', '" that is not closed'),
        ("(a OR b", r"\( that is not closed"),
        ("a) b", r"\) with no \("),
        ("a ()", r"needs a word after \("),
        ("a AND", "needs a word after AND"),
        ("OR a", "needs a word before OR"),
        ("a OR AND b", "needs a word after OR"),
        ("NOT", 'write "NOT" in quotes'),
        ("*tion", "can only end a word"),
        ("(" * 400 + "a" + ")" * 400, "30 deep"),
        ("word " * 1000, "limit is 1,000"),
    ],
)
def test_malformed(query, message):
    with pytest.raises(InputError, match=message):
        parse(query)


AWKWARD = st.lists(st.sampled_from([*"\"()* *.,:'19aß½京น้\u0301\u200d\udc80\0\n", " OR ", " NOT "]) | st.characters())


@settings(max_examples=25, derandomize=True, deadline=None, database=None)
@given(st.lists(AWKWARD.map("".join), min_size=6, max_size=6))
def test_any_text_is_a_query_or_an_error_and_finds_itself(tmp_path_factory, texts):
    stored = [text.encode(errors="replace").decode() or "?" for text in texts]
    archive = store(tmp_path_factory.mktemp("any") / "a.db", {"/a.mp4": stored})
    for text, caption in zip(texts, stored, strict=True):
        for query, must_match in (text, False), ('"{}"'.format(caption.replace('"', " ")), True):
            try:
                hits = archive.search(query, fold=False, complete=not must_match).hits
            except InputError:
                continue
            shown = [excerpt for hit in hits for excerpt in hit.excerpts]
            assert all(0 <= start < end <= len(one.text) for one, spans in shown for start, end in spans)
            assert not must_match or any(one.text == caption and spans for one, spans in shown)


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(st.text("0019.,:-'’ \nalsßİй½ﬃ天") | st.text(), max_size=3))
def test_a_squeezed_text_has_every_term_that_finds_it(values):
    for text, letters in zip(values, squeezed(values), strict=True):
        terms = [term for token in tokens(text) for term in index_terms(token)]
        assert all(term in letters for term in squeezed(terms))
