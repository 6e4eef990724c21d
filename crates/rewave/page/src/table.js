// The table of kernels and functions, which can be sorted and filtered.

import { classes, find, html, reveal, show } from "./dom.js";
import { CELL, linkTo, report } from "./report.js";
import { stopAt } from "./keys.js";

/** @import { Entry } from "./report.js" */

/**
 * @typedef {object} Column
 * @property {string} heading
 * @property {number} [cell] The name has none.
 */

/** @type {Column[]} Waves come first, so that a narrow window shows them. */
const COLUMNS = [
  { heading: "Name" },
  { heading: "Waves", cell: CELL.waves },
  { heading: "Limiter", cell: CELL.limiter },
  { heading: "VGPR", cell: CELL.vgprs },
  { heading: "AGPR", cell: CELL.agprs },
  { heading: "SGPR", cell: CELL.sgprs },
  { heading: "Stack", cell: CELL.stack },
  { heading: "LDS", cell: CELL.lds },
  { heading: "Spills V/S", cell: CELL.spills },
  { heading: "Own code", cell: CELL.code },
];
const MOST_ROWS = 1000;
const collator = new Intl.Collator("en", { numeric: true });

export class Table {
  #filter = /** @type {HTMLInputElement} */ (find("#filter"));
  #order = report.functions;
  /** @type {Map<Entry, HTMLElement>} */
  #rows = new Map();
  /** @type {Entry | undefined} */
  #chosen;

  constructor() {
    const heading = (/** @type {Column} */ column) => {
      const button = html("button", {}, column.heading);
      const cell = html("th", { scope: "col" }, button);
      button.onclick = () => this.#sort(column, cell);
      return cell;
    };
    show("#functions thead", html("tr", {}, COLUMNS.map(heading)));
    this.#filter.oninput = () => this.#draw();
    this.#draw();
  }

  /** @param {Entry | undefined} entry */
  choose(entry) {
    this.#chosen = entry;
    if (entry && !this.#rows.has(entry)) {
      if (!this.#passes(entry)) this.#filter.value = "";
      this.#draw();
    }
    const row = this.#mark();
    if (row) reveal(row);
  }

  /**
   * @param {Column} column
   * @param {HTMLElement} heading
   */
  #sort(column, heading) {
    // The first click brings the worst to the top.
    const startsLow = column.cell === undefined || column.cell === CELL.waves;
    const isAscending = heading.ariaSort ? heading.ariaSort === "descending" : startsLow;
    document.querySelector("[aria-sort]")?.removeAttribute("aria-sort");
    heading.ariaSort = isAscending ? "ascending" : "descending";
    const keyed = report.functions.map((entry) => ({ entry, key: sortKey(entry, column) }));
    const sign = isAscending ? 1 : -1;
    keyed.sort((a, b) => Number(b.entry.isKernel) - Number(a.entry.isKernel) || sign * collator.compare(a.key, b.key));
    this.#order = keyed.map(({ entry }) => entry);
    this.#draw();
  }

  /** @param {Entry} entry */
  #passes(entry) {
    const wanted = this.#filter.value.trim().toLowerCase();
    return [entry.label, entry.name, entry.symbol].some((name) => name.toLowerCase().includes(wanted));
  }

  #draw() {
    const passing = this.#order.filter((entry) => this.#passes(entry));
    const shown = passing.filter((entry, index) => index < MOST_ROWS || entry === this.#chosen);
    this.#rows = new Map(shown.map((entry) => [entry, rowOf(entry)]));
    const more = passing.length - shown.length;
    const remark = more ? `${more} more: filter or sort to see them.` : shown.length ? "" : "No name has this text.";
    const last = remark ? html("tr", {}, html("td", { class: "note", colspan: COLUMNS.length }, remark)) : [];
    show("#functions tbody", [...this.#rows.values()], last);
    find("#list").scrollTop = 0;
    this.#mark();
  }

  #mark() {
    const body = find("#functions tbody");
    const row = this.#chosen && this.#rows.get(this.#chosen);
    body.querySelector("[aria-current]")?.removeAttribute("aria-current");
    row?.setAttribute("aria-current", "true");
    stopAt(body, row?.querySelector("a"));
    return row;
  }
}

/**
 * A figure counts without its mark, and spills of both kinds together.
 * @param {Entry} entry
 * @param {Column} column
 */
function sortKey(entry, { cell }) {
  if (cell === undefined) return entry.label;
  const numbers = entry.cells[cell].match(/\d+/g);
  return numbers ? String(numbers.reduce((sum, number) => sum + Number(number), 0)) : entry.cells[cell];
}

/** @param {Entry} entry */
function rowOf(entry) {
  const link = linkTo(entry);
  const cells = COLUMNS.map(({ cell }) => html("td", {}, cell === undefined ? link : entry.cells[cell]));
  const row = html("tr", { class: classes({ callable: !entry.isKernel, unsafe: entry.isUnsafe }) }, cells);
  row.onclick = (event) => {
    if (event.composedPath().includes(link)) return;
    link.focus({ preventScroll: true });
    link.click();
  };
  return row;
}
