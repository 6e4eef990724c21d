// Who calls a function, and the graph of what it calls.

import { classes, find, html, note, show, svg } from "./dom.js";
import { CELL, addressOf, bySymbol, linkTo, report, splitLabel } from "./report.js";
import { stopAt } from "./keys.js";

/** @import { Entry } from "./report.js" */
/** @typedef {{ x: number, y: number }} Corner */

const MOST_NODES = 80;
const NODE = { width: 150, height: 46, across: 180, down: 62, characters: 23 };

/** @param {Entry} entry */
export function drawCallers(entry) {
  const callers = report.functions.filter((caller) => caller.callees.includes(entry.symbol));
  const none = entry.isKernel ? "None: the host launches it." : "Nothing on this page calls it directly.";
  const items = callers.map((caller) => html("li", {}, linkTo(caller)));
  show("#callers", items.length ? items : html("li", { class: "note" }, none));
  stopAt(find("#callers"));
}

/**
 * The functions below `root`, in columns by their distance from it.
 * @param {Entry} root
 */
export function drawGraph(root) {
  const calls = root.detail?.calls ?? root.callees.map((callee) => [root.symbol, callee]);
  const cycles = root.detail?.cycles ?? [];
  const cycleOf = new Map(cycles.flatMap((members, cycle) => members.map((symbol) => [symbol, cycle])));
  const { corners, width, height } = layOut(root.symbol, calls);
  const edges = calls.flatMap(([caller, callee]) => {
    const from = corners.get(caller);
    const to = corners.get(callee);
    const isInCycle = cycleOf.has(caller) && cycleOf.get(caller) === cycleOf.get(callee);
    return from && to ? drawEdge(from, to, isInCycle) : [];
  });
  const nodes = [...corners].map(([symbol, corner]) => drawNode(symbol, corner, cycleOf.has(symbol)));
  const arrow = svg("marker", { id: "arrow", viewBox: "0 0 6 6", refX: 6, refY: 3, markerWidth: 6, markerHeight: 6, orient: "auto" });
  arrow.append(svg("path", { d: "M0 0L6 3L0 6z" }));
  const remark = edges.length < calls.length ? note(`Only the nearest ${MOST_NODES} functions are shown.`) : [];
  show("#graph", svg("svg", { width, height }, arrow, edges, nodes), remark);
  stopAt(find("#graph"));
}

/**
 * @param {string} root
 * @param {string[][]} calls
 */
function layOut(root, calls) {
  const columns = new Map([[root, 0]]);
  const corners = new Map([[root, { x: 3, y: 4 }]]);
  const heights = [1];
  for (const [caller, callee] of calls) {
    const before = columns.get(caller);
    if (before === undefined || columns.has(callee) || columns.size === MOST_NODES) continue;
    const column = before + 1;
    const row = heights[column] ?? 0;
    heights[column] = row + 1;
    columns.set(callee, column);
    corners.set(callee, { x: 3 + column * NODE.across, y: 4 + row * NODE.down });
  }
  return { corners, width: heights.length * NODE.across - 24, height: Math.max(...heights) * NODE.down + 10 };
}

/**
 * One that leads back, or stays in its column, passes below the nodes.
 * @param {Corner} from
 * @param {Corner} to
 * @param {boolean} isInCycle
 */
function drawEdge(from, to, isInCycle) {
  const { width, height } = NODE;
  const ahead = `M${from.x + width} ${from.y + height / 2}C${to.x - 12} ${from.y + height / 2} ${from.x + width + 8} ${to.y + height / 2} ${to.x} ${to.y + height / 2}`;
  const back = `M${from.x + 90} ${from.y + height}c0 22 ${to.x - from.x - 30} ${to.y - from.y + 22} ${to.x - from.x - 30} ${to.y - from.y}`;
  return svg("path", { d: to.x > from.x ? ahead : back, class: classes({ cycle: isInCycle }), "marker-end": "url(#arrow)" });
}

/**
 * @param {string} symbol
 * @param {Corner} corner
 * @param {boolean} isInCycle
 */
function drawNode(symbol, { x, y }, isInCycle) {
  const entry = bySymbol.get(symbol);
  const figures = entry ? `${entry.cells[CELL.vgprs]} VGPRs, stack ${entry.cells[CELL.stack]}` : "not on this page";
  const lines = [...splitLabel(entry?.label ?? symbol).filter(Boolean), figures];
  const top = NODE.height / 2 + 4 - 6.5 * (lines.length - 1);
  const texts = lines.map((line, index) => svg("text", { x: 6, y: top + 13 * index }, fitted(line)));
  const box = svg("rect", { width: NODE.width, height: NODE.height, rx: 4 });
  const attributes = { class: classes({ node: true, cycle: isInCycle, unknown: !entry }), transform: `translate(${x} ${y})` };
  const node = svg("g", attributes, svg("title", {}, entry?.name ?? symbol), box, texts);
  return entry ? svg("a", { href: addressOf(entry), tabindex: -1 }, node) : node;
}

/**
 * Names differ at either end, so it is the middle that goes.
 * @param {string} text
 */
function fitted(text) {
  const half = (NODE.characters - 1) / 2;
  return text.length > NODE.characters ? `${text.slice(0, half)}…${text.slice(-half)}` : text;
}
