// The filters by catalogue field and date, and the other choices that depend on what the catalogue has.

import { FIRST_PAGE, current, follow, go } from "./address.js";
import { get, latestOnly } from "./api.js";
import { byId, chip, element, refill, span } from "./dom.js";
import { writeFields } from "./fields.js";

const VALUES_SHOWN = 12;

const [menu, typed] = [byId("field"), byId("field-value")];
const chosen = () => current().getAll("where");
let fields = [];

function choose(pairs) {
  go({ where: [...new Set(pairs)], ...FIRST_PAGE });
}

function offer() {
  const { name, values = [], total = 0 } = fields.find(({ name }) => name === menu.value) ?? {};
  const buttons = values
    .filter(({ value }) => !chosen().includes(`${name}=${value}`))
    .map(({ value, videos }) => {
      const onclick = () => choose([...chosen(), `${name}=${value}`]);
      return element("button", { type: "button", onclick }, element("bdi", {}, value), span("muted", videos.toLocaleString("en")));
    });
  const rest = total ? total > values.length && `and ${(total - values.length).toLocaleString("en")} more` : "No value has that in it.";
  refill(byId("offered-values"), [...buttons, ...(rest ? [span("muted", rest)] : [])]);
}

const narrow = latestOnly(
  async (signal, takeFirst = false) => {
    ({ fields } = await get("fields", { containing: typed.value, limit: VALUES_SHOWN }, signal));
    offer();
    if (takeFirst) byId("offered-values").querySelector("button")?.click();
  },
  (error) => refill(byId("offered-values"), [span("muted", error.message)]),
);

/** Gives whether any video has a date. Fields with few values come first: they make the most useful filters. */
export async function loadCatalogue() {
  const { fields: all, first_aired: first, last_aired: last } = await get("fields", { limit: VALUES_SHOWN });
  const usefulness = ({ total }) => (total > 1 ? total : Number.MAX_VALUE);
  fields = all.toSorted((a, b) => usefulness(a) - usefulness(b));
  const before = menu.value;
  menu.replaceChildren(...fields.map(({ name }) => element("option", { value: name, selected: name === before }, name)));
  byId("split").replaceChildren(byId("split").options[0], ...fields.map(({ name }) => element("option", { value: name }, `by ${name}`)));
  byId("catalogue-filter").hidden = byId("split").hidden = !fields.length;
  for (const part of document.querySelectorAll(".dated")) part.hidden = !first;
  Object.assign(byId("options").elements.since, { placeholder: first ?? "" });
  Object.assign(byId("options").elements.until, { placeholder: last ?? "" });
  writeFields([byId("split")]);
  if (typed.value) narrow();
  else offer();
  return Boolean(first);
}

menu.onchange = () => {
  typed.value = "";
  narrow();
};
typed.oninput = () => narrow();
typed.onkeydown = ({ key, isComposing }) => void (key === "Enter" && !isComposing && narrow(true));
follow(() => {
  const remove = (pair) => () => choose(chosen().filter((other) => other !== pair));
  refill(byId("chosen-values"), chosen().map((pair) => chip(element("bdi", {}, pair.replace("=", ": ")), remove(pair))));
  offer();
});
