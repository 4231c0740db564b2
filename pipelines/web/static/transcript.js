// The video's captions beside the player. The list follows playback.

import { linked, moment } from "./address.js";
import { byId, clock, element, highlighted, refill, span, spaced } from "./dom.js";
import { pencil } from "./inplace.js";

const ROWS = 300; // a day's recording has tens of thousands of captions, so only a stretch of them is in the page
const HANDS_OFF_MS = 4000; // after someone scrolls the list, it stays where they put it for this long
const BACKGROUND_KINDS = ["logo", "clock", "scene"];

const list = byId("captions");
let captions = [];
let spansOf = new Map();
let whyEmpty = "";
let rows = new Map();
let first = 0;
let showing = [];
let touchedAt = -Infinity;

function row(caption) {
  const link = element(
    "a",
    { className: BACKGROUND_KINDS.includes(caption.kind) ? "background" : "", title: spaced(caption.kind), tabIndex: -1 },
    Object.assign(span("time muted", clock(caption.start)), { title: caption.timecode_in ?? "" }),
    caption.text
      ? highlighted(caption.text, spansOf.get(caption.id))
      : element("img", { src: caption.picture, alt: "Text that could not be read", loading: "lazy" }),
  );
  return linked(link, moment(caption.video_id, caption.moment, caption.id));
}

function renderAround(index) {
  first = Math.max(Math.min(index - ROWS / 2, captions.length - ROWS), 0);
  const stretch = captions.slice(first, first + ROWS);
  rows = new Map(stretch.map((caption) => [caption.id, row(caption)]));
  const more = (label, edge) => element("button", { onclick: () => browseTo(edge) }, label);
  const items = [
    first > 0 && more("Earlier", first),
    ...stretch.map((caption) => [rows.get(caption.id), pencil([caption])]),
    first + ROWS < captions.length && more("Later", first + ROWS - 1),
    !captions.length && element("p", { className: "empty muted" }, whyEmpty),
  ];
  refill(list, items.filter(Boolean).map((item) => element("li", {}, item)));
  markShowing();
}

function browseTo(index) {
  touchedAt = performance.now();
  renderAround(index);
  centre(rows.get(captions[index].id)).focus();
}

function centre(link) {
  list.scrollTop = link.offsetTop - list.clientHeight / 3;
  return link;
}

function markShowing() {
  for (const link of list.querySelectorAll("[aria-current]")) link.ariaCurrent = null;
  for (const caption of showing) rows.get(caption.id)?.setAttribute("aria-current", "true");
}

function explainEmpty({ state, reason, sampling, unreadable }) {
  if (state === "failed") return `This file could not be indexed: ${reason}.`;
  if (state === "missing") return "The archive has no text from this file.";
  if (unreadable) return "This file has text, but it could not be read.";
  if (state === "partial") return `No text was found in the part that could be read: ${reason}.`;
  return sampling === "keyframes" ? "No text was found on its keyframes, and only they were read." : "No text was found in this file.";
}

/** `spans` has the matches of each caption that is part of a hit, by its id. */
export function showTranscript(video, listed, spans) {
  [captions, spansOf, whyEmpty] = [listed, spans, explainEmpty(video)];
  renderAround(first + ROWS / 2);
}

export function followTranscript(time, nowShowing, jumped) {
  showing = nowShowing;
  markShowing();
  if (!captions.length || (!jumped && performance.now() - touchedAt < HANDS_OFF_MS)) return;
  const index = Math.max(captions.findLastIndex((caption) => caption.start <= time), 0);
  if (!rows.has(captions[index].id)) renderAround(index);
  const link = rows.get(captions[index].id);
  list.querySelector("[tabindex='0']")?.setAttribute("tabindex", "-1");
  link.tabIndex = 0; // the list is one stop for the Tab key, and the arrows move inside it
  const top = link.offsetTop - list.scrollTop;
  if (top < 0 || top + link.offsetHeight > list.clientHeight * (jumped ? 1 : 0.8)) centre(link);
}

for (const name of ["wheel", "touchmove", "pointerdown", "keydown"]) {
  list.addEventListener(name, () => (touchedAt = performance.now()), { passive: true });
}
