const assert = require("node:assert/strict");
const { test } = require("node:test");
const { render } = require("./listing");

test("each row keeps its line, line 0 included", () => {
  const at = (line, more) => ({ offset: 0, text: "s_nop 0", line, vgprs: 2, agprs: 0, sgprs: 3, ...more });
  const instructions = [at(0, { isPeak: true }), at(null)];
  const { text, lines } = render({ name: "k<4>", figures: "VGPR 2", engine: "llvm", target: "gfx942", instructions });
  assert.deepEqual(lines, [null, null, 0, null]);
  assert.deepEqual(
    text.split("\n").map((row) => row.split("; ")[1]),
    ["k<4> (gfx942, llvm engine)", "VGPR 2", "2v 3s, peak, line 1", "2v 3s", undefined],
  );
});

test("branches name their targets, unless those lie outside the function", () => {
  const texts = ["s_cbranch_execz 2", "s_nop 1", "s_cbranch_scc1 65534", "s_branch 9"];
  const instructions = texts.map((text, index) => ({ offset: 4 * index, text, line: index, vgprs: 0, sgprs: 0 }));
  const { text, lines } = render({ name: "k", instructions });
  const rows = text.trimEnd().split("\n").slice(2);
  assert.deepEqual(
    rows.map((row) => row.split(";")[0].trim()),
    ["s_cbranch_execz .L1", ".L0:", "s_nop 1", "s_cbranch_scc1 .L0", ".L1:", "s_branch 9"],
  );
  assert.deepEqual(lines.slice(2), [0, null, 1, 2, null, 3]);
});
