// The form that corrects one caption. The review list is made of these, and other lists open one under a row.

import { send } from "./api.js";
import { badge, byId } from "./dom.js";

export const canEdit = Boolean(byId("editor")); // the page has that template only with serve --edit

const BUTTON_OF_KEY = { KeyH: "hide", KeyR: "undo" }; // with Alt

function statusOf({ hidden, matched, text, kind, read_text: read }) {
  if (!matched) return "matches no caption now";
  if (hidden) return "hidden";
  return text === read && !kind ? "confirmed" : "corrected";
}

/**
 * `caption` needs an id, a text, a kind and a picture; `correction` is the one it has, if any.
 * The form sends the event "corrected" after each change, and "accepted" when someone is done with the caption.
 */
export function editor(caption, correction = null) {
  const form = byId("editor").content.firstElementChild.cloneNode(true);
  const { text, kind, hide, undo } = form.elements;
  const part = (name) => form.querySelector(`.${name}`);
  const announce = (name) => form.dispatchEvent(new Event(name, { bubbles: true }));
  const fit = () => (text.rows = text.value.split("\n").length);
  let read = correction ? { text: correction.read_text, kind: correction.read_kind } : caption;

  function show() {
    text.value = correction?.text ?? read.text;
    kind.value = correction?.kind ?? read.kind;
    fit();
    if (document.activeElement === undo || document.activeElement === hide) text.focus();
    undo.hidden = !correction;
    hide.hidden = Boolean(correction?.hidden);
    const changed = read.text && text.value !== read.text;
    part("status").replaceChildren(correction ? badge(statusOf(correction)) : "", changed ? ` was “${read.text}”` : "");
    form.classList.toggle("struck", hide.hidden);
  }

  async function change(method, route, body) {
    if (form.ariaBusy) return false;
    form.ariaBusy = "true";
    part("notice").replaceChildren();
    try {
      const answer = await send(method, `${route}/${caption.id}`, body);
      read = { text: answer.read_text, kind: answer.read_kind };
      correction = method === "DELETE" ? null : answer;
      show();
      announce("corrected");
      return true;
    } catch (error) {
      part("notice").textContent = error.message;
      text.focus();
      return false;
    } finally {
      form.ariaBusy = null;
    }
  }

  /** The list moves on before the server answers, so that quick typing goes to the next caption. */
  function accept(body) {
    announce("accepted");
    if (Object.keys(body).length) change("PATCH", "captions", body);
  }

  form.onsubmit = (event) => {
    event.preventDefault();
    const newKind = kind.value !== (correction?.kind ?? read.kind);
    const settled = text.value === (correction?.text ?? read.text) && (!text.value || correction?.text || correction?.hidden);
    accept({ ...(!settled && { text: text.value }), ...(newKind && { kind: kind.value }) });
  };
  hide.onclick = () => accept({ hide: true });
  undo.onclick = () => change("DELETE", "corrections");
  text.oninput = fit;
  form.onkeydown = (event) => {
    const button = event.altKey && !event.ctrlKey && form.elements[BUTTON_OF_KEY[event.code]];
    const saves = event.key === "Enter" && event.target === text && !(event.shiftKey || event.ctrlKey || event.metaKey);
    if (event.isComposing || !(button || saves)) return;
    event.preventDefault();
    if (event.repeat) return; // a key that is held down must not confirm captions unseen
    if (saves) form.requestSubmit();
    else if (!button.hidden) button.click();
  };
  if (caption.picture) Object.assign(part("picture"), { src: caption.picture, hidden: false });
  part("picture").onerror = ({ target }) => (target.hidden = true);
  show();
  return form;
}

export function focusText(row) {
  const text = row.querySelector("textarea");
  text.focus({ preventScroll: true });
  text.setSelectionRange(text.value.length, text.value.length);
  row.scrollIntoView({ block: "nearest" });
}
