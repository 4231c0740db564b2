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

/** A choice that a click takes back. */
export const chip = (label, onclick) => element("button", { type: "button", title: "Remove", onclick }, label, span("muted", "✕"));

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

/** To a tenth of a second under a minute, and to the second above. */
export function length(seconds) {
  if (seconds < 59.95) return `${Number(seconds.toFixed(1))} s`;
  const whole = Math.round(seconds);
  const parts = { h: Math.floor(whole / 3600), min: Math.floor(whole / 60) % 60, s: whole % 60 };
  return Object.entries(parts)
    .flatMap(([unit, amount]) => (amount ? `${amount.toLocaleString("en")} ${unit}` : []))
    .join(" ");
}

export function splitPath(path) {
  const cut = Math.max(path.lastIndexOf("/"), path.startsWith("/") ? -1 : path.lastIndexOf("\\"));
  return { folder: path.slice(0, cut), name: path.slice(cut + 1) || path };
}

/** A name is never cut short, since two may differ in any part. Long ones wrap, at a separator where they can. */
export function fileName(name, title = "") {
  const parts = name.split(/(?<=[_/\\])/).flatMap((part) => [part, element("wbr")]);
  return element("bdi", { className: "name", title }, parts);
}

/** If `redraw` takes away the focused control, the focus goes to its successor in `parent`, or else to the first. */
export function keepingFocus(parent, redraw) {
  const focused = document.activeElement;
  redraw();
  if (focused.isConnected && !focused.hidden) return;
  const controls = [...parent.querySelectorAll("a, button")];
  const successor = controls.find(({ dataset }) => dataset.key && dataset.key === focused.dataset.key);
  (successor ?? controls[0] ?? byId("query")).focus({ preventScroll: true });
}

export const refill = (parent, children) => keepingFocus(parent, () => parent.replaceChildren(...children));

let toastTimer;
export function toast(message) {
  byId("toast").textContent = message;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => byId("toast").replaceChildren(), 2000 + message.length * 50);
}
