// Links that save a video's captions.

import { request } from "./api.js";
import { element, toast } from "./dom.js";

const NO_CUES = "Nothing to save: subtitle files leave out logos, clocks, tickers and scene text. CSV and JSONL have them.";

/** A subtitle file is looked at before it is saved, since it may have no cue although the video has captions. */
async function saveSubtitles(video, format, href) {
  const text = await (await request(`videos/${video.id}/export`, { format })).text();
  if (text.includes("-->")) element("a", { href, download: "" }).click();
  else toast(NO_CUES);
}

function link(video, format) {
  const href = `api/videos/${video.id}/export?format=${format}`;
  const onclick = (event) => {
    if (format !== "srt" && format !== "vtt") return;
    event.preventDefault();
    saveSubtitles(video, format, href).catch((error) => toast(error.message));
  };
  return element("a", { href, onclick, download: "", title: `Download the captions as ${format}` }, format.toUpperCase());
}

export const downloadLinks = (video) => (video.captions ? ["srt", "vtt", "csv", "jsonl"].map((format) => link(video, format)) : []);
