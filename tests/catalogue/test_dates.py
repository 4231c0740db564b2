import pytest

from indexer import InputError
from indexer.times.dates import parse_date


@pytest.mark.parametrize(
    ("iso", "spellings"),
    [
        ("2024-03-12", ["20240312", "2024/3/12", "2024. 03. 12.", "2024年3月12日", "12-Mar-24", "March 12th, 2024"]),
        ("2024-03-25", ["25/03/2024", "3/25/24", "25.3.2024", "Monday, 25 March 2024"]),
        ("1987-04-04", ["4/4/87"]),
        ("2024-03-12T18:00:00", ["20240312_180000", "202403121800", "2024-03-12 18-00-00", "2024-03-12 18.00"]),
        ("2024-03-12T18:00:00", ["20240312-1800", "Mar 12, 2024 6:00\u202fPM", "12 Mar 2024 at 6 p.m."]),
        ("2024-03-12T00:30:15.250000", ["2024-03-12 12:30:15,25 AM", "2024-03-12T00:30:15.25"]),
        ("2024-03-12T18:00:00+00:00", ["20240312T180000Z", "Tue, 12 Mar 2024 18:00:00 GMT"]),
        ("2024-03-12T18:00:00-05:00", ["2024-03-12 18:00 EST", "2024-03-12 18:00-05", "20240312 1800 UTC-0500"]),
        ("2024-03-12T18:00:00+05:30", ["2024-03-12T18:00:00+05:30"]),
    ],
)
def test_spellings(iso, spellings):
    assert [parse_date(text).isoformat() for text in spellings] == [iso] * len(spellings)


@pytest.mark.parametrize(
    ("cause", "texts"),
    [
        ("day-first or month-first", ["03/04/2024", "3.4.2024 18:00"]),
        ("four digits", ["24-03-12"]),
        ("day number", ["45363", "45363,75"]),
        ("zone", ["2024-03-12 18:00 IST"]),
        ("not a date", ["", "2024", "March 2024", "2024-02-30", "13/13/2024", "2024-03-12 25:00", "2024-03-12 7"]),
        ("not a date", ["12032024", "9999-12-31", "2024-03-12 13:00 PM", "2024-03-12 18:00+99", "1 Foo 2024"]),
    ],
)
def test_refusals_name_the_cause(cause, texts):
    for text in texts:
        with pytest.raises(InputError, match=cause):
            parse_date(text)
