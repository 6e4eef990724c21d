// Lays out the answer to `rewave/machineCode`.

/** @import { Instruction, MachineCode } from "./protocol" */

/** The notes start in this column, unless an instruction is longer. */
const WIDTH = 44;

/**
 * @typedef {object} Listing
 * @property {string} text
 * @property {(number | null)[]} lines For each row of the text, the line that it comes from.
 */

/**
 * @param {MachineCode | null} code
 * @returns {Listing}
 */
function render(code) {
  if (!code) {
    return { text: "; no machine code: the function has errors, or is gone\n", lines: [] };
  }
  const origin = [code.target, code.engine && `${code.engine} engine`].filter(Boolean).join(", ");
  const heading = [`; ${code.name} (${origin})`, `; ${code.figures ?? "no figures"}`];
  return {
    text: [...heading, ...code.instructions.map(row), ""].join("\n"),
    lines: [...heading.map(() => null), ...code.instructions.map((it) => it.line)],
  };
}

/**
 * @param {Instruction} it
 * @returns {string}
 */
function row(it) {
  const live = `${it.vgprs}v${it.agprs ? ` ${it.agprs}a` : ""} ${it.sgprs}s`;
  const notes = [live, it.isSpill && "spill", it.isPeak && "peak", it.line !== null && `line ${it.line + 1}`];
  return `${it.text.padEnd(WIDTH)} ; ${notes.filter(Boolean).join(", ")}`;
}

module.exports = { render };
