// The player: opens the video that the address names, and keeps its parts in step with playback.

import { CLOSED, OF_ONE_VIDEO, current, follow, go, moment, only, record } from "./address.js";
import { get, latestOnly } from "./api.js";
import { followChapters, loadChapters } from "./chapters.js";
import "./controls.js";
import { byId, counted, fileName, refill, splitPath, toast } from "./dom.js";
import { downloadLinks } from "./downloads.js";
import { catalogueFacts } from "./facts.js";
import { drawOverlay, isInItsBox } from "./overlay.js";
import * as screen from "./screen.js";
import { drawTimeline, showPosition } from "./timeline.js";
import { followTranscript, showTranscript } from "./transcript.js";

const JUST_BEGUN_SECONDS = 1.5; // during playback, "previous" skips a hit that was reached this recently
const RECORDED_EVERY_SECONDS = 1; // during playback; browsers limit how often a page may change its address

const element = byId("video");
let video = null;
let captions = []; // those that could not be read too
let hits = []; // in order of their moments
let spansOf = new Map(); // the matches in each caption that is part of a hit, by its id
let search = null;
let chosenId = null;
let awaitsTime = false; // the address has no time, so the player goes to its caption or to the first hit
let followed = ""; // the part of the address that the player shows
let chosen = ""; // and the choices in it that the player obeys
let drawn = null; // what was on screen at the last redraw
let opener = null; // where the focus and the page were before the player covered the list

const place = () => String(only(["watch", "t", "caption"]));
const choices = () => String(only(OF_ONE_VIDEO));
const routeOf = (id) => `videos/${encodeURIComponent(id)}`;
const captionWith = (id) => captions.find((caption) => caption.id === id);
const complain = (error) => (byId("complaint").textContent = error.message);

function refresh(jumped = false) {
  if (!video) return;
  const time = screen.time();
  showPosition(time, video);
  followChapters(time);
  const showing = captions.filter(({ start, end }) => start <= time && time < end);
  const seen = String(showing.map((caption) => [caption.id, isInItsBox(caption, time)]));
  if (seen === drawn && !jumped) return;
  drawn = seen;
  const marked = ({ id }) => spansOf.get(id) ?? (id === chosenId ? [] : undefined);
  drawOverlay(video, time, showing, marked, screen.mode() === "unavailable");
  followTranscript(time, showing, jumped);
}

function redraw() {
  const unreadable = captions.filter(({ text }) => !text);
  const listsUnreadable = current().has("unreadable") && unreadable.length > 0;
  byId("unreadable").hidden = !unreadable.length;
  byId("unreadable").ariaPressed = String(listsUnreadable);
  byId("unreadable").textContent = `${counted(unreadable.length, "caption")} could not be read`;
  drawTimeline(video, captions, hits);
  showTranscript(video, listsUnreadable ? unreadable : captions.filter(({ text }) => text), spansOf);
  byId("hit-steps").hidden = !hits.length;
  byId("hit-count").textContent = counted(hits.length, "hit");
  refresh(true);
}

function goToAwaitedTime() {
  const caption = awaitsTime && (captionWith(chosenId) ?? hits[0]);
  if (caption) jump(caption.moment);
  if (caption || search) awaitsTime = false; // else the search has yet to arrive
}

async function captionsOf({ id, unreadable }, signal) {
  const ask = async (parameters) => (await get(`${routeOf(id)}/captions`, parameters, signal)).captions;
  const lists = await Promise.all([ask({}), unreadable ? ask({ unreadable: true }) : []]);
  return lists.flat().sort((a, b) => a.start - b.start);
}

const loadHits = latestOnly(async (signal) => {
  if (!video) return;
  const found = search ? (await get(`${routeOf(video.id)}/hits`, search, signal)).hits : [];
  if (found.length && !captionWith(found[0].id)) captions = await captionsOf(video, signal); // it was indexed again
  hits = found.sort((a, b) => a.moment - b.moment);
  spansOf = new Map(hits.flatMap((hit) => [hit, ...hit.others]).map(({ id, spans }) => [id, spans]));
  goToAwaitedTime();
  redraw();
}, complain);

function clear() {
  [video, captions, hits, spansOf] = [null, [], [], new Map()];
  loadHits();
  loadChapters(null);
  screen.close();
  byId("unreadable").hidden = true;
  for (const part of ["name", "details", "overlay", "captions", "downloads", "clock"]) byId(part).replaceChildren();
}

