// A lecture's chapters: a menu under the player that follows playback, and a notch for each on the timeline.
// A video that has chapters has slides, so their PDF joins its downloads.

import { go, moment } from "./address.js";
import { get, latestOnly } from "./api.js";
import { byId, clock, element, toast } from "./dom.js";
import { slidesLink } from "./downloads.js";
import { drawChapters } from "./timeline.js";

const menu = byId("chapters");
let chapters = [];
let time = 0;

export function followChapters(now) {
  time = now;
  const index = chapters.findLastIndex(({ start }) => start <= time) + 1;
  if (menu.selectedIndex !== index && !menu.matches(":focus")) menu.selectedIndex = index;
}

export const loadChapters = latestOnly(
  async (signal, video) => {
    chapters = video ? (await get(`videos/${video.id}/chapters`, {}, signal)).chapters : [];
    const options = chapters.map(({ start, title }) => element("option", { value: start }, `${clock(start)} ${title}`));
    menu.replaceChildren(element("option", { disabled: true }, "Chapters"), ...options);
    menu.hidden = !chapters.length;
    byId("slides-pdf")?.remove();
    if (chapters.length && video.state !== "missing") byId("downloads").append(slidesLink(video));
    menu.onchange = () => go(moment(video.id, menu.value), { replace: true });
    drawChapters(chapters, video?.duration);
    followChapters(time);
  },
  (error) => toast(error.message),
);

// A focused menu stays as it is while someone chooses. After a choice by pointer it must follow playback again.
menu.addEventListener("pointerdown", () => menu.addEventListener("change", () => byId("player").focus(), { once: true }));
