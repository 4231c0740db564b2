// The library page: every file, its state and its downloads.

import { linked, moment } from "./address.js";
import { get } from "./api.js";
import { badge, byId, clock, counted, downloadLinks, element, length, span, splitPath } from "./dom.js";
import { runList } from "./list.js";

function remarks(video) {
  return [
    video.reason,
    video.unreadable && `${counted(video.unreadable, "line")} could not be read: for another script, index it with --lang`,
    video.sampling === "keyframes" && "only its keyframes were read",
  ].filter(Boolean);
}

function fileRow(video) {
  const { folder, name } = splitPath(video.video);
  const link = element(
    "a",
    { className: "row" },
    element(
      "div",
      { title: video.video },
      element("div", { className: "clipped" }, name),
      element("div", { className: "clipped muted" }, folder),
    ),
    element("span", {}, badge(video.state)),
    span("muted time", video.duration && clock(video.duration)),
    span("muted time", counted(video.captions, "caption")),
    remarks(video).map((remark) => span("reason", remark)),
  );
  link.dataset.follows = "watch";
  return element("li", {}, linked(link, moment(video.id)), span("downloads", downloadLinks(video)));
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

runList({ names: ["name", "state"], pageSize: 50, load });
showHoldings().catch((error) => (byId("problem").textContent = error.message));
