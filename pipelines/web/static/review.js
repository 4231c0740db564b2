// The review page: captions to confirm, correct or type in, each beside its picture.

import { current, go, linked, moment } from "./address.js";
import { get } from "./api.js";
import { byId, clock, counted, element, fileName, span } from "./dom.js";
import { editor, focusText } from "./editor.js";
import { runList } from "./list.js";

const rows = byId("rows");
let lastId = null;

function row(caption, correction = null) {
  const time = caption.moment ?? caption.start;
  const link = element("a", { className: "play", title: "Play (Ctrl+Enter)" }, span("time", clock(time)), " ", fileName(caption.name, caption.video));
  const sure = caption.text && !correction && span("", `${Math.floor(caption.confidence * 100)}% sure`);
  const facts = element("div", { className: "facts" }, linked(link, moment(caption.video_id, time, caption.id)), sure);
  return element("li", {}, editor(caption, correction), facts);
}

async function load(parameters, signal) {
  const show = parameters.get("show");
  if (show === "corrected") {
    const { total, corrections } = await get("corrections", parameters, signal);
    byId("next-captions").hidden = true;
    return { total, rows: corrections.map((made) => row(made, made)), summary: [`${counted(total, "correction")}, the latest first`] };
  }
  const { total, more, captions } = await get("review", [...parameters, ["unreadable", show === "unreadable"]], signal);
  lastId = captions.at(-1)?.id;
  byId("next-captions").hidden = !more;
  const summary = total ? `${counted(total, "caption")} to ${show ? "type in" : "look at"}` : "Nothing is left to look at.";
  return { total: captions.length, rows: captions.map((caption) => row(caption)), summary: [summary] };
}

function step(from, direction) {
  const next = direction > 0 ? from.nextElementSibling : from.previousElementSibling;
  if (next) focusText(next);
  else if (direction < 0) byId("query").focus();
  else byId("next-captions").focus(); // and no further, so that a refusal of this caption's change is seen
}

rows.addEventListener("accepted", ({ target }) => step(target.parentElement, 1));
rows.addEventListener("keydown", (event) => {
  const { target, key } = event;
  if (!target.matches("textarea") || event.shiftKey || event.isComposing) return;
  const onFirstLine = !target.value.slice(0, target.selectionStart).includes("\n");
  const onLastLine = !target.value.slice(target.selectionEnd).includes("\n");
  if (key === "ArrowDown" && onLastLine) step(target.closest("li"), 1);
  else if (key === "ArrowUp" && onFirstLine) step(target.closest("li"), -1);
  else if (key === "Enter" && (event.ctrlKey || event.metaKey)) target.closest("li").querySelector(".play").click();
  else if (key === "Escape" && current().has("watch")) byId("close").click();
  else return;
  event.preventDefault();
});

const startAtTop = () => byId("list").addEventListener("listed", () => rows.firstChild && focusText(rows.firstChild), { once: true });
byId("next-captions").onclick = () => {
  startAtTop();
  go({ after: lastId });
};
byId("next-captions").onkeydown = (event) => {
  if (event.key !== "ArrowUp") return;
  event.preventDefault();
  focusText(rows.lastChild);
};
runList({ names: ["name", "show", "kind", "after"], pageSize: 20, load, showsCorrections: true });
if (!current().has("watch")) startAtTop();
