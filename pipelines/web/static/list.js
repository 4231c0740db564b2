// What the search, the library and the review share: a list that follows the address and the archive, in pages.

import { checkArchive, watchArchive } from "./activity.js";
import { current, follow, go, linked, only, scrolled } from "./address.js";
import { latestOnly } from "./api.js";
import { byId, element, keepingFocus } from "./dom.js";
import "./fields.js";
import "./keys.js";
import "./player.js";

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

function scrollBackTo([page, list]) {
  scrollTo(0, page);
  byId("list").scrollTo(0, list);
}

function finish(problem) {
  byId("problem").textContent = problem;
  byId("list").ariaBusy = "false";
  byId("list").dispatchEvent(new Event("listed"));
}

/**
 * Keeps the list in step with the address. `load(parameters, signal)` gets those of `names` with `limit` and
 * `offset`, and gives `{ rows, total, summary }`. `onNews` is called whenever the list shows a newer archive.
 * A correction loads the list again, unless it was made in a row that `showsCorrections` by itself.
 */
export function runList({ names, pageSize, load, onNews = () => {}, showsCorrections = false }) {
  let shown = null; // the part of the address that the list shows
  let listed = null; // the archive's revision and the total, when the list was loaded
  const show = latestOnly(
    async (signal, { scroll = [0, 0], again }) => {
      byId("list").ariaBusy = "true";
      const page = Math.max(parseInt(current().get("page"), 10) || 1, 1);
      const parameters = only(names);
      parameters.set("limit", pageSize);
      parameters.set("offset", (page - 1) * pageSize);
      const [revision, { rows, total, summary }] = await Promise.all([checkArchive(signal), load(parameters, signal)]);
      const pages = Math.ceil(total / pageSize);
      if (page > pages && pages) return go({ page: pages }, { replace: true });
      if (again || revision !== listed?.revision) onNews();
      listed = { revision, total };
      keepingFocus(byId("rows"), () => {
        byId("rows").replaceChildren(...rows);
        if (summary) byId("summary").replaceChildren(...summary);
        byId("news").hidden = true;
        showPager(page, pages);
      });
      markWatched();
      scrollBackTo(scroll);
      finish("");
    },
    (error) => {
      shown = null;
      finish(error.message);
    },
  );
  follow((how) => {
    markWatched();
    const wanted = String(only([...names, "page"]));
    if (wanted !== shown || how.again) show(how);
    else if (how.scroll) scrollBackTo(how.scroll);
    shown = wanted;
  });
  byId("news").onclick = () => go({}, { again: true });
  addEventListener("corrected", async ({ target }) => {
    if (!showsCorrections || !byId("rows").contains(target)) return show(scrolled());
    listed.revision = await checkArchive().catch(() => listed.revision);
    byId("news").hidden = true;
  });
  // Rows must not move under someone who is reading them, so only an empty list is renewed unasked.
  watchArchive((revision) => {
    if (!listed || revision === listed.revision || byId("list").ariaBusy === "true") return;
    if (listed.total || shown === null) byId("news").hidden = false;
    else show({});
  });
  if (!location.search) byId("query").focus();
}
