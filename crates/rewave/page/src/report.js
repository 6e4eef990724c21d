// The data that `commands/report/page.rs` embeds, and links to its functions.

import { find, html } from "./dom.js";

/** @typedef {[text: string, vector: number, scalar: number, loopDepth: number, spills: number, line: number | null]} Instruction */

/**
 * @typedef {object} Code
 * @property {Instruction[]} instructions
 * @property {[file: string, number: number, text: string][]} lines
 * @property {number | null} peak The index of an instruction.
 */

/**
 * @typedef {object} Detail
 * @property {[heading: string, lines: string[]][]} why
 * @property {string[][]} cycles
 * @property {[caller: string, callee: string][]} calls Nearest first.
 * @property {Code | null} code
 */

/**
 * @typedef {object} Entry A kernel or a function.
 * @property {string} symbol
 * @property {string} label What tells it from the others.
 * @property {string} name Its whole name.
 * @property {boolean} isKernel
 * @property {boolean} isUnsafe
 * @property {string[]} cells In the order of `CELL`.
 * @property {string[]} callees
 * @property {[registers: number, waves: number] | null} dot
 * @property {Detail | null} detail
 */

/**
 * @typedef {object} Report
 * @property {string} input
 * @property {string | null} target
 * @property {string} origin
 * @property {[registers: number, waves: number][]} steps From the most waves to the fewest.
 * @property {Entry[]} functions
 */

export const CELL = { vgprs: 0, agprs: 1, sgprs: 2, stack: 3, lds: 4, spills: 5, code: 6, waves: 7, limiter: 8 };

/** @type {Report} */
export const report = JSON.parse(find("#data").textContent);

export const bySymbol = new Map(report.functions.map((entry) => [entry.symbol, entry]));

/** @param {Entry} entry */
export function addressOf(entry) {
  return `#${encodeURIComponent(entry.symbol)}`;
}

/**
 * A label's template, and the rest, which is what differs among that template's instantiations.
 * @param {string} label
 */
export function splitLabel(label) {
  const start = label.indexOf("<");
  return start > 0 ? [label.slice(0, start), label.slice(start)] : [label, ""];
}

/** @param {Entry} entry */
export function linkTo(entry) {
  const [template, rest] = splitLabel(entry.label);
  const attributes = { href: addressOf(entry), title: entry.name, tabindex: -1 };
  return html("a", attributes, html("span", {}, template), rest ? [html("wbr", {}), html("b", {}, rest)] : []);
}
