// The frame that both charts share.

import { svg } from "./dom.js";

/**
 * A chart with horizontal grid lines, and functions from values to its coordinates.
 * @param {{ width: number, height: number, mostX: number, mostY: number, stepY: number, label: string }} frame
 */
export function chart({ width, height, mostX, mostY, stepY, label }) {
  const x = (/** @type {number} */ value) => 34 + ((width - 50) * value) / mostX;
  const y = (/** @type {number} */ value) => height - 32 - ((height - 48) * value) / mostY;
  const root = svg("svg", { viewBox: `0 0 ${width} ${height}`, role: "group", "aria-label": label });
  for (let value = 0; value <= mostY; value += stepY) {
    root.append(svg("line", { class: "grid", x1: x(0), x2: x(mostX), y1: y(value), y2: y(value) }));
    root.append(svg("text", { x: 28, y: y(value) + 4, "text-anchor": "end" }, String(value)));
  }
  root.append(svg("text", { x: x(mostX / 2), y: y(0) + 29, "text-anchor": "middle" }, label));
  const tick = (/** @type {number} */ value) =>
    root.append(svg("text", { x: x(value), y: y(0) + 14, "text-anchor": "middle" }, String(value)));
  return { root, x, y, tick };
}
