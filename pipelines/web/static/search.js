// The search page.

import { follow, go, linked, moment, only } from "./address.js";
import { get } from "./api.js";
import { showChart } from "./chart.js";
import { badge, byId, clock, counted, element, fileName, highlighted, length, span, spaced } from "./dom.js";
import { hitDownloadLinks } from "./downloads.js";
import { catalogueFacts, timecodeFact } from "./facts.js";
import { pencil } from "./inplace.js";
import { runList } from "./list.js";
import "./places.js";
import { markHits } from "./player.js";

const FILTERS = ["kind", "source", "video", "with", "from", "to", "min_confidence", "exact"];
const REPEATS_SHOWN = 8; // the timeline has them all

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
  return query ? [`${none} Try `, linked(element("a", { dir: "auto" }, query), { q: query, page: null })] : [none];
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
    byId("hit-downloads").replaceChildren();
    showChart(null);
    markHits(null);
    return { rows: [], total: 0, summary: [] };
  }
  const results = await get("search", [...parameters, ["complete", true]], signal);
  for (const name of ["limit", "offset"]) parameters.delete(name);
  parameters.set("q", results.query);
  byId("hit-downloads").replaceChildren(...(results.total ? hitDownloadLinks(parameters) : []));
  parameters.delete("order");
  const summary = results.total ? summaryOf(results, typed) : await adviceFor(parameters, signal);
  showChart(results.total ? parameters : null);
  markHits(parameters);
  return { rows: results.hits.map(hitRow), total: results.total, summary };
}

function showFilters(open) {
  byId("filters").hidden = !open;
  byId("show-filters").ariaExpanded = String(open);
}

byId("show-filters").onclick = () => showFilters(byId("filters").hidden);
byId("clear-filters").onclick = () => go(Object.fromEntries([...FILTERS, "page"].map((name) => [name, null])));
follow(() => (byId("filter-count").textContent = only(FILTERS).size || ""));
runList({ names: ["q", "order", ...FILTERS], pageSize: 20, load });
