// Elements and the text in them. Strings only ever become text nodes, never markup.

export const byId = (id) => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.flat().filter(Boolean));
  return node;
}

export const span = (className, ...children) => element("span", { className }, ...children);
export const spaced = (name) => name.replaceAll("_", " ");
export const badge = (name) => span(`badge ${name}`, spaced(name));
export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** `spans` count code points, as the server does. */
export function highlighted(text, spans = []) {
  const letters = Array.from(text);
  const parts = [];
  let done = 0;
  for (const [start, end] of spans) {
    parts.push(letters.slice(done, start).join(""), element("mark", {}, letters.slice(start, end).join("")));
    done = end;
  }
  return element("div", { className: "text" }, parts, letters.slice(done).join(""));
}

export function clock(seconds) {
  const whole = Math.floor(seconds);
  const [hours, minutes] = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60];
  const padded = (number) => String(number).padStart(2, "0");
  return `${hours ? `${hours}:${padded(minutes)}` : minutes}:${padded(whole % 60)}`;
}

export function length(seconds) {
  const [amount, unit] = seconds < 90 ? [seconds, "s"] : seconds < 5400 ? [seconds / 60, "min"] : [seconds / 3600, "h"];
  return `${amount.toLocaleString("en", { maximumFractionDigits: amount < 10 ? 1 : 0 })} ${unit}`;
}

export function splitPath(path) {
  const cut = Math.max(path.lastIndexOf("/"), path.startsWith("/") ? -1 : path.lastIndexOf("\\"));
  return { folder: path.slice(0, cut), name: path.slice(cut + 1) || path };
}

export function downloadLinks(video) {
  const link = (format) =>
    element(
      "a",
      { href: `api/videos/${video.id}/export?format=${format}`, download: "", title: `Download the captions as ${format}` },
      format.toUpperCase(),
    );
  return video.captions ? ["srt", "vtt", "csv", "jsonl"].map(link) : [];
}

let toastTimer;
export function toast(message) {
  byId("toast").textContent = message;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => byId("toast").replaceChildren(), 2500);
}
