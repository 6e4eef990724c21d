// Lays out the answer to `rewave/machineCode`.

/** Gives the text, and for each of its rows the line that it comes from, if any. */
function render(code) {
  if (!code) {
    return { text: "; no machine code: the function has errors, or is gone\n", lines: [] };
  }
  const row = (it) => {
    const live = `${it.vgprs}v${it.agprs ? ` ${it.agprs}a` : ""} ${it.sgprs}s`;
    const notes = [live, it.line !== null && `line ${it.line + 1}`, it.isSpill && "spill", it.isPeak && "peak"];
    return `  ${it.text.padEnd(56)} ; ${notes.filter(Boolean).join(", ")}`;
  };
  return {
    text: [`; ${code.name}`, ...code.instructions.map(row), ""].join("\n"),
    lines: [null, ...code.instructions.map((it) => it.line)],
  };
}

module.exports = { render };
