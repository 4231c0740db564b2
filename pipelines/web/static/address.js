// The address holds the whole view, so every view can be shared. Controls change it, and the page follows.

const listeners = [];

export const current = () => new URLSearchParams(location.search);

/** The current address with some parameters changed: null or "" removes one, and a list repeats it. */
export function changed(changes) {
  const parameters = current();
  for (const [name, values] of Object.entries(changes)) {
    parameters.delete(name);
    for (const value of [values].flat()) if (value !== null && value !== "") parameters.append(name, value);
  }
  return parameters.size ? `?${parameters}` : location.pathname;
}

export const only = (names) => new URLSearchParams([...current()].filter(([name]) => names.includes(name)));

export const CLOSED = { watch: null, t: null, caption: null };
export const moment = (videoId, time = null, captionId = null) => ({ watch: videoId, t: time, caption: captionId });

/** A link's address is made when it is used, since the rest of the view may have changed by then. */
export function linked(link, changes) {
  const refresh = () => (link.href = changed(changes));
  refresh();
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

export function go(changes, { replace = false, play = false } = {}) {
  history[replace ? "replaceState" : "pushState"](null, "", changed(changes));
  announce({ play });
}

/** Writes down what the page already shows. */
export const record = (changes) => history.replaceState(null, "", changed(changes));

export function follow(listener) {
  listeners.push(listener);
  listener({});
}

const announce = (how) => listeners.forEach((listener) => listener(how));
addEventListener("popstate", () => announce({}));
