// The player: opens the video that the address names, and keeps its parts in step with playback.

import { CLOSED, current, follow, go, moment, only, record } from "./address.js";
import { get, latestOnly } from "./api.js";
import { byId, counted, downloadLinks, splitPath, toast } from "./dom.js";
import { drawOverlay } from "./overlay.js";
import * as screen from "./screen.js";
import { drawTimeline, showPosition } from "./timeline.js";
import { followTranscript, showTranscript } from "./transcript.js";

const JUST_BEGUN_SECONDS = 1.5; // during playback, "previous" skips a hit that began this recently

const element = byId("video");
let video = null;
let captions = [];
let hits = new Map();
let search = null;
let chosenId = null;
let awaitsFirstHit = false; // the address names a query and a video, but no time
let followed = ""; // the part of the address that the player shows
let drawn = null; // the captions that were on screen at the last redraw
let opener = null; // where the focus and the page were before the player covered the list

const place = () => String(only(["watch", "t", "caption"]));
const complain = (error) => (byId("notice").textContent = error.message);

function refresh(jumped = false) {
  if (!video) return;
  const time = screen.time();
  showPosition(time, video.duration);
  const showing = captions.filter(({ start, end }) => start <= time && time < end);
  const ids = String(showing.map(({ id }) => id));
  if (ids === drawn && !jumped) return;
  drawn = ids;
  const marked = ({ id }) => hits.get(id)?.spans ?? (id === chosenId ? [] : undefined);
  drawOverlay(video, showing, marked, screen.mode() === "unavailable");
  followTranscript(time, showing, jumped);
}

function redraw() {
  drawTimeline(video, captions, [...hits.values()]);
  showTranscript(captions, hits);
  byId("hit-steps").hidden = !hits.size;
  byId("hit-count").textContent = counted(hits.size, "hit");
  refresh(true);
}

function goToFirstHit() {
  if (awaitsFirstHit && hits.size) jump([...hits.values()][0].start);
  awaitsFirstHit = false;
}

const loadHits = latestOnly(async (signal) => {
  if (!video) return;
  const found = search ? (await get(`videos/${video.id}/hits`, search, signal)).hits : [];
  hits = new Map(found.map((hit) => [hit.id, hit]));
  if (search) goToFirstHit();
  redraw();
}, complain);

const load = latestOnly(async (signal, id) => {
  [video, captions, hits] = [null, [], new Map()];
  loadHits();
  screen.close();
  for (const part of ["name", "details", "overlay", "captions", "downloads", "clock"]) byId(part).replaceChildren();
  if (!id) return;
  const route = `videos/${encodeURIComponent(id)}`;
  const [opened, playback] = await Promise.all([get(route, {}, signal), get(`${route}/playback`, {}, signal)]);
  const { folder, name } = splitPath(opened.video);
  byId("name").textContent = name;
  byId("details").textContent = byId("details").title = folder;
  byId("downloads").replaceChildren(...downloadLinks(opened));
  screen.open(opened, playback);
  ({ captions } = await get(`${route}/captions`, {}, signal));
  video = opened;
  redraw();
  await loadHits();
}, complain);

function reveal(open) {
  if (open === !byId("player").hidden) return;
  if (open) opener = { focus: document.activeElement, scroll: scrollY };
  document.body.classList.toggle("watching", open);
  byId("player").hidden = !open;
  if (!open) {
    scrollTo(0, opener.scroll);
    if (document.activeElement !== byId("query")) opener.focus.focus({ preventScroll: true });
  } else if (byId("list").offsetParent) opener.focus.scrollIntoView({ block: "nearest" });
  else byId("player").focus();
}

function recordTime() {
  if (!video) return;
  record({ t: Number(Math.max(screen.time() - screen.INTO_FRAME_SECONDS, 0).toFixed(3)) });
  followed = place();
}

function jump(time) {
  screen.seek(Math.min(time, video.duration));
  refresh(true);
}

export function skip(seconds) {
  if (!video) return;
  jump(screen.time() + seconds);
  recordTime();
}

function stepToHit(direction) {
  const now = screen.time();
  const all = [...hits.values()];
  const margin = element.paused ? 0.01 : JUST_BEGUN_SECONDS;
  const hit =
    direction > 0
      ? (all.find(({ start }) => start > now) ?? all[0])
      : (all.findLast(({ start }) => start < now - margin) ?? all.at(-1));
  if (!hit) return;
  go(moment(video.id, hit.start, hit.id), { replace: true });
  jump(hit.start); // the address may have named this hit already
}

/** Marks the hits of this search in whichever video is open. */
export function markHits(parameters) {
  search = parameters;
  loadHits();
}

follow(({ play }) => {
  if (place() === followed && !play) return;
  const address = current();
  const id = address.get("watch");
  followed = place();
  chosenId = Number(address.get("caption"));
  awaitsFirstHit = address.has("q") && !address.has("t");
  reveal(Boolean(id));
  const isOpen = id === String(video?.id);
  if (!isOpen) load(id);
  screen.seek(Number(address.get("t")) || 0);
  if (isOpen) goToFirstHit();
  if (play || !isOpen) screen.play(Boolean(play));
  refresh(true);
});

function animate() {
  refresh();
  if (!element.paused) requestAnimationFrame(animate);
}

async function share() {
  recordTime();
  try {
    await navigator.clipboard.writeText(location.href);
    toast("Link copied");
  } catch {
    toast("The address bar has the link to this moment"); // browsers keep the clipboard from plain HTTP
  }
}

element.addEventListener("play", animate);
element.addEventListener("seeked", () => refresh());
for (const name of ["play", "pause", "emptied"]) {
  element.addEventListener(name, () => (byId("play").ariaLabel = element.paused ? "Play" : "Pause"));
}
element.addEventListener("pause", recordTime);
element.addEventListener("volumechange", () => (byId("mute").ariaPressed = String(element.muted)));
byId("screen").addEventListener("modechange", () => refresh(true));
byId("position").oninput = (event) => video && jump(event.target.valueAsNumber);
byId("position").onchange = recordTime;
byId("play").onclick = byId("stage").onclick = () => screen.play();
byId("mute").onclick = () => (element.muted = !element.muted);
byId("fullscreen").hidden = !document.fullscreenEnabled;
byId("fullscreen").onclick = () => (document.fullscreenElement ? document.exitFullscreen() : byId("screen").requestFullscreen());
byId("previous-hit").onclick = () => stepToHit(-1);
byId("next-hit").onclick = () => stepToHit(1);
byId("close").onclick = () => go(CLOSED);
byId("share").onclick = share;
