// Lays out the answer to `rewave/machineCode`.

/** @import { Instruction, MachineCode } from "./protocol" */

/** The notes start in this column, unless an instruction is longer. */
const WIDTH = 46;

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
  const rows = [`; ${code.name} (${origin})`, `; ${code.figures ?? "no figures"}`];
  /** @type {Listing["lines"]} */
  const lines = [null, null];
  const labels = labelsOf(code.instructions);
  for (const it of code.instructions) {
    if (labels.has(it.offset)) {
      const label = `${labels.get(it.offset)}:`;
      rows.push(it.loopDepth > 0 ? noted(label, `loop depth ${it.loopDepth}`) : label);
      lines.push(null);
    }
    const target = labels.get(targetOf(it));
    rows.push(noted(`  ${target ? it.text.replace(/\S+$/, target) : it.text}`, notesOn(it)));
    lines.push(it.line);
  }
  return { text: [...rows, ""].join("\n"), lines };
}

/**
 * A branch's operand has 16 bits with a sign, and counts words from the branch's end.
 * @param {Instruction} it
 * @returns {number | undefined} The offset that it goes to, if it is a branch.
 */
function targetOf(it) {
  const words = /^s_c?branch\w* (-?\d+)$/.exec(it.text)?.[1];
  return words === undefined ? undefined : it.offset + 4 + 4 * ((Number(words) << 16) >> 16);
}

/**
 * @param {Instruction[]} instructions
 * @returns {Map<number | undefined, string>} A label for each offset that a branch goes to.
 */
function labelsOf(instructions) {
  const targets = new Set(instructions.map(targetOf));
  return new Map(instructions.filter((it) => targets.has(it.offset)).map((it, index) => [it.offset, `.L${index}`]));
}

/**
 * @param {Instruction} it
 * @returns {string}
 */
function notesOn(it) {
  const live = `${it.vgprs}v${it.agprs ? ` ${it.agprs}a` : ""} ${it.sgprs}s`;
  const notes = [live, it.isSpill && "spill", it.isPeak && "peak", it.line !== null && `line ${it.line + 1}`];
  return notes.filter(Boolean).join(", ");
}

/**
 * @param {string} text
 * @param {string} notes
 * @returns {string}
 */
function noted(text, notes) {
  return `${text.padEnd(WIDTH)} ; ${notes}`;
}

module.exports = { render };
