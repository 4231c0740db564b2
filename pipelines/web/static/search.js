// The search page.

import { FIRST_PAGE, current, follow, go, linked, moment, only } from "./address.js";
import { get } from "./api.js";
import { loadCatalogue } from "./catalogue.js";
import { showChart } from "./chart.js";
import { badge, byId, chip, clock, counted, element, fileName, highlighted, length, refill, span, spaced } from "./dom.js";
import { hitDownloadLinks } from "./downloads.js";
import { catalogueFacts, timecodeFact } from "./facts.js";
import { pencil } from "./inplace.js";
import { runList } from "./list.js";
import "./places.js";
import { markHits } from "./player.js";
import { behindPoint, showTrend } from "./trend.js";

const FILTERS = ["kind", "source", "video", "where", "since", "until", "with", "from", "to", "min_confidence", "exact"];
const REPEATS_SHOWN = 8; // the timeline has them all

let isDated = false; // some video has a date
let whole = null; // the search that the trend is of, before a point of it narrows the list

function captionLink(properties, hit, id, time, ...children) {
  const link = linked(element("a", properties, ...children), moment(hit.video_id, time, id));
  link.dataset.follows = "caption";
  return link;
}

function thumbnail({ picture }) {
  return element("img", { className: "thumbnail", src: picture, alt: "", onerror: ({ target }) => (target.hidden = true) });
}

function hitRow(hit) {
  const captions = hit.reading_order.map((id) => [hit, ...hit.others].find((caption) => caption.id === id));
  const pictures = hit.picture ? captions.filter(({ picture }) => picture).map(thumbnail) : span("thumbnail", spaced(hit.source));
  const facts = element(
    "div",
    { className: "facts" },
    span("time", clock(hit.moment)),
    timecodeFact(hit),
    fileName(hit.name, hit.video),
    catalogueFacts(hit),
    badge(hit.kind),
    hit.near && Object.assign(badge("near"), { title: "Another spelling or form of what you asked" }),
    hit.missing && span("badge missing", "file missing"),
  );
  const body = element("div", {}, captions.map(({ text, spans }) => highlighted(text, spans)), facts);
  const repeats = hit.jump_times.slice(1, REPEATS_SHOWN + 1).map((time, index) => {
    return captionLink({ className: "time" }, hit, hit.ids[index + 1], time, clock(time));
  });
  const more = hit.times.length - 1 - repeats.length;
  return element(
    "li",
    {},
    captionLink({ className: "row" }, hit, hit.id, hit.moment, element("div", {}, pictures), body),
    repeats.length && element("p", { className: "repeats muted" }, "again at", repeats, more && `and ${more} more times`),
    pencil(captions),
  );
}

function summaryOf({ query, total, total_appearances: appearances }, typed) {
  const repeated = appearances > total ? `, ${counted(appearances, "appearance")}` : "";
  return [`${counted(total, "hit")}${query.trim() === typed ? "" : ` for ${query}`}${repeated}`];
}

async function adviceFor(parameters, signal) {
  const { query } = await get("suggestion", parameters, signal);
  const none = only(FILTERS).size ? "No hits with these filters." : "No hits.";
  return query ? [`${none} Try `, linked(element("a", { dir: "auto" }, query), { q: query, ...FIRST_PAGE })] : [none];
}

function showWelcome({ files, captions, duration }) {
  byId("holdings").textContent = files
    ? `${counted(captions, "caption")} in ${counted(files, "file")}, ${length(duration)} of video`
    : "This archive is empty. Fill it with: capdex index FOLDER";
  for (const part of ["hit-downloads", "narrowed"]) byId(part).replaceChildren();
  for (const show of [showChart, markHits, drawTrend]) show(null);
}

function drawTrend(search, again = false) {
  whole = search;
  showTrend(isDated ? search : null, again);
}

const without = (parameters, names) => new URLSearchParams([...parameters].filter(([name]) => !names.includes(name)));

async function load(parameters, signal) {
  const typed = parameters.get("q")?.trim();
  document.title = `${typed || "Search"} · capdex`;
  byId("welcome").hidden = Boolean(typed);
  if (!typed) {
    showWelcome(await get("archive", {}, signal));
    return { rows: [], total: 0, summary: [] };
  }
  parameters.delete("point");
  const find = (asked, complete) => get("search", [...asked, ["complete", complete]], signal);
  const point = behindPoint(parameters);
  const [all, ofPoint] = await Promise.all([find(parameters, true), point && find(point.narrowed, false)]);
  parameters.set("q", all.query);
  const [results, listed] = point ? [ofPoint, point.narrowed] : [all, parameters];
  const [search, paging] = [without(listed, ["order", "limit", "offset"]), ["limit", "offset"]];
  const summary = results.total || point ? summaryOf(results, typed) : await adviceFor(search, signal);
  refill(byId("narrowed"), point ? [chip(element("bdi", {}, `Only ${point.name}`), () => go(FIRST_PAGE))] : []);
  byId("hit-downloads").replaceChildren(...(results.total ? hitDownloadLinks(without(listed, paging)) : []));
  showChart(results.total ? search : null);
  markHits(search);
  drawTrend(all.total || current().has("vs") ? without(parameters, ["order", ...paging]) : null);
  return { rows: results.hits.map(hitRow), total: results.total, summary };
}

async function onNews() {
  isDated = await loadCatalogue().catch(() => isDated); // the list says what is wrong with the server
  drawTrend(whole, true);
}

function showFilters(open) {
  byId("filters").hidden = !open;
  byId("show-filters").ariaExpanded = String(open);
}

byId("show-filters").onclick = () => showFilters(byId("filters").hidden);
byId("clear-filters").onclick = () => go({ ...Object.fromEntries(FILTERS.map((name) => [name, null])), ...FIRST_PAGE });
follow(() => (byId("filter-count").textContent = only(FILTERS).size || ""));
runList({ names: ["q", "order", "point", ...FILTERS], pageSize: 20, load, onNews });
