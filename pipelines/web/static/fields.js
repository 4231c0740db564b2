// The search box and the options, tied to the address.

import { CLOSED, FIRST_PAGE, current, follow, go } from "./address.js";
import { byId } from "./dom.js";

const TYPING_PAUSE_MS = 120;
const SAME_THOUGHT_MS = 2500; // keys this close together make one step in the browser's history

const box = byId("query");
const fields = [box, ...byId("options").elements].filter((field) => field.name);
const isChoice = (field) => field.type === "checkbox" || field.type === "radio";

let timer = null; // runs while typed text is not yet in the address
let draftAt = -Infinity; // when typing made the present step in the history, which more typing may replace

function readFields() {
  const values = Object.fromEntries(fields.map((field) => [field.name, []]));
  for (const field of fields) if (!isChoice(field) || field.checked) values[field.name].push(field.value);
  return values;
}

export function writeFields(some = fields) {
  for (const field of some) {
    const values = current().getAll(field.name);
    if (isChoice(field)) field.checked = (values.length ? values : [""]).includes(field.value);
    else if (field.value !== (values[0] ?? "")) field.value = values[0] ?? "";
  }
}

function apply(how) {
  const listIsCovered = !byId("list").offsetParent;
  go({ ...readFields(), ...FIRST_PAGE, ...(listIsCovered && CLOSED) }, how);
}

const continuesDraft = () => performance.now() - draftAt < SAME_THOUGHT_MS;

/** Searches now for what has been typed, if that is still waiting for a pause. */
export function applyTyping() {
  if (timer === null) return;
  apply({ replace: continuesDraft() });
  draftAt = performance.now();
}

box.addEventListener("beforeinput", ({ inputType }) => {
  const replacesAll = box.value && box.selectionEnd - box.selectionStart === box.value.length;
  if (replacesAll || inputType === "insertFromPaste") draftAt = -Infinity;
});
box.addEventListener("input", () => {
  clearTimeout(timer);
  timer = setTimeout(applyTyping, TYPING_PAUSE_MS);
});
box.form.onsubmit = (event) => {
  event.preventDefault();
  apply({ replace: continuesDraft(), again: true });
  if (matchMedia("(pointer: coarse)").matches) box.blur(); // puts a phone's keyboard away
};

// An option counts once it is complete: half a time or half a query would only be an error.
for (const field of fields.slice(1)) field.addEventListener("change", () => apply());
byId("options").onsubmit = (event) => event.preventDefault();

follow(() => {
  clearTimeout(timer);
  [timer, draftAt] = [null, -Infinity];
  writeFields();
});
