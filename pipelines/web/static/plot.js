// Draws lines over periods of time. A period without a value is a gap in its line.

const MARGIN = { left: 52, right: 14, top: 10, bottom: 24 };
const LABEL_PIXELS = 110; // between the dates on the axis
const DOT_PIXELS = 9; // points closer together than this get no dot, unless they stand alone

function shape(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.flat());
  return node;
}

/** The smallest of 1, 2, 5, 10, 20... of which four reach `highest`. */
function gridStep(highest, finest) {
  const power = 10 ** Math.floor(Math.log10(highest / 4));
  return Math.max([1, 2, 5, 10].find((times) => times * power * 4 >= highest) * power, finest);
}

/** The stretches of places where `test` holds, each as its first and last place. */
function runs(count, test) {
  const found = [];
  for (let place = 0; place < count; place++) {
    if (!test(place)) continue;
    if (found.at(-1)?.[1] === place - 1) found.at(-1)[1] = place;
    else found.push([place, place]);
  }
  return found;
}

/**
 * `lines` are lists of numbers and nulls, one for each of `names`. `unit` follows the numbers on the axis.
 * Gives `nearest(x, y)`, the `{ line, place }` of the closest point, and `ring(name, point)`, which marks one.
 */
export function plot(svg, names, lines, { unit, finest = 0 }) {
  const { width, height } = svg.getBoundingClientRect();
  const [across, bottom] = [width - MARGIN.left - MARGIN.right, height - MARGIN.bottom];
  const highest = Math.max(...lines.map((values) => Math.max(...values))) || 1;
  const step = gridStep(highest, finest);
  const steps = Math.ceil(highest / step);
  const slot = across / names.length;
  const x = (place) => MARGIN.left + slot * (place + 0.5);
  const y = (value) => bottom - (value / (steps * step)) * (bottom - MARGIN.top);

  const gaps = runs(names.length, (place) => lines.every((values) => values[place] === null)).map(([first, last]) =>
    shape("rect", { class: "gap", x: x(first - 0.5), y: MARGIN.top, width: slot * (last - first + 1), height: bottom - MARGIN.top }),
  );
  const grid = Array.from({ length: steps + 1 }, (_, count) => [
    shape("path", { class: "grid", d: `M${MARGIN.left} ${y(count * step)}h${across}` }),
    shape("text", { x: MARGIN.left - 6, y: y(count * step) + 4, "text-anchor": "end" }, `${Number((count * step).toPrecision(3))}${unit}`),
  ]);
  const every = Math.ceil(LABEL_PIXELS / slot);
  const dates = names.flatMap((name, place) =>
    place % every || (place && x(place) > width - LABEL_PIXELS / 3)
      ? []
      : [shape("path", { class: "grid", d: `M${x(place)} ${bottom}v5` }), shape("text", { x: x(place), y: height - 5, "text-anchor": "middle" }, name)],
  );
  const drawn = lines.map((values, line) => {
    const parts = runs(names.length, (place) => values[place] !== null).flatMap(([first, last]) => {
      const points = values.slice(first, last + 1).map((value, count) => [x(first + count), y(value)]);
      const dots = slot >= DOT_PIXELS || first === last ? points.map(([cx, cy]) => shape("circle", { cx, cy, r: 3 })) : [];
      return [shape("polyline", { points: points.join(" ") }), ...dots];
    });
    return shape("g", { class: `line colour-${line}` }, parts);
  });
  svg.replaceChildren(...gaps, ...grid.flat(), ...dates, ...drawn);

  return {
    nearest(pointerX, pointerY) {
      const points = lines.flatMap((values, line) => values.flatMap((value, place) => (value === null ? [] : { line, place })));
      const distance = ({ line, place }) => Math.hypot(x(place) - pointerX, y(lines[line][place]) - pointerY);
      return points.reduce((best, point) => (distance(point) < distance(best) ? point : best));
    },
    ring(name, point) {
      svg.querySelector(`.${name}`)?.remove();
      if (!point) return;
      const { line, place } = point;
      svg.append(shape("circle", { class: `${name} colour-${line}`, cx: x(place), cy: y(lines[line][place]), r: 7 }));
    },
  };
}
