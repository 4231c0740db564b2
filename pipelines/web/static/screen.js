// Puts a video's picture on the stage by the best means there is, and keeps its time.

import { ConvertedStream } from "./converted.js";
import { byId, element as build } from "./dom.js";

export const INTO_FRAME_SECONDS = 0.002; // a seek to a frame's very first instant may round down to the frame before
const SHAPE_TOLERANCE = 0.02;

const element = byId("video");
let video = null;
let plan = null; // the answer of the playback route
let track = null; // the number of the sound track
let stream = null;
let wantedTime = 0; // stands in for the element's time until it has one
let wantsPlay = false;
let conversionFailed = false; // perhaps only at this moment of a damaged file, so a seek tries again

/** One of "original", "converted", "still" and "unavailable", as the server's playback route names them. */
export const mode = () => byId("screen").dataset.mode;
const moves = () => mode() === "original" || mode() === "converted";

export const time = () => (moves() && element.readyState ? element.currentTime : wantedTime);

const fileOf = ({ id, video, size, duration, width, height }) => [id, video, size, duration, width, height];

/** Opening what is open already changes nothing, unless the file or the wanted sound track is another now. */
export function open(opened, playback, wantedTrack) {
  const chosen = playback.tracks.some(({ number }) => number === wantedTrack) ? wantedTrack : playback.track;
  if (JSON.stringify([fileOf(opened), playback, chosen]) === JSON.stringify([video && fileOf(video), plan, track])) return;
  if (video) [wantedTime, wantsPlay] = [time(), moves() ? !element.paused : wantsPlay];
  [video, plan, track] = [opened, playback, chosen];
  byId("screen").style.setProperty("--shape", video.width && video.height ? video.width / video.height : 16 / 9);
  byId("screen").classList.toggle("one-page", video.duration <= 1);
  offerTracks();
  const asItIs = element.canPlayType(plan.type) && track === plan.track;
  use(plan.mode === "original" && !asItIs ? "converted" : plan.mode, plan.reason);
}

export function close() {
  video = null;
  clear();
}

function offerTracks() {
  const option = ({ number, language, title }) =>
    build("option", { value: number }, [`Sound ${number}`, title ?? language].filter(Boolean).join(": "));
  byId("track").replaceChildren(...plan.tracks.map(option));
  Object.assign(byId("track"), { value: track, hidden: plan.tracks.length < 2 });
}

function clear() {
  stream?.close();
  stream = null;
  conversionFailed = false;
  element.removeAttribute("src");
  element.load();
  byId("screen").dataset.mode = "";
  byId("still").hidden = true;
  byId("notice").replaceChildren();
}

export function seek(seconds) {
  wantedTime = Math.max(seconds, 0) + INTO_FRAME_SECONDS;
  if (moves() && element.readyState) element.currentTime = wantedTime;
  else if (mode() === "still") showStill();
  else if (conversionFailed) use("converted");
}

export function play(playing = element.paused) {
  wantsPlay = playing;
  if (!moves()) return;
  // A browser may refuse to start without a gesture; the play button is still there.
  if (playing) element.play().catch(() => {});
  else element.pause();
}

function use(chosen, whyUnavailable) {
  clear();
  byId("screen").dataset.mode = chosen;
  element.hidden = !moves();
  byId("stage").ariaBusy = String(moves());
  if (chosen === "original") element.src = `api/videos/${video.id}/file`;
  if (chosen === "converted") convert();
  if (chosen === "still") showStill();
  const stored = video.captions && video.width ? " These are the stored pictures of its captions." : "";
  byId("notice").textContent = [
    chosen === "unavailable" && `Cannot play this file: ${whyUnavailable.replace(/[.?]$/, "")}.${stored}`,
    plan.mode !== "unavailable" && plan.reason && `Note: ${plan.reason}.`,
  ]
    .filter(Boolean)
    .join(" ");
  play(wantsPlay);
  byId("screen").dispatchEvent(new Event("modechange"));
}

/** A picture with several pages shows one each second. */
function showStill() {
  const page = Math.max(Math.min(Math.floor(wantedTime), Math.ceil(video.duration) - 1), 0);
  Object.assign(byId("still"), { src: `api/videos/${video.id}/frame?t=${page}`, hidden: false });
}

function convert() {
  try {
    stream = new ConvertedStream(element, video, track ? { track } : {}, wantedTime, fallBack);
  } catch (error) {
    fallBack(error);
  }
}

function fallBack(error) {
  wantedTime = time();
  if (mode() === "original") return use("converted");
  use("unavailable", error?.message || "the browser cannot decode it");
  conversionFailed = true;
}

element.addEventListener("loadedmetadata", () => {
  element.currentTime = wantedTime;
  // Some browsers play only the sound of a codec that they lack, or ignore a rotation or the pixels' shape.
  const distortion = (element.videoWidth / element.videoHeight) * (video.height / video.width);
  if (mode() === "original" && !(Math.abs(distortion - 1) < SHAPE_TOLERANCE)) fallBack();
});
element.addEventListener("error", () => moves() && fallBack());
for (const name of ["seeking", "waiting", "seeked", "canplay", "playing"]) {
  element.addEventListener(name, () => (byId("stage").ariaBusy = String(name === "seeking" || name === "waiting")));
}
