// What is drawn on the picture: outlines, text that was never in it, and stored pictures when it is gone.

import { byId, element, highlighted, span } from "./dom.js";

const MOVING_KINDS = ["ticker", "credits", "scene"];
const AT_MOMENT_SECONDS = 0.06; // a frame or two, in which a ticker moves by less than a letter

function placed(node, [left, top, right, bottom], video) {
  const across = (pixels) => `${(100 * pixels) / video.width}%`;
  const down = (pixels) => `${(100 * pixels) / video.height}%`;
  Object.assign(node.style, { left: across(left), top: down(top), width: across(right - left), height: down(bottom - top) });
  return node;
}

const moves = ({ kind }) => MOVING_KINDS.includes(kind);

/** A box is where its text stands at the caption's moment. Text that may move is elsewhere at other times. */
export const isInItsBox = (caption, time) => !moves(caption) || Math.abs(time - caption.moment) < AT_MOMENT_SECONDS;

const overlap = ({ box: a }, { box: b }) => a[0] < b[2] && b[0] < a[2] && a[1] < b[3] && b[1] < a[3];

/** Lines that move have one stored place, often the same one. There the marked line is shown, or else the newest. */
function uncovered(captions, marked) {
  const layers = [...captions.filter((caption) => !marked(caption)), ...captions.filter(marked)];
  return layers.filter((caption, index) => !layers.slice(index + 1).some((above) => moves(caption) && overlap(caption, above)));
}

/** `showing` are the captions on screen now; `marked(caption)` gives the spans of one that is to stand out. */
export function drawOverlay(video, time, showing, marked, withPictures) {
  const boxed = showing.filter((caption) => caption.box);
  const spoken = showing.filter((caption) => !caption.box);
  const outlined = boxed.filter((caption) => marked(caption) && (withPictures || isInItsBox(caption, time)));
  const picture = (caption) => element("img", { src: caption.picture, alt: caption.text });
  byId("overlay").replaceChildren(
    ...(withPictures ? uncovered(boxed, marked) : []).map((caption) => placed(picture(caption), caption.box, video)),
    ...outlined.map((caption) => placed(span("outline"), caption.box, video)),
    // A film may have a track in each of many languages: show the one that was asked for, or else the first.
    ...(spoken.some(marked) ? spoken.filter(marked) : spoken.slice(0, 1)).map((c) => highlighted(c.text, marked(c))),
  );
}
