// The chart of waves against registers. Kernels whose dots would overlap share one, and are listed.

import { find, html, reveal, show, svg } from "./dom.js";
import { addressOf, linkTo, report } from "./report.js";
import { stopAt } from "./keys.js";
import { chart } from "./chart.js";

/** @import { Entry } from "./report.js" */
/** @typedef {{ x: number, y: number, kernels: Entry[] }} Dot */

const RADIUS = 5;

export class Occupancy {
  /** @type {Map<Entry, { dot: Dot, element: SVGElement }>} */
  #places = new Map();
  /** @type {Dot | undefined} */
  #listed;

  constructor() {
    const { steps } = report;
    if (!steps.length) return;
    const mostX = steps[steps.length - 1][0];
    const mostY = steps[0][1];
    const label = "waves per SIMD, by VGPRs and AGPRs together";
    const { root, x, y, tick } = chart({ width: 380, height: 250, mostX, mostY, stepY: 2, label });
    for (let part = 0; part <= 8; part++) tick(Math.round((mostX * part) / 8));
    const stairs = steps.map(([registers, waves]) => `V${y(waves)}H${x(registers)}`);
    root.append(svg("path", { d: `M${x(0)} ${y(mostY)}${stairs.join("")}` }));
    for (const dot of gatherDots(x, y)) {
      const element = drawDot(dot);
      root.append(element);
      for (const kernel of dot.kernels) this.#places.set(kernel, { dot, element });
    }
    show("#occupancy", root);
  }

  /** @param {Entry | undefined} entry */
  choose(entry) {
    const place = entry && this.#places.get(entry);
    for (const old of document.querySelectorAll("#occupancy [aria-current], #neighbours [aria-current]")) {
      old.removeAttribute("aria-current");
    }
    place?.element.setAttribute("aria-current", "true");
    stopAt(find("#occupancy"), place?.element);
    const shared = place && place.dot.kernels.length > 1 ? place.dot : undefined;
    if (shared !== this.#listed) {
      show("#sharing", shared ? `${shared.kernels.length} kernels share this dot:` : "");
      show("#neighbours", shared?.kernels.map((kernel) => html("li", {}, linkTo(kernel))) ?? []);
      this.#listed = shared;
    }
    if (entry && shared) {
      const item = find("#neighbours").children[shared.kernels.indexOf(entry)];
      item.setAttribute("aria-current", "true");
      stopAt(find("#neighbours"), item.firstElementChild);
      reveal(item);
    }
  }
}

/**
 * In reading order. Each stands where the first of its kernels would.
 * @param {(registers: number) => number} x
 * @param {(waves: number) => number} y
 */
function gatherDots(x, y) {
  const alone = report.functions.flatMap((kernel) => (kernel.dot ? { x: x(kernel.dot[0]), y: y(kernel.dot[1]), kernel } : []));
  alone.sort((a, b) => a.y - b.y || a.x - b.x);
  /** @type {Dot[]} */
  const dots = [];
  for (const { x, y, kernel } of alone) {
    const last = dots.at(-1);
    if (last?.y === y && x - last.x <= 2 * RADIUS + 2) last.kernels.push(kernel);
    else dots.push({ x, y, kernels: [kernel] });
  }
  return dots;
}

/** @param {Dot} dot */
function drawDot({ x, y, kernels }) {
  const [first] = kernels;
  const isShared = kernels.length > 1;
  const title = isShared ? `${first.label} and ${kernels.length - 1} more` : first.label;
  const circle = svg("circle", { cx: x, cy: y, r: RADIUS, class: isShared ? "shared" : "" });
  return svg("a", { href: addressOf(first), tabindex: -1 }, svg("title", {}, title), circle);
}
