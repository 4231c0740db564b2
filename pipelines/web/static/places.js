// The filter by video or folder. Typing only suggests; a choice is added to those in the address.

import { FIRST_PAGE, current, follow, go } from "./address.js";
import { get, latestOnly } from "./api.js";
import { byId, chip, element, fileName, refill, span } from "./dom.js";

const field = byId("place");
const chosen = () => current().getAll("video");

function choose(paths) {
  field.focus();
  go({ video: [...new Set(paths)], ...FIRST_PAGE });
}

function suggestion({ path, name, folder }) {
  const onclick = () => {
    field.value = "";
    suggest();
    choose([...chosen(), path]);
  };
  return element("button", { type: "button", onclick }, fileName(name, path), folder && span("badge", "folder"));
}

const say = (message) => refill(byId("suggested-places"), [span("muted", message)]);

const suggest = latestOnly(
  async (signal, takeFirst = false) => {
    const name = field.value.trim();
    if (!name) return byId("suggested-places").replaceChildren();
    const { places } = await get("places", { name }, signal);
    if (!places.length) return say("No video or folder has that in its name.");
    refill(byId("suggested-places"), places.map(suggestion));
    if (takeFirst) byId("suggested-places").firstChild.click();
  },
  (error) => say(error.message),
);

const chosenPlace = (path) => chip(fileName(path), () => choose(chosen().filter((other) => other !== path)));

field.oninput = () => suggest();
field.onkeydown = ({ key, isComposing }) => void (key === "Enter" && !isComposing && suggest(true));
follow(() => refill(byId("chosen-places"), chosen().map(chosenPlace)));
