// Where in the archive the query occurs: time on screen, by video or folder.

import { current, follow, linked, moment } from "./address.js";
import { get, latestOnly } from "./api.js";
import { byId, counted, element, fileName, length, refill, span } from "./dom.js";

const BARS = 12;
export const SETTLED_MS = 350; // counting every hit costs more than finding a page of them, so it waits for typing to end

let search = null;
let grouping = null;

const seconds = (row) => row.seconds + row.near_seconds;

function bar(row, longest) {
  const times = counted(row.appearances + row.near_appearances, "appearance");
  const near = row.near_seconds ? `, ${length(row.near_seconds)} of it near` : "";
  const part = (className, amount) => {
    const drawn = span(className);
    drawn.style.width = `${(100 * amount) / longest}%`;
    return amount && drawn;
  };
  const link = element(
    "a",
    { title: `${row.path}\n${times}: ${length(seconds(row))} of ${length(row.indexed_seconds)}${near}` },
    fileName(row.name),
    span("muted time", length(seconds(row))),
    span("length", part("exact", row.seconds), part("near", row.near_seconds)),
  );
  return element("li", {}, linked(link, row.video_id ? moment(row.video_id) : { video: row.path, by: null, page: null }));
}

const draw = latestOnly(
  async (signal, delay) => {
    byId("chart").ariaBusy = "true";
    if (!search) return (byId("chart").hidden = true);
    const by = grouping ?? "video";
    const parameters = new URLSearchParams([...search, ["by", by]]);
    await new Promise((resolve) => setTimeout(resolve, delay));
    const { total, rows } = await get("stats", [...parameters, ["limit", BARS]], signal);
    refill(byId("bars"), rows.map((row) => bar(row, Math.max(...rows.map(seconds)))));
    byId("chart-near").hidden = !rows.some((row) => row.near_seconds);
    byId("chart-total").textContent = `Time on screen in ${total > BARS ? `the top ${BARS} of ` : ""}${counted(total, by)}.`;
    byId("chart-csv").href = `api/stats.csv?${parameters}`;
    Object.assign(byId("chart"), { hidden: false, ariaBusy: "false" });
  },
  () => (byId("chart").hidden = true),
);

export function showChart(parameters) {
  search = parameters;
  draw(SETTLED_MS);
}

follow(() => {
  if (current().get("by") === grouping) return;
  grouping = current().get("by");
  draw(0);
});
