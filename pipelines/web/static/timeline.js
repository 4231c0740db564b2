// The bar under the player: where the text is, where the hits are, and where playback is.

import { byId, clock } from "./dom.js";
import { timecodeAt } from "./timecode.js";

const WIDTH = 1000; // of the drawing's viewBox; its height is 10
const NARROWEST = 3;

function draw(id, ranges, duration, top) {
  const scale = WIDTH / (duration || 1);
  const blocks = ranges.map(([start, end]) => {
    const width = Math.max((end - start) * scale, NARROWEST);
    return `M${Math.min(start * scale, WIDTH - width).toFixed(1)} ${top}h${width.toFixed(1)}V10h-${width.toFixed(1)}z`;
  });
  byId(id).setAttribute("d", [...new Set(blocks)].join(""));
}

export function drawTimeline(video, captions, hits) {
  const times = (list) => list.map(({ start, end }) => [start, end]);
  draw("caption-marks", times(captions.filter(({ kind }) => kind !== "logo" && kind !== "clock")), video.duration, 7);
  draw("unread-marks", video.unread, video.duration, 0);
  draw("hit-marks", hits.flatMap((hit) => hit.times), video.duration, 0);
  draw("hit-starts", hits.map(({ moment }) => [moment, moment]), video.duration, 6);
  byId("position").max = video.duration;
}

export function drawChapters(chapters, duration) {
  draw("chapter-marks", chapters.filter(({ start }) => start > 0).map(({ start }) => [start, start]), duration, 0);
}

export function showPosition(time, { duration, timebase }) {
  if (document.activeElement !== byId("go-to")) byId("go-to").value = timecodeAt(time, timebase);
  const text = `${clock(Math.min(time, duration))} / ${clock(duration)}`;
  if (byId("clock").textContent !== text) byId("clock").textContent = byId("position").ariaValueText = text;
  if (!byId("position").matches(":active")) byId("position").value = time;
}
