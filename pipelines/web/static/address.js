// The address holds the whole view, so every view can be shared. Controls change it, and the page follows.

import { byId } from "./dom.js";

export const OF_ONE_VIDEO = ["track", "unreadable"]; // choices that do not carry over to another video
const SCROLL_PAUSE_MS = 150; // browsers limit how often a page may write to its history

const listeners = [];

export const current = () => new URLSearchParams(location.search);

/** The current address with some parameters changed: null or "" removes one, and a list repeats it. */
function changed(changes) {
  const parameters = current();
  if ("watch" in changes && String(changes.watch) !== parameters.get("watch")) {
    for (const name of OF_ONE_VIDEO) parameters.delete(name);
  }
  for (const [name, values] of Object.entries(changes)) {
    parameters.delete(name);
    for (const value of [values].flat()) if (value !== null && value !== "") parameters.append(name, value);
  }
  return parameters.size ? `?${parameters}` : location.pathname;
}

/** Those parameters, in the order of `names`, so that equal views give equal text. */
export const only = (names) => new URLSearchParams(names.flatMap((name) => current().getAll(name).map((value) => [name, value])));

export const FIRST_PAGE = { page: null, after: null, point: null };
export const CLOSED = { watch: null, t: null, caption: null };

/** Without a time, the player opens at the caption; without either, at the video's first hit. */
export const moment = (videoId, time = null, captionId = null) => ({ watch: videoId, t: time, caption: captionId });

/** A link's address is made when it is used, since the rest of the view may have changed by then. */
export function linked(link, changes) {
  const refresh = () => (link.href = changed(changes));
  refresh();
  link.dataset.key = JSON.stringify(changes);
  link.addEventListener("pointerenter", refresh);
  link.addEventListener("focus", refresh);
  link.addEventListener("click", (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    const play = Boolean(changes.watch);
    go(changes, { play, replace: play && current().has("watch") }); // so that Back leaves the player in one step
  });
  return link;
}

function sorted(address) {
  const { searchParams } = new URL(address, location);
  searchParams.sort();
  return String(searchParams);
}

export const scrolled = () => ({ scroll: [scrollY, byId("list").scrollTop] });

/** Writes down what the page already shows. */
export const record = (changes = {}) => history.replaceState(scrolled(), "", changed(changes));

/** Listeners get `how` as it is. A change that changes nothing makes no step in the history. */
export function go(changes, { replace = false, ...how } = {}) {
  const target = changed(changes);
  if (replace || sorted(target) === sorted(location.href)) record(changes);
  else {
    record();
    history.pushState(scrolled(), "", target);
  }
  announce(how);
}

/** After Back, Forward or a reload, the listener gets `scroll`: where the window and the list stood in that view. */
export function follow(listener) {
  listeners.push(listener);
  listener({ ...history.state });
}

const announce = (how) => listeners.forEach((listener) => listener(how));
addEventListener("popstate", () => announce({ ...history.state }));

let scrollTimer;
history.scrollRestoration = "manual"; // the browser would scroll before the rows are there
addEventListener(
  "scroll",
  ({ target }) => {
    if (target !== document && target !== byId("list")) return;
    clearTimeout(scrollTimer);
    scrollTimer = setTimeout(record, SCROLL_PAUSE_MS);
  },
  { capture: true },
);
