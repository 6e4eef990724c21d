// A row for each source line, with its spills and the most vector registers that are live there.

import { classes, find, html, note, show } from "./dom.js";
import { stopAt } from "./keys.js";

/** @import { Code } from "./report.js" */

/**
 * Gives the row of each line. The instructions that have no line share the row of `null`.
 * @param {Code} code
 * @param {(instruction: number) => void} point Is told of a row's busiest instruction.
 */
export function drawLines({ instructions, lines, peak }, point) {
  /** @type {Map<number | null, { busiest: number, spills: number }>} */
  const tallies = new Map();
  instructions.forEach(([, vector, , , spills, line], at) => {
    const tally = tallies.get(line) ?? { busiest: at, spills: 0 };
    if (vector > instructions[tally.busiest][1]) tally.busiest = at;
    tally.spills += spills;
    tallies.set(line, tally);
  });
  const [, most, , , , peakLine] = instructions[peak ?? 0];
  /** @type {Map<number | null, HTMLElement>} */
  const rows = new Map();
  for (const [line, { busiest, spills }] of tallies) {
    const live = instructions[busiest][1];
    const [file, number, text] = line === null ? [] : lines[line];
    const row = html("tr", { class: classes({ peak: line === peakLine }), tabindex: -1 }, [
      html("td", { style: `--share: ${(100 * live) / Math.max(1, most)}%` }, String(live)),
      html("td", {}, spills ? String(spills) : ""),
      html("td", { title: file ?? "" }, file === undefined ? "no line" : `${file.split("/").pop()}:${number}`),
      html("td", { title: text ?? "" }, text ?? ""),
    ]);
    row.onpointerenter = row.onfocus = () => point(busiest);
    rows.set(line, row);
  }
  const order = [...lines.keys()].sort((a, b) => lines[a][0].localeCompare(lines[b][0]) || lines[a][1] - lines[b][1]);
  const headings = ["Live", "Spills", "Line", "Source"].map((heading) => html("th", { scope: "col" }, heading));
  const body = html("tbody", {}, [null, ...order].flatMap((line) => rows.get(line) ?? []));
  const table = html("table", {}, html("thead", {}, html("tr", {}, headings)), body);
  show("#lines", table, lines.length ? [] : note("The input has no line information."));
  stopAt(find("#lines"), rows.get(peakLine));
  return rows;
}
