// The keyboard. The page's help dialog lists these keys.

import { byId } from "./dom.js";
import { applyTyping } from "./fields.js";
import { skip } from "./player.js";

const SKIP_SECONDS = 5;

let clicked = null; // the control that a pointer gave the focus; keys then still belong to the player

const press = (id) => () => byId(id).click();

function move(step) {
  const focused = document.activeElement;
  const inCaptions = byId("captions").contains(focused) || !byId("list").offsetParent;
  const rows = [...document.querySelectorAll(inCaptions ? "#captions li > :is(a, button):first-child" : "#rows :is(a.row, .editor textarea)")];
  const index = rows.findIndex((row) => row.closest("li").contains(focused));
  const playing = focused === byId("query") ? null : rows.findLast((row) => row.ariaCurrent);
  if (index === 0 && step < 0 && !inCaptions) byId("query").focus();
  else (index < 0 ? (playing ?? rows[0]) : rows[index + step])?.focus();
}

/** From the search box, Down goes to the first row for what has been typed, which may have yet to arrive. */
function moveDown() {
  const typed = byId("query").value;
  const isStillWanted = () => document.activeElement === byId("query") && byId("query").value === typed;
  applyTyping();
  if (!isStillWanted() || byId("list").ariaBusy !== "true") return move(1);
  byId("list").addEventListener("listed", () => isStillWanted() && move(1), { once: true });
}

function correct() {
  const row = document.activeElement.closest("li") ?? document.querySelector("#captions li:has([tabindex='0'])");
  row?.querySelector(".pencil")?.click();
}

const ANYWHERE = {
  e: correct,
  "/": () => (byId("query").focus(), byId("query").select()),
  "?": () => byId("help").showModal(),
  ArrowDown: moveDown,
  ArrowUp: () => move(-1),
};

const IN_PLAYER = {
  " ": press("play"),
  ArrowLeft: () => skip(-SKIP_SECONDS),
  ArrowRight: () => skip(SKIP_SECONDS),
  p: press("previous-hit"),
  n: press("next-hit"),
  t: () => byId("go-to").focus(),
  m: press("mute"),
  f: press("fullscreen"),
  Escape: press("close"),
};

function belongsToControl({ target, key }) {
  if (target === byId("query")) return key !== "ArrowDown";
  if (target.type === "text" || target.closest(".editor")) return true;
  if (target.contains(clicked)) return target.matches("select") && !(key in IN_PLAYER);
  return target.matches("input:not(#position), select") || (key === " " && target.matches("button"));
}

addEventListener("pointerdown", ({ target }) => (clicked = target.closest("label")?.control ?? target));
addEventListener("keydown", (event) => {
  if (event.key === "Tab") clicked = null;
  if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey || event.isComposing || byId("help").open) return;
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  const action = ANYWHERE[key] ?? (!byId("player").hidden && IN_PLAYER[key]);
  if (!action || belongsToControl(event)) return;
  event.preventDefault();
  action();
});