/** Also called for the video that is open, since its file may have come, gone or been indexed again. */
const load = latestOnly(async (signal, id, corrected = false) => {
  if (!id) return;
  const [opened, playback] = await Promise.all([get(routeOf(id), {}, signal), get(`${routeOf(id)}/playback`, {}, signal)]);
  screen.open(opened, playback, Number(current().get("track")));
  const isKnown = JSON.stringify(opened) === JSON.stringify(video) && (!chosenId || captionWith(chosenId));
  if (isKnown && !corrected) return;
  const { folder, name } = splitPath(opened.video);
  byId("name").replaceChildren(fileName(name));
  byId("details").replaceChildren(...catalogueFacts(opened), fileName(folder));
  refill(byId("downloads"), downloadLinks(opened));
  captions = await captionsOf(opened, signal);
  video = opened;
  redraw();
  loadChapters(video);
  await loadHits();
}, complain);

/** Times as people type them, such as 1:23 or a timecode, are read by the server. */
const seekTyped = latestOnly(async (signal, id, t) => {
  screen.seek(Number.isFinite(Number(t)) ? Number(t) : (await get(`${routeOf(id)}/time`, { t }, signal)).seconds);
  refresh(true);
}, complain);

function reveal(open) {
  if (open === !byId("player").hidden) return;
  if (open) opener = { focus: document.activeElement, scroll: scrollY };
  document.body.classList.toggle("watching", open);
  byId("player").hidden = !open;
  if (!open) {
    scrollTo(0, opener.scroll);
    const focus = opener.focus.isConnected ? opener.focus : (byId("rows").querySelector("a") ?? byId("query"));
    if (document.activeElement !== byId("query")) focus.focus({ preventScroll: true });
  } else if (byId("list").offsetParent) opener.focus.scrollIntoView({ block: "nearest" });
  else byId("player").focus();
}

function recordTime() {
  if (!video) return;
  record({ t: Number(Math.max(screen.time() - screen.INTO_FRAME_SECONDS, 0).toFixed(3)) });
  followed = place();
}

function recordPlayback() {
  const behind = Math.abs(screen.time() - Number(current().get("t")));
  if (!element.paused && !(behind < RECORDED_EVERY_SECONDS)) recordTime();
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
  const margin = element.paused ? 0.01 : JUST_BEGUN_SECONDS;
  const hit =
    direction > 0
      ? (hits.find(({ moment }) => moment > now) ?? hits[0])
      : (hits.findLast(({ moment }) => moment < now - margin) ?? hits.at(-1));
  if (!hit) return;
  go(moment(video.id, hit.moment, hit.id), { replace: true });
  jump(hit.moment); // the address may have named this hit already
}

/** Marks the hits of this search in whichever video is open. */
export function markHits(parameters) {
  search = parameters;
  loadHits();
}

function goToAddress(id, play) {
  const address = current();
  followed = place();
  chosenId = Number(address.get("caption"));
  awaitsTime = !address.has("t") && (address.has("q") || address.has("caption"));
  byId("complaint").replaceChildren();
  reveal(Boolean(id));
  const isOpen = id === String(video?.id);
  if (!isOpen) clear();
  seekTyped(id, id && address.get("t"));
  if (isOpen) goToAwaitedTime();
  if (play || !isOpen) screen.play(Boolean(play));
}

follow(({ play, again }) => {
  const id = current().get("watch");
  const moved = play || place() !== followed;
  if (moved) goToAddress(id, play);
  if (video && choices() !== chosen) redraw();
  if (moved || again || choices() !== chosen) load(id);
  chosen = choices();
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

addEventListener("corrected", () => load(current().get("watch"), true));
element.addEventListener("play", animate);
element.addEventListener("seeked", () => refresh());
element.addEventListener("timeupdate", recordPlayback);
element.addEventListener("pause", recordTime);
byId("screen").addEventListener("modechange", () => refresh(true));
byId("position").oninput = (event) => video && jump(event.target.valueAsNumber);
byId("position").onchange = recordTime;
byId("go-to").onfocus = ({ target }) => target.select();
byId("go-to").onblur = () => refresh();
byId("go-to").onkeydown = (event) => {
  const typed = event.target.value.trim();
  if (event.key !== "Enter" && event.key !== "Escape") return;
  if (event.key === "Enter" && typed && video) go(moment(video.id, typed), { replace: true });
  byId("player").focus();
};
byId("previous-hit").onclick = () => stepToHit(-1);
byId("next-hit").onclick = () => stepToHit(1);
byId("unreadable").onclick = () => go({ unreadable: current().has("unreadable") ? null : true }, { replace: true });
byId("close").onclick = () => go(CLOSED);
byId("share").onclick = share;
