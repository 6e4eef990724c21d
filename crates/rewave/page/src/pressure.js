// The plot of live registers along the code, with a cursor that the pointer and the keys move.

import { find, note, reveal, show, svg } from "./dom.js";
import { stepBy } from "./keys.js";
import { chart } from "./chart.js";
import { drawLines } from "./lines.js";

/** @import { Code, Instruction } from "./report.js" */

const PLOT_WIDTH = 790;

/** @param {Code | null | undefined} code */
export function drawPressure(code) {
  const slider = find("#pressure");
  show("#instruction");
  show("#lines");
  slider.hidden = !code?.instructions.length;
  if (!code || slider.hidden) return show("#lines", note("No code is plotted for it."));

  const { instructions } = code;
  const peak = code.peak ?? 0;
  const { root, x, vertical } = plot(instructions, peak);
  const cursor = svg("path", { class: "cursor" });
  root.append(cursor);
  show("#pressure", root);

  let position = peak;
  const point = (/** @type {number} */ at) => {
    const [text, vector, scalar, depth, , line] = instructions[at];
    const words = `${vector} vector, ${scalar} scalar, loop depth ${depth}:  ${text}`;
    position = at;
    cursor.setAttribute("d", vertical(at));
    slider.ariaValueNow = String(at);
    slider.ariaValueText = words;
    show("#instruction", words);
    find("#lines").querySelector("[aria-current]")?.removeAttribute("aria-current");
    rows.get(line)?.setAttribute("aria-current", "true");
  };
  const rows = drawLines(code, point);
  const go = (/** @type {number} */ at) => {
    point(at);
    reveal(find("#lines [aria-current]"));
  };
  slider.ariaValueMax = String(instructions.length - 1);
  slider.onpointermove = (event) => {
    const box = root.getBoundingClientRect();
    const across = ((event.clientX - box.left) * PLOT_WIDTH) / box.width;
    const at = Math.floor((across - x(0)) / (x(1) - x(0)));
    go(Math.max(0, Math.min(instructions.length - 1, at)));
  };
  slider.onkeydown = (event) => {
    const at = event.key === "Enter" ? peak : stepBy(event, position, instructions.length);
    if (at !== undefined) go(at);
  };
  go(peak);
}

/**
 * @param {Instruction[]} instructions
 * @param {number} peak
 */
function plot(instructions, peak) {
  const count = instructions.length;
  const highest = instructions.reduce((most, [, vector, scalar]) => Math.max(most, vector, scalar), 4);
  const stepY = 2 ** Math.ceil(Math.log2(highest / 6));
  const mostY = Math.ceil(highest / stepY) * stepY;
  const { root, x, y, tick } = chart({ width: PLOT_WIDTH, height: 200, mostX: count, mostY, stepY, label: "instructions" });
  new Set([0, 1, 2, 3, 4].map((part) => Math.round((count * part) / 4))).forEach(tick);
  const outline = (/** @type {(instruction: Instruction) => number} */ height) => {
    const heights = instructions.map(height);
    const turns = heights.map((value, at) => (value === heights[at - 1] ? "" : `H${x(at)}V${y(value)}`));
    return `M${x(0)} ${y(0)}${turns.join("")}H${x(count)}V${y(0)}`;
  };
  const vertical = (/** @type {number} */ at) => `M${x(at + 0.5)} ${y(0)}V${y(mostY)}`;
  const spills = instructions.map(([, , , , spills], at) => (spills ? `M${x(at + 0.5)} ${y(0)}v-9` : ""));
  const caption = { class: "peak", x: x(peak + 0.5), y: y(mostY) - 4, "text-anchor": peak > count / 2 ? "end" : "start" };
  root.prepend(svg("path", { class: "loop", d: outline(([, , , depth]) => (depth ? mostY : 0)) }));
  root.append(
    svg("path", { class: "vector", d: outline(([, vector]) => vector) }),
    svg("path", { class: "scalar", d: outline(([, , scalar]) => scalar) }),
    svg("path", { class: "spill", d: spills.join("") }),
    svg("path", { class: "peak", d: vertical(peak) }),
    svg("text", caption, `peak: ${instructions[peak][1]}`),
  );
  return { root, x, vertical };
}
