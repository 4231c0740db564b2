// The query over time: a line for each query and field value. A point lists the hits behind it.

import { FIRST_PAGE, current, follow, go, only, scrolled } from "./address.js";
import { get, latestOnly } from "./api.js";
import { SETTLED_MS } from "./chart.js";
import { byId, chip, counted, element, length, refill, span } from "./dom.js";
import "./fields.js"; // first, so that the menus show the address before the chart reads them
import { plot } from "./plot.js";

const CHOICES = ["vs", "split", "period"];
const seconds = (point) => point.seconds + point.near_seconds;
const appearances = (point) => point.appearances + point.near_appearances;
const percent = (point) => (point.indexed_seconds ? (100 * seconds(point)) / point.indexed_seconds : 0);
const MEASURES = {
  "": { of: percent, unit: "%" },
  seconds: { of: seconds, unit: " s" },
  appearances: { of: appearances, unit: "", finest: 1 },
};

const svg = byId("plot");
let search = null; // null also if no video has a date
let asked = ""; // the request whose answer is drawn, or on its way
let chart = null;
let drawing = null;
let pointed = null; // by the pointer or the arrow keys

const lineName = ({ query, value }) => {
  const field = chart.split && (value ?? `no ${chart.split}`);
  return field && chart.lines.every((line) => line.query === query) ? field : [query, field].filter(Boolean).join(", ");
};

/** What a point changes in the search. The address holds this as one parameter, so the chart stays as it is. */
function narrowing({ line, place }) {
  const [{ query, value }, { name, since, until }] = [chart.lines[line], chart.periods[place]];
  return String(new URLSearchParams({ name, q: query, since, until, ...(chart.split && { where: `${chart.split}=${value ?? ""}` }) }));
}

/** The search for the hits behind the point that the address names, and that point in words. */
export function behindPoint(parameters) {
  if (!current().has("point")) return null;
  const { name, where, ...changes } = Object.fromEntries(new URLSearchParams(current().get("point")));
  const isOfThatField = ([key, value]) => key === "where" && value.split("=")[0].toLowerCase() === where?.split("=")[0];
  const kept = [...parameters].filter((pair) => !(pair[0] in changes) && !isOfThatField(pair));
  const narrowed = new URLSearchParams([...kept, ...Object.entries(changes), ...(where ? [["where", where]] : [])]);
  return { narrowed, name: [where?.replace(/=$/, "=none").replace("=", ": "), name].filter(Boolean).join(", ") };
}

function chosenPoint() {
  const name = new URLSearchParams(current().get("point") ?? "").get("name");
  const place = chart.periods.findIndex((period) => period.name === name);
  const line = chart.lines.findIndex(({ points }, line) => points[place] && narrowing({ line, place }) === current().get("point"));
  return line < 0 ? null : { line, place };
}

function describe({ line, place }) {
  const point = chart.lines[line].points[place];
  const share = `${Number(percent(point).toPrecision(2))}% of ${length(point.indexed_seconds)} indexed`;
  const figures = `${counted(appearances(point), "appearance")}, ${length(seconds(point))}, ${share}`;
  return `${lineName(chart.lines[line])}, ${chart.periods[place].name}: ${figures}`;
}

function pointAt(point) {
  pointed = point;
  drawing.ring("pointed", point);
  const shown = point ?? chosenPoint();
  byId("readout").textContent = shown ? describe(shown) : "Choose a point to list its hits.";
}

function redraw() {
  if (!chart?.lines.length || !svg.checkVisibility()) return;
  const measure = MEASURES[byId("measure").value] ?? MEASURES[""];
  const lines = chart.lines.map(({ points }) => points.map((point) => point && measure.of(point)));
  drawing = plot(svg, chart.periods.map(({ name }) => name), lines, measure);
  drawing.ring("chosen", chosenPoint());
  pointAt(pointed);
}

