const assert = require("node:assert/strict");
const { test } = require("node:test");
const { render } = require("./listing");

test("each row keeps its line, line 0 included", () => {
  const at = (line, more) => ({ text: "s_nop 0", line, vgprs: 2, agprs: 0, sgprs: 3, ...more });
  const instructions = [at(0, { isPeak: true }), at(null)];
  const { text, lines } = render({ name: "k<4>", figures: "VGPR 2", engine: "llvm", target: "gfx942", instructions });
  assert.deepEqual(lines, [null, null, 0, null]);
  assert.deepEqual(
    text.split("\n").map((row) => row.split("; ")[1]),
    ["k<4> (gfx942, llvm engine)", "VGPR 2", "2v 3s, peak, line 1", "2v 3s", undefined],
  );
});
