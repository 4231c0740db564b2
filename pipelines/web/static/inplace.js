// The pencil beside a hit or a caption, which opens its editor under it.

import { get } from "./api.js";
import { byId, element, toast } from "./dom.js";
import { canEdit, editor, focusText } from "./editor.js";

const MOST_CORRECTIONS = 1000; // that the server lists at once

async function open(button, captions) {
  byId("video").pause();
  const { corrections } = await get("corrections", { video_id: captions[0].video_id, limit: MOST_CORRECTIONS });
  const row = button.parentElement;
  const forms = captions.map((caption) => editor(caption, corrections.find(({ id }) => id === caption.id)));
  const panel = element("div", { className: "editors" }, forms);
  const close = () => {
    panel.remove();
    row.querySelector("a").focus();
  };
  panel.onkeydown = ({ key }) => void (key === "Escape" && close());
  panel.addEventListener("accepted", ({ target }) => setTimeout(() => target.ariaBusy || close()));
  panel.addEventListener("corrected", ({ target }) => {
    toast(target.matches(".struck") ? "Hidden. Review lists it under Corrected, where it can be undone." : "Saved");
    close();
  });
  document.querySelector(".editors")?.remove();
  row.append(panel);
  focusText(panel);
}

/** For a row of a list; nothing if the server takes no corrections. */
export function pencil(captions) {
  if (!canEdit) return null;
  const button = byId("editor").content.lastElementChild.cloneNode(true);
  button.onclick = () => {
    const opened = button.parentElement.querySelector(".editors");
    if (opened) opened.remove();
    else open(button, captions).catch((error) => toast(error.message));
  };
  return button;
}
