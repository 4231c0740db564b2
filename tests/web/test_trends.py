"""Catalogue fields, dates and the chart over time."""

import csv

import pytest
from playwright.sync_api import expect

from indexer.store.fields import set_fields
from indexer.store.rows import VideoRow
from indexer.store.writer import Writer
from pipelines.web import replies
from tests.web.library import HEIGHT, WIDTH, caption

in_chromium = pytest.mark.parametrize("browser", ["chromium"], indirect=True, scope="module")

MARKUP = "<b>Hills</b> & 😀"
# Channel, day of March 2024 and seconds of "storm" in 100. Nothing was recorded on the 13th, nor of Coast on the 12th.
RECORDINGS = [
    ("Coast", 11, 10),
    ("Coast", 14, 40),
    ("Coast", 18, 5),
    (MARKUP, 10, 20),
    (MARKUP, 11, 0),
    (MARKUP, 12, 30),
]


@pytest.fixture(scope="module")
def dated(serving, tmp_path_factory):
    folder, fields = tmp_path_factory.mktemp("dated"), {}
    with Writer(folder / "a.db") as writer:
        for number, (channel, day, seconds) in enumerate(RECORDINGS):
            captions = [caption(50, 52, f"Ferry {day}"), *[caption(0, seconds, f"Storm {day}")] * bool(seconds)]
            record = VideoRow(str(folder / f"{number}.ts"), duration=100, width=WIDTH, height=HEIGHT)
            facts = {"channel": channel, "aired": f"2024-03-{day}T23:30:00-05:00", "year": f"season {number}"}
            fields[writer.store(record, captions)] = facts
        writer.store(VideoRow(str(folder / "undated.ts"), duration=100), [caption(0, 1, "Storm once")])
    set_fields(folder / "a.db", fields)
    with serving(folder / "a.db") as client:
        yield client


def trend(client, **parameters):
    answer = client.get("/api/trend", params={"q": "storm", **parameters}).json()
    assert replies.Trend(**answer).model_dump() == answer
    return answer


def seconds(chart):
    return {(line["query"], line["value"]): [p and p["seconds"] for p in line["points"]] for line in chart["lines"]}


def test_a_day_without_a_recording_is_a_gap_and_one_without_a_hit_is_zero(dated):
    chart = trend(dated, split="channel", until="2024-03-14")
    assert [period["name"][-2:] for period in chart["periods"]] == ["10", "11", "12", "13", "14"]
    assert seconds(chart) == {
        ("storm", "Coast"): [None, 10, None, None, 40],
        ("storm", MARKUP): [20, 0, 30, None, None],
    }
    assert trend(dated)["undated_appearances"] == 1
    assert trend(dated, since="2025")["lines"] == []


@pytest.mark.parametrize("period", ["day", "week", "month", "year"])
def test_the_dates_of_a_point_list_what_it_counts(dated, period):
    chart = trend(dated, period=period, vs="ferry", since="2024-03-12", until="2024-03-17")
    counted = 0
    for line in chart["lines"]:
        for dates, point in zip(chart["periods"], line["points"], strict=True):
            search = {"q": line["query"], "since": dates["since"], "until": dates["until"]}
            listed = dated.get("/api/search", params=search).json()["total_appearances"]
            assert listed == (point["appearances"] if point else 0)
            counted += listed
    assert counted == 4


def test_of_many_values_those_with_most_time_get_a_line(dated):
    chart = trend(dated, split="year", period="year", vs=["a", "b", "c"])  # a field with the name of a period
    assert {value for _, value in seconds(chart)} == {"season 1", "season 5"}
    assert (len(chart["lines"]), chart["values_left_out"]) == (8, 4)


@pytest.mark.parametrize(
    ("parameters", "cause"),
    [({"split": "colour"}, "no video has a field"), ({"where": "Coast"}, "like channel="), ({"since": "soon"}, "soon")],
)
def test_a_bad_field_or_date_is_answered_with_its_cause(dated, parameters, cause):
    answer = dated.get("/api/trend", params={"q": "storm", **parameters})
    assert (answer.status_code, cause in answer.json()["detail"]) == (400, True)


@in_chromium
def test_fields_and_dates_filter_and_order_the_hits(page, dated):
    page.goto(f"{dated.base_url}/?q=storm")
    page.get_by_role("button", name="Filters").click()
    page.get_by_label("Order").select_option("aired")
    expect(page.locator("#rows .text")).to_have_text([f"Storm {day}" for day in (10, 11, 12, 14, 18, "once")])
    expect(page.locator("#rows .facts").first).to_contain_text(f"2024-03-10 23:30{MARKUP}")
    page.locator("#offered-values").get_by_role("button", name="Coast 3").click()
    page.get_by_label("Aired since").fill("2024-03-12")
    page.keyboard.press("Enter")
    expect(page.locator("#rows .text")).to_have_text(["Storm 14", "Storm 18"])
    page.get_by_label("Catalogue field").select_option("year")
    page.locator("#field-value").fill("ON 2")
    page.keyboard.press("Enter")
    expect(page.locator("#rows .text")).to_have_text(["Storm 18"])


@in_chromium
def test_the_chart_shows_gaps_and_a_point_lists_its_hits(page, dated):
    page.goto(f"{dated.base_url}/?q=stor&split=channel&where=channel=*")
    expect(page.locator("#legend li")).to_have_text([MARKUP, "Coast"])
    expect(page.locator("#plot .gap")).to_have_count(2)
    expect(page.locator("#plot .colour-1 polyline")).to_have_count(3)
    page.locator("#plot .colour-1 circle").first.click()
    expect(page.locator("#rows .text")).to_have_text(["Storm 11"])
    expect(page.locator("#readout")).to_have_text("Coast, 2024-03-11: 1 appearance, 10 s, 10% of 1 min 40 s indexed")
    page.keyboard.press("ArrowRight")
    page.keyboard.press("Enter")
    expect(page.locator("#rows .text")).to_have_text(["Storm 14"])
    page.locator("#narrowed button").click()
    expect(page.locator("#rows li")).to_have_count(5)

    page.get_by_label("Lines").select_option("")
    page.get_by_label("Compare with").fill("ferry")
    page.keyboard.press("Enter")
    expect(page.locator("#legend li")).to_have_text(["stor*", "ferry"])
    with page.expect_download() as saving:
        page.locator("#trend-csv").click()
    rows = list(csv.DictReader(saving.value.path().read_text().splitlines()))
    assert [(row["day"], row["query"], row["seconds"]) for row in rows[:2]] == [
        ("2024-03-10", "stor*", "20.0"),
        ("2024-03-10", "ferry", "2.0"),
    ]
