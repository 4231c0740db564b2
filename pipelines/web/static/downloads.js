// Links that save a video's captions or slides, or the hits of a search.

import { request } from "./api.js";
import { element, toast } from "./dom.js";

const NO_CUES = "Nothing to save: subtitle files leave out logos, clocks, tickers and scene text. CSV and JSONL have them.";
const KEEP_PDF_MS = 60_000; // long enough for the browser to save it
const WHY_EMPTY = { srt: NO_CUES, vtt: NO_CUES, chapters: "Nothing to save: this video has no slides." };

/** The file is asked for before it is saved, so that a refusal or a file without a cue can be explained. */
async function save(route, parameters, whyEmpty) {
  const response = await request(route, parameters);
  if (!whyEmpty) response.body.cancel();
  else if (!(await response.text()).includes("-->")) return toast(whyEmpty);
  element("a", { href: response.url, download: "" }).click();
}

function link(what, route, format, others = []) {
  const parameters = new URLSearchParams([...others, ["format", format]]);
  const onclick = (event) => {
    event.preventDefault();
    save(route, parameters, WHY_EMPTY[format]).catch((error) => toast(error.message));
  };
  const label = format === "chapters" ? "Chapters" : format.toUpperCase();
  return element("a", { href: `api/${route}?${parameters}`, onclick, download: "", title: `Download ${what} as ${format}` }, label);
}

/** A PDF takes a while to make, so it is fetched once and saved from memory. */
async function saveSlides(video) {
  toast("Making the PDF of the slides…");
  const response = await request(`videos/${video.id}/slides`);
  const name = decodeURIComponent(response.headers.get("content-disposition").split("''").pop());
  const address = URL.createObjectURL(await response.blob());
  element("a", { href: address, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(address), KEEP_PDF_MS);
}

export function slidesLink(video) {
  const onclick = (event) => {
    event.preventDefault();
    saveSlides(video).catch((error) => toast(error.message));
  };
  const href = `api/videos/${video.id}/slides`;
  return element("a", { id: "slides-pdf", href, onclick, download: "", title: "Download the slides" }, "Slides PDF");
}

export const downloadLinks = (video) =>
  (video.captions ? ["srt", "vtt", "csv", "jsonl", "iiif", "chapters"] : []).map((format) =>
    link("the captions", `videos/${video.id}/export`, format),
  );

export const hitDownloadLinks = (search) => ["csv", "edl", "otio"].map((format) => link("all hits", "search/export", format, search));
