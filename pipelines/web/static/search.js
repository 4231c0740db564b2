// The search page.

import { follow, go, linked, moment, only } from "./address.js";
import { get } from "./api.js";
import { showChart } from "./chart.js";
import { badge, byId, clock, counted, element, fileName, highlighted, length, span, spaced } from "./dom.js";
import { runList } from "./list.js";
import "./places.js";
import { markHits } from "./player.js";

const FILTERS = ["kind", "source", "video", "with", "from", "to", "min_confidence", "exact"];
const REPEATS_SHOWN = 8; // the timeline has them all
const UNFINISHED_WORD = /\p{L}{2}$/u;
const QUOTES = /["“”„«»]/g;
const SMALL_OPERATOR = /\s(and|or|not)\s/;

function captionLink(properties, hit, id, time, ...children) {
  const link = linked(element("a", properties, ...children), moment(hit.video_id, time, id));
  link.dataset.follows = "caption";
  return link;
}

function hitRow(hit) {
  const picture = hit.picture
    ? element("img", { className: "thumbnail", src: hit.picture, alt: "", onerror: () => (picture.hidden = true) })
    : span("thumbnail", spaced(hit.source));
  const facts = element(
    "div",
    { className: "facts" },
    span("time", clock(hit.moment)),
    fileName(hit.name, hit.video),
    badge(hit.kind),
    hit.near && Object.assign(badge("near"), { title: "Spelled nearly as you asked" }),
  );
  const body = element("div", {}, highlighted(hit.text, hit.spans), facts);
  const repeats = hit.times.slice(1, REPEATS_SHOWN + 1).map(([start], index) => {
    return captionLink({ className: "time" }, hit, hit.ids[index + 1], null, clock(start));
  });
  const more = hit.times.length - 1 - repeats.length;
  return element(
    "li",
    {},
    captionLink({ className: "row" }, hit, hit.id, hit.moment, element("div", {}, picture), body),
    repeats.length && element("p", { className: "repeats muted" }, "again at", repeats, more && `and ${more} more times`),
  );
}

/** The query may still be being typed: close an open phrase, and if nothing has the last word, take it as a prefix. */
async function searchAsTyped(parameters, signal) {
  const typed = parameters.get("q");
  const closing = (typed.match(QUOTES)?.length ?? 0) % 2 ? '"' : "";
  const ask = async (ending) => {
    parameters.set("q", typed + ending);
    return { ...(await get("search", parameters, signal)), completed: Boolean(ending) };
  };
  const results = await ask(closing);
  return results.total || parameters.has("exact") || !UNFINISHED_WORD.test(typed) ? results : ask(`*${closing}`);
}

function summary({ total, total_appearances: appearances, completed }, query) {
  if (!total && only(FILTERS).size) return "No hits with these filters.";
  if (!total) return `No hits. ${SMALL_OPERATOR.test(query) ? "Write AND, OR and NOT in capitals." : "Try fewer or shorter words."}`;
  const repeated = appearances > total ? `, ${counted(appearances, "appearance")}` : "";
  return `${counted(total, "hit")}${completed ? ` for ${query}` : ""}${repeated}`;
}

async function load(parameters, signal) {
  const typed = parameters.get("q")?.trim();
  document.title = `${typed || "Search"} · capdex`;
  byId("welcome").hidden = Boolean(typed);
  if (!typed) {
    const { files, captions, duration } = await get("archive", {}, signal);
    byId("holdings").textContent = files
      ? `${counted(captions, "caption")} in ${counted(files, "file")}, ${length(duration)} of video`
      : "This archive is empty. Fill it with: capdex index FOLDER";
    showChart(null);
    markHits(null);
    return { rows: [], total: 0, summary: [] };
  }
  const results = await searchAsTyped(parameters, signal);
  for (const name of ["order", "limit", "offset"]) parameters.delete(name);
  showChart(results.total ? parameters : null);
  markHits(parameters);
  return { rows: results.hits.map(hitRow), total: results.total, summary: [summary(results, parameters.get("q"))] };
}

function showFilters(open) {
  byId("filters").hidden = !open;
  byId("show-filters").ariaExpanded = String(open);
}

byId("show-filters").onclick = () => showFilters(byId("filters").hidden);
byId("clear-filters").onclick = () => go(Object.fromEntries([...FILTERS, "page"].map((name) => [name, null])));
follow(() => (byId("filter-count").textContent = only(FILTERS).size || ""));
runList({ names: ["q", "order", ...FILTERS], pageSize: 20, load });