function remarks({ lines, periods, split, values_left_out: leftOut, undated_appearances: undated }) {
  const points = lines.flatMap((line) => line.points);
  return [
    points.includes(null) && "A line breaks where nothing was indexed.",
    points.some((point) => point?.near_appearances) && "Near hits count too.",
    leftOut && `${counted(leftOut, "more value")} of ${split} in the CSV.`,
    undated && `Not shown: ${counted(undated, "appearance")} in videos without a date.`,
    !periods.length && "No video with a date passes these filters.",
  ];
}

function show(answer, problem = "") {
  [chart, pointed] = [answer, null];
  byId("trend").ariaBusy = "false";
  byId("trend-problem").textContent = problem;
  byId("trend-drawing").hidden = !chart?.lines.length;
  byId("trend-remarks").textContent = chart ? remarks(chart).filter(Boolean).join(" ") : "";
  byId("trend-csv").hidden = !chart;
  const entry = (line, number) => element("li", {}, span(`swatch colour-${number}`), element("bdi", {}, lineName(line)));
  byId("legend").replaceChildren(...(chart?.lines ?? []).map(entry));
  redraw();
}

const load = latestOnly(
  async (signal, parameters, delay) => {
    // The chart takes its room at once, so that the hits do not move when its lines arrive.
    Object.assign(byId("trend"), { hidden: !parameters, ariaBusy: "true" });
    if (!parameters) return;
    await new Promise((resolve) => setTimeout(resolve, delay));
    const answer = await get("trend", parameters, signal);
    show({ ...answer, split: parameters.get("split") });
    for (const name of ["split", "period"]) parameters.delete(name);
    byId("trend-csv").href = `api/stats.csv?${new URLSearchParams([...parameters, ["by", answer.by]])}`;
  },
  (error) => show(null, error.message),
);

function update(delay) {
  const parameters = search && new URLSearchParams([...search, ...only(CHOICES)]);
  if (String(parameters) !== asked) load(parameters && new URLSearchParams(parameters), delay);
  asked = String(parameters);
}

/** With `again`, the archive has changed, so the same search is counted anew. */
export function showTrend(parameters, again = false) {
  search = parameters;
  if (again) asked = "";
  update(SETTLED_MS);
}

function moved({ line, place }, key) {
  const exists = (point) => chart.lines[point.line]?.points[point.place];
  const [across, down] = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[key];
  const reach = across ? chart.periods.length : chart.lines.length;
  const onTheWay = Array.from({ length: reach }, (_, count) => ({ line: line + down * (count + 1), place: place + across * (count + 1) }));
  return onTheWay.find(exists) ?? { line, place };
}

const list = (point) => go({ ...FIRST_PAGE, point: narrowing(point) }, scrolled());
const under = ({ clientX, clientY }, { left, top } = svg.getBoundingClientRect()) => drawing.nearest(clientX - left, clientY - top);
svg.onpointermove = (event) => chart && pointAt(under(event));
svg.onpointerleave = svg.onblur = () => chart && pointAt(null);
svg.onclick = (event) => void (chart && list(under(event)));
svg.onkeydown = (event) => {
  if (!chart) return;
  const from = pointed ?? chosenPoint();
  if (event.key === "Enter" && from) list(from);
  else if (event.key.startsWith("Arrow") && !event.altKey) pointAt(from ? moved(from, event.key) : drawing.nearest(0, 0));
  else return;
  event.preventDefault();
};

const compared = () => current().getAll("vs");
const compare = (queries) => go({ vs: [...new Set(queries)], ...FIRST_PAGE });
byId("versus").onkeydown = ({ key, isComposing, target }) => {
  if (key !== "Enter" || isComposing) return;
  compare([...compared(), target.value.trim()]);
  target.value = "";
};

// On a phone the chart would push the hits off the screen, so it starts folded unless the address asks for it.
byId("trend").open = matchMedia("(min-width: 641px)").matches || only([...CHOICES, "point"]).size > 0;
new ResizeObserver(() => requestAnimationFrame(redraw)).observe(byId("trend"));
follow(() => {
  const remove = (query) => () => compare(compared().filter((other) => other !== query));
  refill(byId("compared"), compared().map((query) => chip(element("bdi", {}, query), remove(query))));
  update(0);
  redraw();
});
