// The library page: every file, its state and its downloads.

import { linked, moment } from "./address.js";
import { get } from "./api.js";
import { badge, byId, clock, counted, element, fileName, length, span, splitPath } from "./dom.js";
import { downloadLinks } from "./downloads.js";
import { catalogueFacts } from "./facts.js";
import { runList } from "./list.js";

function remarks(video) {
  return [
    video.reason,
    video.sampling === "keyframes" && "only its keyframes were read",
    video.outdated && "read by an older method",
  ].filter(Boolean);
}

function fileRow(video) {
  const { folder, name } = splitPath(video.video);
  const link = element(
    "a",
    { className: "row" },
    element("div", {}, fileName(name), element("div", { className: "muted about" }, catalogueFacts(video), fileName(folder))),
    element("span", {}, badge(video.state)),
    span("muted time", video.duration && clock(video.duration)),
    span("muted time", counted(video.captions, "caption")),
    remarks(video).map((remark) => span("reason", remark)),
  );
  link.dataset.follows = "watch";
  const unreadable = element("a", { className: "unreadable" }, `${counted(video.unreadable, "caption")} could not be read`);
  return element(
    "li",
    {},
    linked(link, moment(video.id)),
    span("downloads", downloadLinks(video)),
    video.unreadable && linked(unreadable, { ...moment(video.id), unreadable: true }),
  );
}

async function showHoldings() {
  const { files, captions, duration, states } = await get("archive");
  byId("summary").textContent = `${counted(files, "file")}, ${length(duration)} of video, ${counted(captions, "caption")}`;
  for (const label of document.querySelectorAll("[data-count]")) {
    label.textContent = (label.dataset.count ? (states[label.dataset.count] ?? 0) : files).toLocaleString("en");
  }
}

async function load(parameters, signal) {
  const { total, videos } = await get("videos", parameters, signal);
  return { total, rows: total ? videos.map(fileRow) : [element("li", {}, element("p", { className: "row" }, "No files."))] };
}

const onNews = () => showHoldings().catch((error) => (byId("problem").textContent = error.message));
runList({ names: ["name", "state"], pageSize: 50, load, onNews });
