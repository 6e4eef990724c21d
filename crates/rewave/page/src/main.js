// The address says which function is shown. Everything that chooses one is a link, so links work in
// an open tab and Back goes back.

import { find, html, note, show } from "./dom.js";
import { bySymbol, report } from "./report.js";
import { listenForArrows } from "./keys.js";
import { Table } from "./table.js";
import { Occupancy } from "./occupancy.js";
import { drawPressure } from "./pressure.js";
import { drawCallers, drawGraph } from "./calls.js";

/** @import { Entry } from "./report.js" */

const table = new Table();
const occupancy = new Occupancy();

function wantedName() {
  const fragment = location.hash.slice(1);
  try {
    return decodeURIComponent(fragment);
  } catch {
    return fragment;
  }
}

/** @param {string} name A symbol, a label or a whole name. */
function lookUp(name) {
  if (!name) return report.functions.at(0);
  return bySymbol.get(name) ?? report.functions.find((entry) => entry.label === name || entry.name === name);
}

/** @param {string} text Its paths lose their folders, which a tooltip still has. */
function explanationLine(text) {
  const words = text.trim().split(" ");
  const brief = words.map((word) => (/:\d/.test(word) ? word.slice(word.lastIndexOf("/") + 1) : word)).join(" ");
  return html("p", { class: text.startsWith(" ") ? "detail" : "", title: brief === text.trim() ? "" : text }, brief);
}

/** @param {Entry} entry */
function drawExplanation(entry) {
  const paragraphs = entry.detail?.why.flatMap(([heading, lines]) => [html("h3", {}, heading), ...lines.map(explanationLine)]);
  show("#why", paragraphs ?? note("This page has no room to explain it. Use rewave why, or make a page with --name."));
}

function followAddress() {
  const focused = document.activeElement;
  const group = focused?.closest("[data-arrows]");
  const name = wantedName();
  const entry = lookUp(name);
  const absence = name ? `This page has no function named “${name}”.` : "The input defines no function.";
  document.title = [name && entry?.label, report.input, "rewave"].filter(Boolean).join(" · ");
  show("#selected", entry?.label ?? absence);
  find("#details").hidden = !entry;
  table.choose(entry);
  occupancy.choose(entry);
  if (entry) {
    find("#signature").hidden = entry.name === entry.label;
    show("#signature p", entry.name);
    drawPressure(entry.detail?.code);
    drawCallers(entry);
    drawGraph(entry);
    drawExplanation(entry);
  }
  if (focused !== document.body) restoreFocus(focused, group);
}

/**
 * If what had the focus was drawn anew, the focus stays in its group, or else goes to the title.
 * @param {Element | null} focused
 * @param {Element | null | undefined} group
 */
function restoreFocus(focused, group) {
  if (focused?.checkVisibility()) return;
  const member = /** @type {HTMLElement | null | undefined} */ (group?.querySelector('[tabindex="0"]'));
  (member?.checkVisibility() ? member : find("#selected")).focus({ preventScroll: true });
}

// A browser that follows a link to no element takes the focus away, so the page follows its own.
document.addEventListener("click", (event) => {
  const address = /** @type {Element} */ (event.target).closest("a")?.getAttribute("href");
  if (!address || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (address !== location.hash) history.pushState(null, "", address);
  followAddress();
});
addEventListener("hashchange", followAddress);

for (const group of document.querySelectorAll("[data-arrows]")) listenForArrows(/** @type {HTMLElement} */ (group));
show("#input", report.input);
show("#origin", `${report.target ?? "no target"}, ${report.origin}. Sizes are in bytes. All figures but Own code include callees.`);
followAddress();
