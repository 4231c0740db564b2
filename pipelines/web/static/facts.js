// What the catalogue and the file say about a hit or a video, as parts of a line.

import { element, span } from "./dom.js";

const FIELDS_SHOWN = 3; // a tooltip has them all
const LONGEST_VALUE = 40; // characters; a description would crowd out the hit

/** As the clock read where it aired, whatever the visitor's zone. */
const airedAt = (aired) => element("time", { dateTime: aired, title: `Aired ${aired}` }, aired.slice(0, 16).replace("T", " "));

export function catalogueFacts({ aired, fields }) {
  const title = Object.entries(fields).map(([name, value]) => `${name}: ${value}`).join("\n");
  const values = Object.values(fields).filter((value) => value.length <= LONGEST_VALUE).slice(0, FIELDS_SHOWN);
  return [aired && airedAt(aired), ...values.map((value) => element("bdi", { className: "field", title }, value))].filter(Boolean);
}

export const timecodeFact = ({ timecode, timecode_in: first, timecode_out: last }) =>
  timecode && Object.assign(span("timecode", timecode), { title: `On screen from timecode ${first} to ${last}` });
