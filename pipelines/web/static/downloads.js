// Links that save a video's captions, or the hits of a search.

import { request } from "./api.js";
import { element, toast } from "./dom.js";

const NO_CUES = "Nothing to save: subtitle files leave out logos, clocks, tickers and scene text. CSV and JSONL have them.";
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

export const downloadLinks = (video) =>
  (video.captions ? ["srt", "vtt", "csv", "jsonl", "iiif", "chapters"] : []).map((format) =>
    link("the captions", `videos/${video.id}/export`, format),
  );

export const hitDownloadLinks = (search) => ["csv", "edl", "otio"].map((format) => link("all hits", "search/export", format, search));
