// What the search and the library share: fields tied to the address, loading and paging.

import { CLOSED, current, follow, go, linked, only } from "./address.js";
import { latestOnly } from "./api.js";
import { byId, element } from "./dom.js";
import "./keys.js";
import "./player.js";

const TYPING_PAUSE_MS = 120;
const SAME_THOUGHT_MS = 2500; // keys this close together make one step in the browser's history

const fields = [byId("query"), ...byId("options").elements].filter((field) => field.name);
const isChoice = (field) => field.type === "checkbox" || field.type === "radio";

function readFields() {
  const values = Object.fromEntries(fields.map((field) => [field.name, []]));
  for (const field of fields) if (!isChoice(field) || field.checked) values[field.name].push(field.value);
  return values;
}

function writeFields() {
  for (const field of fields) {
    const values = current().getAll(field.name);
    if (isChoice(field)) field.checked = (values.length ? values : [""]).includes(field.value);
    else if (field.value !== (values[0] ?? "")) field.value = values[0] ?? "";
  }
}

function tieFields() {
  let timer;
  let typedAt = -Infinity;
  const apply = (replace) => {
    clearTimeout(timer);
    const listIsCovered = !byId("list").offsetParent;
    go({ ...readFields(), page: null, ...(listIsCovered && CLOSED) }, { replace });
  };
  for (const field of fields) {
    field.addEventListener("input", (event) => {
      if (!(event instanceof InputEvent)) return apply(false);
      clearTimeout(timer);
      timer = setTimeout(() => {
        apply(performance.now() - typedAt < SAME_THOUGHT_MS);
        typedAt = performance.now();
      }, TYPING_PAUSE_MS);
    });
    field.form.onsubmit = (event) => {
      event.preventDefault();
      apply(true);
      if (matchMedia("(pointer: coarse)").matches) document.activeElement.blur(); // puts a phone's keyboard away
    };
  }
}

function showPager(page, pages) {
  const link = (to, label = to.toLocaleString("en"), ariaCurrent = null) =>
    linked(element("a", { ariaCurrent }, label), { page: to > 1 ? to : null });
  const numbers = [...new Set([1, page - 1, page, page + 1, pages])].filter((number) => number >= 1 && number <= pages);
  const parts = numbers.flatMap((number, index) => [
    ...(number > numbers[index - 1] + 1 ? ["…"] : []),
    link(number, undefined, number === page ? "page" : null),
  ]);
  if (page > 1) parts.unshift(link(page - 1, "Previous"));
  if (page < pages) parts.push(link(page + 1, "Next"));
  byId("pager").replaceChildren(...(pages > 1 ? parts : []));
}

function markWatched() {
  const address = current();
  for (const link of byId("rows").querySelectorAll("[data-follows]")) {
    const name = link.dataset.follows;
    link.ariaCurrent = new URLSearchParams(link.search).get(name) === address.get(name) ? "true" : null;
  }
}

/**
 * Keeps the list in step with the address. `load(parameters, signal)` gets those of `names` with `limit` and
 * `offset`, and gives `{ rows, total }`.
 */
export function runList({ names, pageSize, load }) {
  let shown = null;
  const finish = (problem) => {
    byId("problem").textContent = problem;
    byId("list").ariaBusy = "false";
  };
  const show = latestOnly(
    async (signal, page) => {
      byId("list").ariaBusy = "true";
      const parameters = only(names);
      parameters.set("limit", pageSize);
      parameters.set("offset", (page - 1) * pageSize);
      const { rows, total } = await load(parameters, signal);
      const pages = Math.ceil(total / pageSize);
      if (page > pages && pages) return go({ page: pages }, { replace: true });
      byId("rows").replaceChildren(...rows);
      showPager(page, pages);
      markWatched();
      finish("");
      for (const scrolled of [window, byId("list")]) scrolled.scrollTo(0, 0);
    },
    (error) => {
      shown = null;
      finish(error.message);
    },
  );
  tieFields();
  follow(() => {
    writeFields();
    markWatched();
    const wanted = String(only([...names, "page"]));
    if (wanted === shown) return;
    shown = wanted;
    show(Math.max(parseInt(current().get("page"), 10) || 1, 1));
  });
  if (!location.search) byId("query").focus();
}
