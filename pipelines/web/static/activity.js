// Watches the archive, which may be indexed while the page is open.

import { get } from "./api.js";
import { byId } from "./dom.js";

const POLL_MS = 2000;

/** Shows whether indexing is running, and gives a mark that changes whenever the archive does. */
export async function checkArchive(signal) {
  const { indexing, revision } = await get("activity", {}, signal);
  byId("indexing").hidden = !indexing;
  return revision;
}

export async function watchArchive(listener) {
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    if (!document.hidden) await checkArchive().then(listener, () => (byId("indexing").hidden = true));
  }
}
